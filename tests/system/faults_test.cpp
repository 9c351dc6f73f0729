// Each data check fails when it should, and a fault costs one case.

#include "expectations.hpp"

namespace hopmark::test {
namespace {

const std::string every_pingpong =
    "p2p.pingpong --sizes 8,64 --set mode=all --set layout=all --set buffers=all --set cache=64K";
const std::string every_many =
    "rma.many --sizes 8,64 --set count=3 --set op=all --set sync=all --set window=all";
const std::string every_rma_pingpong = "rma.pingpong --sizes 8,64 --set poll=all --set window=all";

class Faults : public MpiTest {};
FOR_EACH_LIBRARY(Faults, "mpi");

TEST_P(Faults, ACorruptedMessageIsWrong) {
  expect_struck(strike(every_pingpong, "FAULT=corrupt FAULT_OFFSET=5 FAULT_RANK=0"), "wrong",
                "rank 0, offset 5: expected 0x.., found 0x..");
  expect_struck(strike(every_pingpong, "FAULT=corrupt FAULT_OFFSET=5"), "wrong", "offset 5");
}

TEST_P(Faults, ADroppedMessageIsWrong) {
  expect_struck(strike(every_pingpong, "FAULT=drop FAULT_RANK=1"), "wrong", "offset 0");
}

TEST_P(Faults, ATouchedGuardOrGapIsWrong) {
  expect_struck(strike("p2p.pingpong --sizes 8,64 --set buffers=all --set cache=64K",
                       "FAULT=corrupt FAULT_OFFSET=64"),
                "wrong", "offset 64.*outside the payload");
  expect_struck(strike("p2p.pingpong --sizes 8,64 --set layout=vector,resized",
                       "FAULT=corrupt FAULT_OFFSET=9 FAULT_RANK=1"),
                "wrong", "rank 1, offset 9.*outside the payload");
}

TEST_P(Faults, TransfersThatStopArrivingAfterTheFirstAreWrong) {
  for (const char* arguments :
       {"p2p.pingpong --sizes 8,64", "p2p.pingpong --sizes 8,64 --set buffers=cold",
        "rma.many --sizes 8,64 --set count=1"}) {
    expect_struck(strike(arguments, "FAULT=drop FAULT_AFTER=5"), "wrong", "offset 0");
  }
}

TEST_P(Faults, OperationsThatStopArrivingInTheMiddleOfAWindowAreWrong) {
  expect_struck(
      strike("rma.many --sizes 8,64 --set count=3", "FAULT=drop FAULT_AFTER=5 FAULT_EVERY=3"),
      "wrong", "offset 64");
}

TEST_P(Faults, EveryVisitOutlastsTheSlowFirstTransfersOfANewPayload) {
  const Outcome run =
      hopmark("run p2p.pingpong --sizes 64 --launches 4 -o r.jsonl --mpi " + GetParam() +
              with_fault("FAULT=settle FAULT_BYTES=64 FAULT_AFTER=400"));
  ASSERT_EQ(run.status, 0) << run;
  const Words visits = split_at_blanks(shell(R"(grep '"type":"visit' r.jsonl)").out);
  EXPECT_GE(visits.size(), 4);
  for (const std::string& visit : visits) EXPECT_GE(Json::parse(visit)["warm_up"], 400);
}

TEST_P(Faults, BuffersThatAreRegisteredForRdmaMayGrow) {
  expect_all_ok(strike("p2p.pingpong --sizes 4K:256K", "FAULT=register"), 7);
  const Outcome search = hopmark("switches --sizes 4K:64K --launches 5 -o /dev/null --mpi " +
                                 GetParam() + with_fault("FAULT=register"));
  EXPECT_EQ(search.status, 0) << search;
}

TEST_P(Faults, AHangIsNotHiddenByTheEndOfTheBudget) {
  const Outcome run = strike("p2p.pingpong --sizes 64 --budget 2 --timeout 3", "FAULT=hang");
  EXPECT_EQ(run.results()[0]["status"], "hang") << run;
}

TEST_P(Faults, EchoAndSumsFindOneBadTransferAmongMany) {
  const std::string once = " FAULT_RANK=1 FAULT_ONLY=10";
  const std::string echo = "p2p.pingpong --sizes 8,64 --set buffers=echo";
  expect_struck(strike(echo, "FAULT=corrupt FAULT_OFFSET=33" + once), "wrong", "offset 33");
  expect_struck(strike(echo, "FAULT=drop" + once), "wrong", "offset 0");
  expect_struck(
      strike("rma.many --sizes 8,64 --set count=2 --set op=accumulate", "FAULT=drop" + once),
      "wrong", "rank 0, offset 64: expected the sum");
}

TEST_P(Faults, OnlyThePeerAtFaultIsBlamed) {
  const Outcome run = strike("p2p.pingpong --sizes 64 -n 3 --set peer=all --oversubscribe",
                             "FAULT=corrupt FAULT_RANK=2");
  EXPECT_EQ(run.results()[0]["status"], "ok");
  EXPECT_THAT(run.results()[1]["detail"].get<std::string>(), HasSubstr("rank 2, offset 0"));
}

TEST_P(Faults, BadOneSidedOperationsAreWrong) {
  expect_struck(strike(every_many, "FAULT=corrupt FAULT_RANK=1"), "wrong",
                "offset [0-9]+: expected");
  expect_struck(strike(every_many, "FAULT=drop FAULT_RANK=1"), "wrong", "offset 0: expected");
  expect_struck(strike("rma.many --sizes 8,64 --set count=1", "FAULT=corrupt FAULT_OFFSET=64"),
                "wrong", "outside the payload");
}

TEST_P(Faults, ACorruptedPassivePutIsWrongEvenInItsMarkers) {
  for (const std::string offset : {"0", "30", "63", "64"}) {
    expect_struck(strike(every_rma_pingpong, "FAULT=corrupt FAULT_RANK=0 FAULT_OFFSET=" + offset),
                  "wrong", "rank 1, offset " + offset + ":");
  }
}

TEST_P(Faults, ADroppedPassivePutNeverPassesForAnAnswer) {
  expect_struck(strike("rma.pingpong --sizes 8,64 --timeout 1", "FAULT=drop FAULT_AFTER=3"), "hang",
                "no progress");
}

TEST_P(Faults, AHangCostsOneCase) {
  const Outcome run =
      hopmark("run p2p.pingpong --sizes 1:1K --launches 2 --timeout 1 --format json --mpi " +
              GetParam() + with_fault("FAULT=hang FAULT_BYTES=64 FAULT_RANK=1"));
  expect_struck(run, "hang", "no progress for 1 s");
  for (const Json& result : run.results())
    EXPECT_EQ(result["launches"], result["status"] == "ok" ? 2 : 0);
}

TEST_P(Faults, ACrashCostsOneCaseAndKeepsTheMessage) {
  expect_struck(strike("p2p.pingpong --sizes 1:1K", "FAULT=crash FAULT_RANK=1"), "crash",
                "the fabric is on fire");
}

TEST_P(Faults, ARankThatLeavesQuietlyIsACrash) {
  expect_struck(strike("p2p.pingpong --sizes 1:1K", "FAULT=exit"), "crash", "a rank died");
}

TEST_P(Faults, TroubleWhileFinalizingIsOnlyANote) {
  for (const std::string fault : {"hang-at-end", "crash-at-end"}) {
    const Outcome run = strike("p2p.pingpong --sizes 8", "FAULT=" + fault);
    EXPECT_EQ(run.status, 0) << run;
    EXPECT_THAT(run.err, HasSubstr("the results are still valid"));
  }
}

TEST_P(Faults, AWindowThatCannotBeMadeIsUnsupported) {
  const Outcome run = strike("rma.pingpong --sizes 8 --set window=all", "FAULT=no-window");
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.results()[0]["detail"].get<std::string>(), HasSubstr("MPI_Win_create failed: "));
  EXPECT_EQ(run.results()[1]["status"], "ok");
}

TEST_P(Faults, CheckingEveryTransferFindsOneInAThousand) {
  const Outcome run = strike("p2p.pingpong --sizes 8,64 --verify every --budget 1",
                             "FAULT=corrupt FAULT_EVERY=1000");
  expect_struck(run, "wrong", "offset 0");
  const Json results = run.results();
  EXPECT_EQ(results[0]["transfers_failed"], 0);
  EXPECT_TRUE(results[0]["time_s"].is_null());
  EXPECT_EQ(results[1]["transfers_failed"], results[1]["transfers_checked"].get<long>() / 2000 * 2);
}

TEST_P(Faults, AStallInAnEpochNamesItsCaseAndPhase) {
  expect_struck(
      strike("rma.latency --sizes 8,64 --set sync=lock --timeout 1", "FAULT=hang FAULT_AFTER=1"),
      "hang", "no progress for 1 s while warming up");
}

}  // namespace
}  // namespace hopmark::test
