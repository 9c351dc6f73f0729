// The point-to-point benchmarks beyond the ping-pong, and their checks.

#include "expectations.hpp"

namespace hopmark::test {
namespace {

class PointToPoint : public MpiTest {};
FOR_EACH_LIBRARY(PointToPoint, "mpi");

const std::string every_bandwidth =
    "p2p.bandwidth --set direction=all --set mode=all --set layout=all --set buffers=all "
    "--set cache=64K --set stride=2 --set depth=1,5";
const std::string the_others =
    "p2p.overlap p2p.matching p2p.partitioned --set side=all --set queue=all --set depth=0,50 "
    "--set partitions=1,8";
const std::string threads = "p2p.threads --set communicator=all --oversubscribe";

TEST_P(PointToPoint, LongBandwidthTakesEveryCombination) {
  const Outcome run = measure(every_bandwidth + " --sizes 0,8,72K");
  expect_all_ok(run, std::size_t{3} * 2 * 5 * 4 * 3 * 2);
  const Json last = run.results().back();
  EXPECT_NEAR(last["bytes_per_s"].get<double>() / last["ops_per_s"].get<double>(), 72 << 10, 1);
}

TEST_P(PointToPoint, EachBandwidthModeMakesItsOwnCalls) {
  const std::map<std::string, std::string> expected{{"standard", "Isend"},
                                                    {"synchronous", "Issend"},
                                                    {"buffered", "Ibsend"},
                                                    {"ready", "Irsend"},
                                                    {"persistent", "Send_init"}};
  for (const auto& [mode, call] : expected) {
    EXPECT_THAT(calls_of("p2p.bandwidth --sizes 1,256K --set mode=" + mode), HasSubstr(call + ";"));
  }
}

TEST_P(PointToPoint, BandwidthPairsTheHalvesOfTheRanks) {
  const std::string bandwidth =
      "p2p.bandwidth --sizes 64 --set depth=4 --set pairs=all --oversubscribe";
  expect_all_ok(measure(bandwidth + " -n 3"), 1);
  const Outcome run = strike(bandwidth + " -n 4", "FAULT=corrupt FAULT_RANK=3");
  EXPECT_EQ(run.results()[0]["status"], "ok");
  expect_failed(run.results()[1], "wrong", "rank 3, offset 0");
}

TEST_P(PointToPoint, TheOthersTakeEveryValue) {
  const Outcome run = measure(the_others + " --sizes 8,72K");
  expect_all_ok(run, 4 + 8 + 4);
  expect_all_ok(measure(threads + " --sizes 8,72K --set threads=1,2"), 8);
}

TEST_P(PointToPoint, OverlapTellsASendInTheBackgroundFromOneThatKeepsTheCore) {
  EXPECT_GT(overlap_of("p2p.overlap", "FAULT=background"), 0.8);
  EXPECT_LT(overlap_of("p2p.overlap", "FAULT=delay FAULT_CALL=Isend"), 0.2);
}

TEST_P(PointToPoint, OneReceiveBufferStillShowsOneBadMessageOfABurst) {
  for (const std::string direction : {"one", "both"}) {
    const std::string single = "p2p.bandwidth --sizes 8,64 --set buffers=single --set direction=";
    expect_struck(strike(single + direction, "FAULT_ONLY=5 FAULT=corrupt"), "wrong", "offset 0");
    expect_struck(strike(single + direction, "FAULT_ONLY=5 FAULT=drop"), "wrong", "offset 0");
  }
}

TEST_P(PointToPoint, ThreadsThatWouldShareCoresAreUnsupported) {
  const Outcome run = measure("p2p.threads --sizes 8 --set threads=1,1000");
  EXPECT_EQ(run.results()[0]["status"], "ok");
  expect_failed(run.results()[1], "unsupported", "--oversubscribe");
}

TEST_P(PointToPoint, ABadMessageIsWrong) {
  for (const std::string& benchmarks : {every_bandwidth, the_others, threads}) {
    expect_struck(strike(benchmarks + " --sizes 8,64", "FAULT=corrupt FAULT_OFFSET=5"), "wrong",
                  "offset 5");
    expect_struck(strike(benchmarks + " --sizes 8,64", "FAULT=drop"), "wrong", "offset 0");
  }
}

TEST_P(PointToPoint, CheckingEveryTransferCountsThoseOfABurst) {
  const Outcome run = strike("p2p.bandwidth --sizes 64 --verify every --budget 0.5",
                             "FAULT=corrupt FAULT_EVERY=1000");
  const Json result = run.results()[0];
  expect_failed(result, "wrong", "rank 1, offset 0");
  EXPECT_EQ(result["transfers_failed"], result["transfers_checked"].get<long>() / 1000);
}

}  // namespace
}  // namespace hopmark::test
