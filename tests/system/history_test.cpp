// `hopmark history`, the formats for other tools, and the recipes in examples/.

#include <fmt/format.h>
#include <cmath>

#include "base/environment.hpp"
#include "beds.hpp"
#include "browser.hpp"
#include "expectations.hpp"
#include "protocol/records.hpp"

namespace hopmark::test {

namespace {

const std::string hostile_text = R"x(=1+1 <b>&"x"</b> | [a](http://e.example) @all `\)x";

// A run of the ping-pong at 8 and 256 B, with times that scatter by 2%.
struct Night {
  int day;
  double slowdown = 1;  // at 256 B
  std::string version = "MPICH 4.0";
  Variables environment{};
  bool fails = false;
  bool has_extra_crash = false;
  bool is_disturbed = false;       // at 256 B
  std::optional<double> frozen{};  // the slowdown of a variant that takes turns with it
  double line_s = 70e-9;

  void add_launch(std::size_t id, const RecordSink& add) const {
    record::Launch launch;
    launch.id = launch.round = id;
    if (frozen) {
      launch.setup = id % 2;
      launch.group = launch.round = id / 2;
    }
    launch.version = version;
    launch.kernel = slowdown > 1 && !environment.empty() ? "6.2" : "6.1";
    add(launch);
    const double factor = launch.setup == 0 ? frozen.value_or(slowdown) : slowdown;
    for (const std::size_t which : {0U, 1U}) {
      record::Visit visit;
      visit.launch = id;
      visit.case_id = which;
      visit.line_s = line_s;
      visit.times_s = {1e-6 * (which == 1 ? factor : 1) *
                       (1 + 0.02 * std::sin(7.0 * day * day + static_cast<double>(launch.round)))};
      if (is_disturbed && which == 1) visit.disturbed = true;
      add(visit);
    }
  }

  void write(const std::string& path) const {
    std::string text;
    const auto add = [&](const Record& record) { text += encode(record) + "\n"; };
    add(record::Run{
        .hopmark = "",
        .started = fmt::format("2026-03-{:02}T01:00:00Z", day),
        .command = {},
        .vary = frozen ? std::optional<std::string>("env.SIDE") : std::nullopt,
        .method = record::method_version,
        .labels = Variables{{"commit", "c" + std::to_string(day)}, {"note", hostile_text}}});
    if (frozen) {
      add(record::Setup{0, 0, "frozen", "mpi", "", {}, {{"SIDE", "frozen"}}});
      add(record::Setup{1, 1, "today", "mpi", "", {}, {{"SIDE", "today"}}});
    } else {
      add(record::Setup{0, 0, std::nullopt, "mpi", "", {}, environment});
    }
    add(record::Planned{0, "p2p.pingpong", {{"size", 8}}});
    add(record::Planned{1, "p2p.pingpong", {{"size", 256}}});
    if (has_extra_crash) add(record::Planned{2, "coll.barrier", {}});
    add(record::Section{"", {0, 1}});
    for (std::size_t id = 0; id < (frozen ? 12 : 6); ++id) add_launch(id, add);
    if (fails) add(record::Failure{0, 0, Status::wrong, hostile_text});
    if (has_extra_crash) add(record::Failure{0, 2, Status::crash, ""});
    add(record::End{});
    std::filesystem::create_directories(std::filesystem::absolute(path).parent_path());
    write_file(path, text);
  }
};

class Nights : public BrowserTest {
 protected:
  // The last four of ten are three times slower at 256 B.
  static void write_nights(const Variables& since = {{"UCX_RNDV_THRESH", "64"}}) {
    for (int day = 1; day <= 10; ++day) {
      (day < 7 ? Night{day} : Night{day, 3, "MPICH 4.0", since})
          .write(fmt::format("nights/n{:02}.jsonl", day));
    }
  }

  static void write_steady_nights(const std::string& folder = "nights") {
    for (int day = 1; day <= 8; ++day)
      Night{day}.write(fmt::format("{}/n{:02}.jsonl", folder, day));
  }

  static std::string osu_log(const std::string& title, double microseconds) {
    return fmt::format("# OSU MPI {} Test v7.4\n# Size Avg Latency(us)\n8 {:.2f}\n", title,
                       microseconds);
  }

  static bool has(const std::string& command) { return shell(command).status == 0; }
};

TEST_F(Nights, AStepIsPlacedWithWhatElseChangedAndCanBeAccepted) {
  write_nights();
  Night{3, 9, "Open MPI v5"}.write("nights/other/n03.jsonl");
  shell(
      "cd nights; gzip n02.jsonl n07.jsonl; mv n01.jsonl z.jsonl; ln -s n10.jsonl latest; sed "
      "'9s/^/{/' n04.jsonl >broken.jsonl; head -c 99 n02.jsonl.gz >cut.gz");
  const Outcome run = hopmark("history nights --format json");
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, AllOf(HasSubstr("broken.jsonl, line 9"),
                             HasSubstr("cut.gz is compressed, and damaged")));
  EXPECT_EQ(run.json()["runs"], 11);
  EXPECT_EQ(run.json()["systems"].size(), 2);
  ASSERT_EQ(run.json()["changes"].size(), 1);
  const Json change = run.json()["changes"][0];
  EXPECT_EQ(change["axes"]["size"], 256);
  EXPECT_EQ(change["first"], "n07.jsonl.gz");
  EXPECT_TRUE(number(change["low"]) < 3 && number(change["high"]) > 3 &&
              number(change["high"]) < 3.3)
      << change;
  EXPECT_EQ(change["differs"],
            Json({"kernel: 6.1 -> 6.2", "UCX_RNDV_THRESH: unset -> 64", "commit: c6 -> c7"}));
  EXPECT_THAT(hopmark("history nights").out,
              AllOf(HasSubstr("▁▁▁▁▁▁████"), HasSubstr("echo n10.jsonl >> nights/accepted")));

  shell("rm nights/broken.jsonl nights/cut.gz");
  EXPECT_EQ(hopmark("history nights --accept n06.jsonl").status, 1);
  EXPECT_EQ(hopmark("history nights --accept n07.jsonl").status, 0);
  EXPECT_EQ(hopmark("history nights --accept n99.jsonl").status, 2);
  write_file("nights/accepted", "# why\r\n\r\n n10.jsonl # the new firmware\r\n");
  EXPECT_EQ(hopmark("history nights").status, 0);
  Night{11, 3, "MPICH 4.0", {{"UCX_RNDV_THRESH", "64"}}, true}.write("nights/n11.jsonl");
  const Outcome failed = hopmark("history nights --format json");
  EXPECT_EQ(failed.status, 1);
  EXPECT_EQ(failed.json()["failures"][0]["first"], "n11.jsonl");
}

TEST_F(Nights, AFrozenVariantTellsTheMachineFromTheSoftware) {
  const auto write_since_day_7 = [](double frozen, double today) {
    for (int day = 1; day <= 12; ++day) {
      Night{.day = day, .slowdown = day < 7 ? 1 : today, .frozen = day < 7 ? 1 : frozen}.write(
          fmt::format("nights/n{:02}.jsonl", day));
    }
  };
  write_since_day_7(2, 2);
  const Outcome machine = hopmark("history nights --format json");
  EXPECT_EQ(machine.status, 1);
  const Json shared = machine.json()["changes"];
  ASSERT_EQ(shared.size(), 2) << machine;
  for (const Json& change : shared)
    EXPECT_TRUE(change["of"] == "time" && change["shared"]) << change;
  EXPECT_THAT(hopmark("history nights").out, HasSubstr("the machine"));
  EXPECT_EQ(hopmark("history nights --ratios-only").status, 0);

  // This is less than the times scatter from night to night.
  write_since_day_7(1, 1.05);
  const Outcome software = hopmark("history nights --ratios-only --format json");
  EXPECT_EQ(software.status, 1);
  const Json changes = software.json()["changes"];
  const auto own = std::ranges::find(
      changes, "ratio", [](const Json& each) { return each["of"].get<std::string>(); });
  ASSERT_NE(own, changes.end()) << software;
  EXPECT_EQ((*own)["first"], "n07.jsonl");
  EXPECT_NEAR((*own)["ratio"], 1.05, 0.001);

  write_steady_nights("single");
  EXPECT_THAT(hopmark("history single --ratios-only").err,
              HasSubstr("needs runs with two variants"));
}

TEST_F(Nights, WhatAMoveOfTheCoresExplainsIsNamedAndNotHidden) {
  const auto write_since_day_7 = [](double slowdown) {
    for (int day = 1; day <= 12; ++day) {
      Night{.day = day, .slowdown = day < 7 ? 1 : slowdown, .line_s = day < 7 ? 70e-9 : 210e-9}
          .write(fmt::format("nights/n{:02}.jsonl", day));
    }
  };
  write_since_day_7(2);
  const Outcome moved = hopmark("history nights --format json");
  EXPECT_EQ(moved.status, 0);
  ASSERT_EQ(moved.json()["moves"].size(), 1) << moved;
  EXPECT_NEAR(moved.json()["moves"][0]["ratio"], 2, 0.1);

  write_since_day_7(12);
  const Outcome more = hopmark("history nights --format json");
  EXPECT_EQ(more.status, 1);
  EXPECT_NEAR(more.json()["changes"][0]["measured_ratio"], 12, 0.5);
  EXPECT_THAT(hopmark("history nights").out, HasSubstr("the cores moved"));
}

TEST_F(Nights, OsuLogsInAFolderForEachNightGoByName) {
  for (int night = 1; night <= 12; ++night) {
    std::filesystem::create_directories(fmt::format("logs/night{}", night));
    const double factor = (night < 9 ? 1 : 2) * (1 + 0.01 * (night % 3));
    write_file(
        fmt::format("logs/night{}/lat.log", night),
        fmt::format("# OSU MPI Latency Test v7.4\n# Size Avg Latency(us)\n8 {:.2f}\n", 5 * factor));
    write_file(fmt::format("logs/night{}/bw.log", night),
               fmt::format("# OSU MPI Bandwidth Test v7.4\n# Size Bandwidth (MB/s)\n8 {:.2f}\n",
                           90 / factor));
  }
  const Json changes = hopmark("history logs --format json").json()["changes"];
  ASSERT_EQ(changes.size(), 2);
  EXPECT_EQ(changes[0]["event"], changes[1]["event"]);
  for (const Json& change : changes)
    EXPECT_THAT(change["first"].get<std::string>(), testing::StartsWith("night9/"));
  EXPECT_EQ(hopmark("history logs --accept night9").status, 0);
}

TEST_F(Nights, AcceptingOneRunSilencesNoLogsOfOtherNights) {
  write_steady_nights();
  for (int night = 1; night <= 12; ++night) {
    const double noise = 1 + 0.01 * (night % 3);
    write_file(fmt::format("nights/a-{}.log", night),
               osu_log("Allreduce Latency", (night < 9 ? 5 : 10) * noise));
    write_file(fmt::format("nights/b-{}.log", night), osu_log("Latency", 5 * noise));
  }
  for (const std::string earlier : {"n08.jsonl", "b-8.log", "a-8.log"})
    EXPECT_EQ(hopmark("history nights --accept " + earlier).status, 1) << earlier;
  const std::string advice = hopmark("history nights").out;
  EXPECT_EQ(shell(advice.substr(advice.find("echo ")) + "hopmark history nights").status, 0);
}

TEST_F(Nights, ALatestRunThatCannotBeJudgedDoesNotPass) {
  write_steady_nights();
  ASSERT_EQ(hopmark("history nights").status, 0);
  Night{9}.write("whole");
  Night{.day = 9, .slowdown = 40, .is_disturbed = true}.write("busy");
  Night{9, 1, "Open MPI v5"}.write("other");
  for (const std::string spoil :
       {"head -n 12 whole", "head -n 2 whole", "true", "echo 'No space left on device'",
        "sed '9s/^/{/' whole", "gzip <whole | head -c 99", "cat busy", "cat other"}) {
    shell(spoil + " >nights/n09.jsonl");
    const Outcome run = hopmark("history nights");
    EXPECT_EQ(run.status, 3) << spoil << run;
    EXPECT_THAT(run.out, testing::StartsWith("The latest run is unclear")) << spoil;
    EXPECT_EQ(hopmark("history nights --unclear pass").status, 0) << spoil;
    EXPECT_EQ(hopmark("history nights --accept n09.jsonl").status, 0) << spoil;
    Night{10}.write("nights/n10.jsonl");
    EXPECT_EQ(hopmark("history nights").status, 0) << spoil;
    shell("rm nights/n10.jsonl");
  }
  EXPECT_EQ(hopmark("history nights/n0[1-4].jsonl").status, 3);
}

TEST_F(Nights, ALogThatEndsBetweenItsTablesDoesNotPass) {
  const auto write_log = [](const std::string& day, const std::string& rest) {
    write_file("logs/osu-" + day + "2026.log", osu_log("Latency", 5) + "4194304 900.00\n" + rest);
  };
  shell("mkdir logs");
  for (int day = 24; day <= 31; ++day)
    write_log(fmt::format("{}Mar", day), osu_log("Allreduce Latency", 9));
  ASSERT_EQ(hopmark("history logs").status, 0);
  write_log("01Apr", "Killed\n");
  const Outcome cut = hopmark("history logs");
  EXPECT_EQ(cut.status, 3);
  EXPECT_THAT(cut.out, HasSubstr("osu-01Apr2026.log lacks 1 case"));
  EXPECT_THAT(cut.err, HasSubstr("the program failed"));
  write_file("logs/accepted", "osu-01Apr2026.log");
  write_log("02Apr", "");
  EXPECT_EQ(hopmark("history logs").status, 0);
}

TEST_F(Nights, AnExtraCaseIsForgottenButAShortRunHidesNothing) {
  write_steady_nights();
  Night{.day = 9, .has_extra_crash = true}.write("nights/n09.jsonl");
  EXPECT_EQ(hopmark("history nights").status, 1);
  Night{10}.write("nights/n10.jsonl");
  const Outcome later = hopmark("history nights");
  EXPECT_EQ(later.status, 0);
  EXPECT_THAT(later.out, HasSubstr("no longer measured"));

  for (int day = 1; day <= 9; ++day)
    Night{.day = day, .has_extra_crash = true}.write(fmt::format("nights/n{:02}.jsonl", day));
  EXPECT_EQ(hopmark("history nights").status, 1);
}

TEST_F(Nights, LinkedFoldersAreReadOnce) {
  write_nights();
  shell(
      "mkdir march; mv nights/n0[7-9].jsonl nights/n10.jsonl march; cd nights; ln -s ../march; "
      "ln -s march again; ln -s . self; ln -s .. up; ln -s loop loop; ln -s gone broken");
  Night{20, 9}.write("stray.jsonl");
  const Outcome run = hopmark("history nights --format json");
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.json()["runs"], 10);
  EXPECT_THAT(run.err,
              AllOf(HasSubstr("left out nights/loop"), HasSubstr("left out nights/broken")));
}

TEST_F(Nights, ASeriesOfLogsMeetsItselfEachNightWhateverItsHosts) {
  for (int night = 1; night <= 12; ++night) {
    const double noise = 1 + 0.01 * (night % 3);
    const std::string slow = osu_log("Allreduce Latency", (night < 9 ? 50 : 100) * noise);
    const std::string fast = osu_log("Allreduce Latency", 10 * noise);
    const auto command = [&](const char* transport) {
      return fmt::format("$ mpirun -n 4 -H cn{},cn{} -x UCX_TLS={} osu_allreduce\n", night * 7,
                         night * 5 + 1, transport);
    };
    shell(fmt::format("mkdir -p one two/night{}", night));
    write_file(fmt::format("one/night{}.log", night),
               night % 2 == 0 ? command("rc") + fast + command("tcp") + slow
                              : command("tcp") + slow + command("rc") + fast);
    write_file(fmt::format("two/night{}/rc.log", night), fast);
    write_file(fmt::format("two/night{}/tcp.log", night), slow);
  }
  for (const std::string folder : {"one", "two"}) {
    const Outcome run = hopmark("history --format json " + folder);
    EXPECT_EQ(run.status, 1) << run;
    ASSERT_EQ(run.json()["changes"].size(), 1) << run;
    EXPECT_NEAR(run.json()["changes"][0]["ratio"].get<double>(), 2, 0.05);
  }
}

TEST_F(Nights, LogsThatStateTheirRanksGoOnFromThoseThatDoNot) {
  shell("mkdir nights");
  for (int night = 10; night < 22; ++night) {
    write_file(fmt::format("nights/{}.log", night),
               (night < 18 ? "" : "$ mpirun -n 4 osu_allreduce\n") +
                   osu_log("Allreduce Latency", (night < 18 ? 50 : 100) + night % 3));
  }
  const Outcome run = hopmark("history nights");
  EXPECT_EQ(run.status, 1) << run;
  EXPECT_THAT(run.err, HasSubstr("hopmark assumes 4"));
}

TEST_F(Nights, RanksOnOneNodeAndOnTwoAreNoStepButOtherHostsMayBe) {
  const auto write = [](const std::string& name, const Words& hosts, double microseconds) {
    std::string log = "# Collective test starting: all_reduce_perf\n# nThread 1 nGpus 1\n";
    for (int rank = 0; const std::string& host : hosts)
      log += fmt::format("# Rank {} Group 0 Pid 7 on {} device 0 [0x3b] H100\n", rank++, host);
    write_file(
        "logs/" + name + ".log",
        log + fmt::format("# size count type redop root time algbw busbw #wrong\n"
                          "4000 1000 float sum -1 {:.2f} 1.00 1.00 0\n# Avg bus bandwidth : 1\n",
                          microseconds));
  };
  shell("mkdir logs");
  for (int run = 1; run <= 6; ++run) {
    write(fmt::format("a{}", run), {"n1", "n1"}, 10 + 0.1 * (run % 3));
    write(fmt::format("b{}", run), {"n1", "n2"}, 90 + run % 3);
  }
  EXPECT_EQ(hopmark("history logs").status, 0);
  EXPECT_EQ(hopmark("history logs --pool").status, 1);
  for (int run = 7; run <= 9; ++run) write(fmt::format("b{}", run), {"n3", "n4"}, 180 + run % 3);
  const Json changes = hopmark("history logs --format json").json()["changes"];
  ASSERT_EQ(changes.size(), 1);
  EXPECT_EQ(changes[0]["axes"]["nodes"], 2);
  EXPECT_NEAR(changes[0]["ratio"].get<double>(), 2, 0.05);
}

TEST_F(Nights, AScriptBesideTheRunsIsNoDamagedRun) {
  write_steady_nights();
  write_file("nights/plot.py", "signs = [\n'Segmentation fault',\n]\n");
  EXPECT_EQ(hopmark("history nights").status, 0);
  write_file("nights/job.err", "Segmentation fault\n");
  EXPECT_EQ(hopmark("history nights").status, 3);
}

TEST_F(Nights, AHostThatScansSuspectAgainIsNamed) {
  if (!std::filesystem::exists(worker_of("simgrid"))) GTEST_SKIP() << "this build found no SimGrid";
  shell(SOURCE_DIRECTORY
        "/tests/beds/platform 8 host=3 >slow.xml; mkdir scans; hopmark scan --mpi simgrid "
        "--platform slow.xml -o scans/1.jsonl");
  EXPECT_EQ(hopmark("history scans").status, 0);
  shell("cp scans/1.jsonl scans/2.jsonl");
  const Outcome twice = hopmark("history scans");
  EXPECT_EQ(twice.status, 1);
  EXPECT_THAT(twice.out, HasSubstr("a suspect in 2 of 2 scans"));
  EXPECT_THAT(hopmark("show scans/1.jsonl --format junit").out, HasSubstr("failures=\"1\""));
  if (has("type promtool")) {
    EXPECT_EQ(
        shell("hopmark show scans/1.jsonl --format prometheus | promtool check metrics").status, 0);
  }
}

TEST_F(Nights, ShowPointsToHistoryAndThePageMarksTheChange) {
  write_nights({});
  EXPECT_THAT(hopmark("show nights").out, AllOf(HasSubstr("not alike"), HasSubstr("n07.jsonl")));
  ASSERT_EQ(hopmark("report nights -o nights/page.html").status, 0);
  EXPECT_THAT(read_file("nights/page.html"), HasSubstr("n07.jsonl: 3.0"));
  EXPECT_THAT(hopmark("report nights -o nights/n01.jsonl --force").err, HasSubstr("an input"));
  if (!has_browser()) GTEST_SKIP() << "the rest needs chromium";
  EXPECT_EQ(evaluate("nights/page.html",
                     "return [all('#card-0 [aria-description=changes] line').length, all('#card-0 "
                     "figure circle').length];"),
            Json({1, 10}));
}

TEST_F(Nights, OtherToolsReadTheFormatsAndTextStaysText) {
  if (!has("type promtool cmark-gfm && /usr/bin/python3 -c 'import junitparser, pandas'"))
    GTEST_SKIP() << "this needs promtool, cmark-gfm, and Python's junitparser and pandas";
  write_nights({{"UCX_X", hostile_text}});
  Night{11, 3, "MPICH \xff\x01", {}, true}.write("bad.jsonl");
  write_file("count.py",
             "import sys, junitparser\nfor suite in "
             "junitparser.JUnitXml.fromstring(sys.stdin.buffer.read()):\n"
             "  print(suite.failures, sum(isinstance(r, junitparser.Failure) for c in suite for r "
             "in c.result))");
  for (const std::string command :
       {"show bad.jsonl", "compare nights/n01.jsonl nights/n10.jsonl", "history nights",
        "check nights/n10.jsonl --limit 'p2p.pingpong time<2us'"}) {
    EXPECT_EQ(hopmark(command + " --format junit").status, 1) << command;
    EXPECT_EQ(shell("hopmark " + command + " --format junit | /usr/bin/python3 count.py").out,
              "1 1\n")
        << command;
    const std::string html =
        shell("hopmark " + command + " --format markdown | cmark-gfm --unsafe -e table -e autolink")
            .out;
    EXPECT_THAT(html,
                AllOf(HasSubstr("<table>"),
                      HasSubstr("&lt;b&gt;&amp;&quot;x&quot;&lt;/b&gt; | [a](http://e.example)"),
                      Not(HasSubstr("<a ")), Not(HasSubstr("@all"))))
        << command;
  }
  const Outcome metrics =
      shell("hopmark show bad.jsonl --format prometheus | tee metrics | promtool check metrics");
  EXPECT_EQ(metrics.status, 0) << metrics;
  EXPECT_THAT(read_file("metrics"),
              ContainsRegex("hopmark_case_ok.*label_commit=\"c11\".*size=\"8\"} 0\n"));

  shell(
      "hopmark show nights/n01.jsonl --format csv >all.csv; hopmark show bad.jsonl --format csv | "
      "tail -n +2 >>all.csv");
  write_file("read.py",
             "import pandas\nt = pandas.read_csv('all.csv', parse_dates=['date'])\n"
             "print(list(t.date.dt.day), list(t.label_commit), t.library[0], t.label_note[0][:5], "
             "round(t.time_s[3] * 1e6))");
  EXPECT_EQ(shell("/usr/bin/python3 read.py").out,
            "[1, 1, 11, 11] ['c1', 'c1', 'c11', 'c11'] MPICH 4.0 '=1+1 3\n");
}

class Recipes : public MpiTest {
 protected:
  // A library's history, whose commit `c3` slows each send. Its builds are found by their folder.
  static void make_library() {
    write_file("toy.cpp",
               "#include <dlfcn.h>\n#include <unistd.h>\nusing Send = int(long, long, long, long, "
               "long, long);\n"
               "extern \"C\" int MPI_Send(long a, long b, long c, long d, long e, long f) {\n"
               "  static auto* send = (Send*)dlsym(RTLD_NEXT, \"PMPI_Send\");\n  if (SLOW) "
               "usleep(1);\n  return send(a, b, c, d, e, f);\n}\n");
    write_file("build.sh", "mkdir -p $1 && " CXX_COMPILER
                           " -shared -fPIC -DSLOW=$(cat slow) toy.cpp -o $1/libtoy.so\n");
    ASSERT_EQ(shell("git init -q && for i in 1 2 3 4; do echo $((i >= 3)) >slow; git add slow; "
                    "git -c user.name=test -c user.email=test@localhost commit -q --allow-empty -m "
                    "c$i; git tag c$i; "
                    "[ $i != 1 ] || sh build.sh good; done")
                  .status,
              0);
  }

  static std::string run_options() {
    return " p2p.pingpong --sizes 8 --threshold 900 --env LD_PRELOAD=libtoy.so --mpi " + GetParam();
  }
};

FOR_ONE_LIBRARY(Recipes);

TEST_P(Recipes, LongTheCiJobFailsAndBisectFindsTheCommit) {
  if (shell("type git").status != 0) GTEST_SKIP() << "this needs git";
  make_library();
  EXPECT_EQ(
      shell("sh build.sh new && " SOURCE_DIRECTORY "/examples/ci-job good new" + run_options())
          .status,
      1);
  EXPECT_THAT(read_file("hopmark.xml"), HasSubstr("<failure message=\"slower"));
  EXPECT_THAT(read_file("hopmark.md"),
              HasSubstr("**candidate is slower than base in 1 of 1 case.**"));
  const Outcome bisected = shell("git bisect start c4 c1 && git bisect run " SOURCE_DIRECTORY
                                 "/examples/bisect-step good 'sh build.sh new' new" +
                                 run_options());
  EXPECT_EQ(shell("git log -1 --format=%s refs/bisect/bad").out, "c3\n") << bisected;
  EXPECT_EQ(bisected.status, 0);
}

TEST_P(Recipes, LongTheNightlyJobLeavesItsRunItsMetricsAndAPage) {
  if (shell(bed_check("ip slurmctld slurmd sbatch munged")).status != 0)
    GTEST_SKIP() << "this needs root, Slurm and munge";
  const Outcome job =
      shell(in_bed("slurm 1", "sbatch --wait -N1 -c2 -o job.log " SOURCE_DIRECTORY
                              "/examples/nightly.sbatch nightly p2p.pingpong "
                              "--sizes 8 --launches 2 --label MY_TOKEN=hunter2 --mpi " +
                                  GetParam()));
  EXPECT_EQ(job.status, 0) << job << read_file("job.log");
  EXPECT_THAT(read_file("job.log"), HasSubstr("Too few runs"));
  EXPECT_THAT(read_file("nightly/hopmark.prom"), HasSubstr("hopmark_time_seconds"));
  EXPECT_THAT(read_file("nightly/index.html"), HasSubstr("p2p.pingpong"));
  EXPECT_THAT(shell("zcat nightly/*.gz").out,
              AllOf(HasSubstr("MY_TOKEN"), Not(HasSubstr("hunter2"))));
}

TEST_P(Recipes, LongReFrameRunsItsCheck) {
  if (shell("type reframe").status != 0) GTEST_SKIP() << "this needs ReFrame";
  const Outcome run =
      shell("HOME=$PWD reframe -c " SOURCE_DIRECTORY "/examples/reframe_check.py -r");
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.out, HasSubstr("P: latency"));
}

}  // namespace

}  // namespace hopmark::test
