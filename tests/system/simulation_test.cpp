// SimGrid, whose platform is a known truth.

#include <set>

#include "browser.hpp"

namespace hopmark::test {
namespace {

class Simulated : public BrowserTest {
 protected:
  void SetUp() override {
    BrowserTest::SetUp();
    if (!std::filesystem::exists(worker_of("simgrid")))
      GTEST_SKIP() << "this build found no SimGrid";
  }

  // `platform` is for tests/beds/platform.
  static Outcome scan(const std::string& platform, const std::string& options = "") {
    shell(SOURCE_DIRECTORY "/tests/beds/platform " + platform + " >platform.xml");
    return hopmark(
        "scan --mpi simgrid --platform platform.xml --seed 1 --format json --force -o s.jsonl " +
        options);
  }

  static Json suspects_of(const Outcome& run) {
    const Json all = run.json();
    Json hosts = Json::array();
    for (const Json& suspect : all["suspects"]) hosts.push_back(suspect["hosts"]);
    EXPECT_EQ(run.status, hosts.empty() ? 0 : 1) << run.err;
    return hosts;
  }
};

TEST_F(Simulated, RunReadsThePlatformsValues) {
  const Outcome run = hopmark(
      "run p2p.pingpong p2p.bandwidth --sizes 8,1M --mpi simgrid --launches 1 --format json -o "
      "/dev/null");
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_NEAR(run.results()[0]["time_s"], 10.024e-6, 1e-8);
  EXPECT_NEAR(run.results()[1]["time_s"], 10e-6 + (1048576 + 16) / 1e9, 1e-6);
  EXPECT_NEAR(run.results()[3]["bytes_per_s"], 1e9, 1e7);
  EXPECT_THAT(run.err, HasSubstr("Simulated"));
}

// With a barrier before each call, gather and reduce would read twice their time.
TEST_F(Simulated, CollectivesStartAtOneInstantOnAllRanks) {
  const Outcome run = hopmark(
      "run coll.bcast coll.reduce coll.allreduce coll.gather --sizes 8 --mpi simgrid -n 16 "
      "--launches 1 --format json -o /dev/null");
  ASSERT_EQ(run.status, 0) << run;
  for (std::size_t index = 0; const double truth_s : {40.3e-6, 10.36e-6, 50.7e-6, 10.36e-6})
    EXPECT_NEAR(run.results()[index++]["time_s"], truth_s, truth_s / 200);
}

// Each tick is 10 µs long. With 256 ranks, one of them meets a tick in nearly every call.
TEST_F(Simulated, TimerTicksVoidNoCollective) {
  const std::string run =
      "run coll.allreduce --sizes 8 --mpi simgrid -n 256 --format json -o /dev/null";
  const double quiet_s = hopmark(run).results()[0]["time_s"];
  const Outcome ticking =
      hopmark(run + " --env LD_PRELOAD=" BUILD_DIRECTORY "/tests/libsimulated_ticks.so");
  ASSERT_EQ(ticking.status, 0) << ticking;
  EXPECT_GT(number(ticking.results()[0]["time_s"]), quiet_s);
  EXPECT_LT(number(ticking.results()[0]["time_s"]), quiet_s + 20e-6);
}

TEST_F(Simulated, RanksTakeThePlatformsHostsByTheirNumbers) {
  shell(SOURCE_DIRECTORY "/tests/beds/platform 12 >platform.xml");
  const Json ranks = hopmark(
                         "run p2p.pingpong --sizes 8 --mpi simgrid --platform platform.xml -n 11 "
                         "--format json -o /dev/null")
                         .json()["provenance"][0]["ranks"];
  ASSERT_EQ(ranks.size(), 11);
  for (std::size_t rank = 0; rank < ranks.size(); ++rank)
    EXPECT_EQ(ranks[rank]["host"], "n" + std::to_string(rank));
}

TEST_F(Simulated, SumsOfCharsDoNotOverflowOnManyRanks) {
  const Outcome run = hopmark(
      "run coll.allreduce --sizes 64 --set datatype=char --mpi simgrid -n 40 --launches 1 -o "
      "/dev/null");
  EXPECT_EQ(run.status, 0) << run;
}

TEST_F(Simulated, LongOneHostAndOneLinkAtHalfBandwidthAreNamedAmong256) {
  const Outcome run = scan("256 host=77 a=10 b=200");
  EXPECT_EQ(suspects_of(run).dump(), R"([["n77"],["n10","n200"]])");
  const Json all = run.json();
  EXPECT_EQ(all["rounds"], 255);
  ASSERT_EQ(all["links"].size(), 256 * 255 / 2);
  for (const Json& link : all["links"]) {
    const bool is_slow =
        link["a"] == "n77" || link["b"] == "n77" || (link["a"] == "n10" && link["b"] == "n200");
    ASSERT_NEAR(link["latency_s"].get<double>() / 10e-6, 1, 0.02) << link;
    ASSERT_NEAR(link["bytes_per_s"].get<double>() / (is_slow ? 0.5e9 : 1e9), 1, 0.02) << link;
  }
}

TEST_F(Simulated, TwoHealthyTiersHaveNoSuspect) {
  for (const std::string platform :
       {"48 leaf=16 uplink=100", "48 leaf=16", "33 leaf=16 uplink=0.5", "4 leaf=2"}) {
    for (const std::string options : {"", "--at-once 100", "--sample 3"}) {
      EXPECT_EQ(suspects_of(scan(platform, options)), Json::array()) << platform << options;
    }
  }
}

TEST_F(Simulated, ContentionHidesNoSlowLink) {
  const Outcome run = scan("48 leaf=16 uplink=2 host=5 a=20 b=40");
  EXPECT_EQ(suspects_of(run).dump(), R"([["n5"],["n20","n40"]])");
  EXPECT_THAT(run.err, HasSubstr("slow each other"));
}

TEST_F(Simulated, OneRoundCoversEveryHost) {
  const Outcome run = scan("33 host=7", "--sample 1");
  EXPECT_EQ(suspects_of(run).dump(), R"([["n7"]])");
  const Json links = run.json()["links"];
  std::set<Json> hosts;
  for (const Json& link : links) hosts.insert({link["a"], link["b"]});
  EXPECT_EQ(hosts.size(), 33);
  EXPECT_LT(links.size(), 50);
}

TEST_F(Simulated, ASweepOfRanksIsPlottedByRanksAndEachCaseIsExportedOnce) {
  if (!has_browser()) GTEST_SKIP() << "chromium is not on PATH";
  ASSERT_EQ(shell("hopmark run coll.bcast --mpi simgrid -n 8 --set ranks=2,4,8 --sizes 1:32 "
                  "--launches 1 -o r.jsonl && hopmark report r.jsonl -o p.html")
                .status,
            0);
  const Json page = evaluate(
      "p.html",
      "return {titles: texts('[id^=card] h3'), csv: saved(document.querySelector('nav button'))};");
  EXPECT_EQ(page["titles"].get<Words>(), Words({"coll.bcast by ranks", "coll.bcast by size"}));
  EXPECT_EQ(split(trim(page["csv"].get<std::string>()), '\n').size(), 1 + 3 * 6);
}

TEST_F(Simulated, TheTerminalAndThePageShowSuspectsFirst) {
  const Outcome run = scan("6 host=1 a=2 b=4");
  EXPECT_EQ(hopmark("show s.jsonl --format json").out, run.out);
  const Words lines = split(hopmark("show s.jsonl").out, '\n');
  EXPECT_EQ(lines[0], "2 suspects among 6 hosts.");
  EXPECT_THAT(lines, testing::Contains("n2  3 ··▒▒  ··▒▒··"));
  EXPECT_THAT(hopmark("check s.jsonl").err, HasSubstr("holds a scan"));

  if (!has_browser()) GTEST_SKIP() << "chromium is not on PATH";
  EXPECT_EQ(hopmark("report s.jsonl -o p.html").status, 1);
  const Json page = evaluate("p.html", R"(
    const plot = document.querySelector('#card-0 figure > svg');
    await hover(plot.querySelector('image'), 4.5 / 6, 2.5 / 6);
    const tip = () => plot.querySelector('[aria-label=tip]').textContent;
    const seen = {first: texts('#conclusions li')[0], tip: tip(), labels: texts('text', plot), rows: texts('#card-0 tbody tr'),
                  outlines: all('rect[stroke="#e5261f"]', plot).length, csv: saved(document.querySelector('#card-0 .export'))};
    plot.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight'}));
    return {...seen, next: tip()};)");
  EXPECT_THAT(page["first"].get<std::string>(), HasSubstr("host n1"));
  EXPECT_EQ(page["tip"], "n2 – n4: 10.1 µs, 500 MB/s");
  EXPECT_THAT(page["next"].get<std::string>(), testing::StartsWith("n2 – n5"));
  EXPECT_THAT(page["labels"].get<Words>(), testing::IsSupersetOf({"host n1", "link n2 - n4"}));
  EXPECT_EQ(page["outlines"], 4);
  EXPECT_THAT(page["rows"].get<Words>(), testing::Contains(testing::EndsWith("suspect")).Times(6));
  EXPECT_EQ(split(trim(page["csv"].get<std::string>()), '\n').size(), 1 + 15);
}

TEST_F(Simulated, OneLaunchIsEnoughForAVerdict) {
  for (const auto& [file, hosts] : {std::pair{"old", "2"}, {"new", "2 host=1"}}) {
    shell(fmt::format("{}/tests/beds/platform {} >platform.xml", SOURCE_DIRECTORY, hosts));
    const Outcome run = hopmark(fmt::format(
        "run p2p.pingpong --sizes 8,1M --mpi simgrid --platform platform.xml --format json -o {}",
        file));
    EXPECT_EQ(run.results()[0]["launches"], 1) << run;
  }
  const Json changes = hopmark("compare old new --format json").json()["comparisons"];
  EXPECT_EQ(changes[0]["verdict"], "same");
  EXPECT_EQ(changes[1]["verdict"], "slower");
}

TEST_F(Simulated, RanksFillEachHostAndThePeersAreOneAtEachDistance) {
  const Outcome run = hopmark(
      "run p2p.pingpong --sizes 8 --mpi simgrid -n 12 --ranks-per-host 5 --format json -o "
      "/dev/null");
  ASSERT_EQ(run.results().size(), 2) << run;
  EXPECT_EQ(run.results()[0]["distance"], "same host");
  EXPECT_EQ(run.results()[1]["axes"]["peer"], 5);
  EXPECT_EQ(run.json()["provenance"][0]["ranks"][11]["host"], "n2");
}

TEST_F(Simulated, TheEnginesCostOnARankGrowsWithTheLogarithmOfTheRanks) {
  const std::string meter = BUILD_DIRECTORY "/bench/libengine_meter.so";
  if (!std::filesystem::exists(meter)) GTEST_SKIP() << "this needs -DHOPMARK_BENCH=ON";
  const auto cost_at = [&](int ranks) {
    hopmark(
        fmt::format("run p2p.pingpong rma.many coll.allreduce --sizes 8 --set count=1 --mpi "
                    "simgrid -n {} -o /dev/null --env LD_PRELOAD={} --env METER_FILE=cost",
                    ranks, meter));
    return Json::parse(read_file("cost"));
  };
  const Json few = cost_at(8);
  const Json many = cost_at(64);
  for (const char* key : {"bytes", "memory"}) {
    EXPECT_GT(few[key], 0);
    EXPECT_LT(many[key], 2.5 * few[key].get<double>()) << key;
  }
}

// Each of 27 ranks sends six faces through one cable of 1 GB/s, at once or one after the other.
TEST_F(Simulated, AHaloTakesWhatItsCableAllows) {
  const Outcome run = hopmark(
      "run p2p.exchange --sizes 100000 --set method=nonblocking,sendrecv --mpi simgrid -n 27 "
      "--format json -o /dev/null");
  EXPECT_NEAR(run.results()[0]["time_s"], 10e-6 + 6 * 100016e-9, 1e-7) << run;
  EXPECT_NEAR(run.results()[1]["time_s"], 6 * (10e-6 + 100016e-9), 1e-7);
}

}  // namespace
}  // namespace hopmark::test
