// The ping-pongs and rma.many with every axis value, on every library.

#include <set>

#include "expectations.hpp"

namespace hopmark::test {
namespace {

class Benchmarks : public MpiTest {};
FOR_EACH_LIBRARY(Benchmarks, "mpi");

TEST_P(Benchmarks, LongPingPongTakesEveryCombination) {
  expect_all_ok(measure("p2p.pingpong --sizes 0,8,3000,72K --set mode=all --set layout=all "
                        "--set buffers=all --set source=all --set cache=128K --set stride=3"),
                std::size_t{4} * 7 * 4 * 3 * 2);
}

TEST_P(Benchmarks, PingPongSweepsFromNothingToFourMebibytes) {
  const Outcome run = measure("p2p.pingpong");
  expect_all_ok(run, 24);
  const Json largest = run.results().back();
  EXPECT_EQ(largest["axes"]["size"], 4 << 20);
  EXPECT_NEAR(largest["bytes_per_s"].get<double>() * largest["time_s"].get<double>(), 4 << 20, 10);
}

TEST_P(Benchmarks, EachModeMakesItsOwnCalls) {
  const std::map<std::string, std::set<std::string>> expected{
      {"standard", {"Send", "Recv"}},
      {"synchronous", {"Ssend", "Recv"}},
      {"buffered", {"Bsend", "Recv"}},
      {"ready", {"Rsend", "Irecv"}},
      {"nonblocking", {"Send", "Irecv"}},
      {"immediate", {"Isend", "Irecv"}},
      {"persistent", {"Send_init", "Recv_init"}}};
  for (const auto& [mode, calls] : expected) {
    std::set<std::string> made;
    for (const std::string& line :
         split(calls_of("p2p.pingpong --sizes 0,1M --set mode=" + mode), '\n')) {
      if (line.ends_with(';')) made.insert(line.substr(0, line.size() - 1));
    }
    EXPECT_EQ(made, calls) << mode;
  }
  EXPECT_THAT(calls_of("p2p.pingpong --sizes 8 --set source=any"), HasSubstr("Recv from any"));
}

TEST_P(Benchmarks, ColdBuffersFillTwiceTheCache) {
  const Outcome run = measure("p2p.pingpong --sizes 8,64K --set buffers=cold --set cache=4M");
  expect_all_ok(run, 2);
  for (const Json& result : run.results()) EXPECT_GE(result["working_set_bytes"], 8 << 20);
}

TEST_P(Benchmarks, AnIllegalCaseIsUnsupportedAndNoFinding) {
  const Outcome run = measure("p2p.pingpong --sizes 8,12 --set layout=vector");
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.results()[1]["status"], "unsupported");
  EXPECT_THAT(run.results()[1]["detail"].get<std::string>(), HasSubstr("multiple of 8"));
  EXPECT_EQ(measure("p2p.pingpong --sizes 12 --set layout=vector").status, 2);
}

TEST_P(Benchmarks, RmaPingPongTakesEveryCombination) {
  const Outcome run =
      measure("rma.pingpong --sizes 1,20K --set window=all --set progress=all --set poll=all");
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_EQ(run.results().size(), 16);
  for (const Json& result : run.results()) {
    const bool needs_progress =
        result["axes"]["progress"] == "none" && result["status"] == "unsupported";
    EXPECT_TRUE(result["status"] == "ok" || needs_progress) << result;
  }
}

TEST_P(Benchmarks, RmaManyTakesEveryCombination) {
  const Outcome run = measure(
      "rma.many --sizes 4,64 --set count=1,37 --set op=all --set sync=all "
      "--set barrier=all --set window=all");
  expect_all_ok(run, std::size_t{2} * 2 * 3 * 3 * 2 * 2);
}

// Putting 37 is made to take 703 µs, and the fence 20 µs.
TEST_P(Benchmarks, RmaManyTellsIssuingFromSynchronizing) {
  const auto slowed = [](const std::string& call, const std::string& count) {
    return measure("rma.many --sizes 8 --set window=allocate --set count=" + count +
                   with_fault("FAULT=delay FAULT_CALL=" + call))
        .results()[0];
  };
  const Json puts = slowed("Put", "37");
  EXPECT_GT(puts["issue_s"], 650e-6);
  EXPECT_LT(number(puts["sync_s"]), puts["issue_s"].get<double>() / 4);
  EXPECT_GT(puts["issue_per_op_s"], 650e-6 / 37);
  EXPECT_LT(number(puts["issue_per_op_s"]), puts["issue_s"].get<double>() / 30);
  EXPECT_LT(number(puts["ops_per_s"]), 37 / 703e-6);
  const Json fences = slowed("Win_fence", "1");
  EXPECT_GT(fences["sync_s"], 18e-6);
  EXPECT_LT(number(fences["issue_s"]), fences["sync_s"].get<double>() / 4);
}

TEST_P(Benchmarks, OneSidedOperationsStayInTheirEpochs) {
  const std::string many = "rma.many --sizes 8 --set count=3 --set op=all --set sync=";
  EXPECT_THAT(calls_of(many + "fence"), AllOf(HasSubstr("Win_fence"), HasSubstr("Put"),
                                              HasSubstr("Get"), HasSubstr("Accumulate")));
  EXPECT_THAT(calls_of(many + "lock"),
              AllOf(HasSubstr("Win_lock shared"), Not(HasSubstr("fence"))));
  EXPECT_THAT(calls_of(many + "pscw --set window=allocate"),
              AllOf(HasSubstr("Win_start"), Not(HasSubstr("Win_create"))));
  EXPECT_THAT(calls_of("rma.pingpong --sizes 8"), HasSubstr("Win_lock exclusive"));
  EXPECT_THAT(calls_of("rma.pingpong --sizes 8 --set poll=sync"), HasSubstr("Win_lock_all"));
}

TEST_P(Benchmarks, LongWorkWithThreeAndFourRanks) {
  for (const std::size_t ranks : {3U, 4U}) {
    const Outcome run = measure(
        "p2p.pingpong rma.pingpong rma.many --sizes 64 --set count=2 --set op=all --set sync=all "
        "--set peer=all --oversubscribe -n " +
        std::to_string(ranks));
    expect_all_ok(run, 2 * (ranks - 1) + 9);
    EXPECT_EQ(run.results()[ranks - 2]["axes"]["peer"], ranks - 1);
    EXPECT_EQ(run.results()[0]["oversubscribed"], true);
  }
}

TEST_P(Benchmarks, TheTailHasOrderedPercentiles) {
  const Outcome run =
      measure("p2p.pingpong rma.many --sizes 8 --set count=2 --set mode=ready --tail");
  expect_all_ok(run, 2);
  for (const Json& result : run.results()) {
    EXPECT_GT(result["p50_s"], 0.0);
    EXPECT_LE(number(result["p50_s"]), number(result["p90_s"]));
    EXPECT_LE(number(result["p90_s"]), number(result["p99_s"]));
    EXPECT_LE(number(result["p99_s"]), number(result["max_s"]));
  }
}

}  // namespace
}  // namespace hopmark::test
