// The collectives, and their checks.

#include "expectations.hpp"

namespace hopmark::test {
namespace {

class Collectives : public MpiTest {};
FOR_EACH_LIBRARY(Collectives, "mpi");

const std::string all_with_data = "'coll.[ags]*' coll.bcast 'coll.reduce*' --set mode=all";

TEST_P(Collectives, LongTakeEveryModeOnTwoToFourRanks) {
  expect_all_ok(measure("'coll.*' --set mode=all --sizes 4,20,72K"),
                std::size_t{3} * (1 + 13 * 3) + 3);
  expect_all_ok(measure("'coll.*' --sizes 20 -n 4 --set ranks=3,4 --oversubscribe"),
                std::size_t{2} * 15);
}

TEST_P(Collectives, EachMakesItsOwnCall) {
  // A note holds only so many lines.
  const std::string calls = calls_of("'coll.a*' --sizes 8 --set mode=nonblocking") +
                            calls_of("'coll.[b-g]*' --sizes 8 --set mode=nonblocking") +
                            calls_of("'coll.[r-z]*' --sizes 8 --set mode=nonblocking");
  for (const std::string name :
       {"barrier", "bcast", "reduce", "allreduce", "gather", "scatter", "allgather", "alltoall",
        "reduce_scatter", "scan", "gatherv", "scatterv", "allgatherv", "alltoallv"}) {
    EXPECT_THAT(calls, HasSubstr("I" + name + ";"));
  }
  EXPECT_THAT(calls_of("coll.allreduce --sizes 8"),
              AllOf(HasSubstr("Allreduce;"), Not(HasSubstr("Iall"))));
}

TEST_P(Collectives, LongSumsAreExactInEveryDatatype) {
  const std::string sums = "'coll.*reduce*' coll.scan --set datatype=all --sizes 8,64";
  expect_all_ok(measure(sums + ",72K -n 3 --oversubscribe"), std::size_t{4} * 4 * 3);
  expect_struck(strike(sums, "FAULT=corrupt FAULT_OFFSET=8"), "wrong", "offset 8");
  expect_struck(strike(sums, "FAULT=drop"), "wrong", "offset 0");
}

TEST_P(Collectives, ASumInANarrowerTypeIsWrong) {
  expect_struck(strike("coll.allreduce --set datatype=all --sizes 8,64", "FAULT=narrow"), "wrong",
                "expected the sum");
}

// The mean over the ranks would be half of that, and rank 0's time next to nothing.
TEST_P(Collectives, ACallTakesAsLongAsItsSlowestRank) {
  const Outcome run =
      measure("coll.reduce coll.bcast --sizes 8" + with_fault("FAULT=linger FAULT_RANK=1"));
  for (const Json& result : run.results()) EXPECT_GT(result["time_s"], 199e-6) << result;
}

// A rank that took the other's clock for its own would wait 0.37 s for it.
TEST_P(Collectives, StartTogetherThoughTheRanksClocksDiffer) {
  const Outcome run = measure("coll.allreduce --sizes 8" + with_fault("FAULT=other-clock"));
  expect_all_ok(run, 1);
  EXPECT_LT(number(run.results()[0]["time_s"]), 1e-3);
}

TEST_P(Collectives, ABadResultIsWrong) {
  expect_struck(strike(all_with_data + " --sizes 8,64", "FAULT=corrupt FAULT_OFFSET=4"), "wrong",
                "offset 4");
  expect_struck(strike(all_with_data + " --sizes 8,64", "FAULT=drop"), "wrong", "offset 0");
}

TEST_P(Collectives, OneBadByteOnOneRankFailsThatVeryCase) {
  const std::string three = " --sizes 8,64 -n 3 --oversubscribe";
  expect_struck(strike("coll.reduce_scatter coll.bcast" + three, "FAULT=corrupt FAULT_RANK=2"),
                "wrong", "rank 2, offset 0");
  expect_struck(strike("coll.alltoall" + three, "FAULT=corrupt FAULT_RANK=1 FAULT_OFFSET=191"),
                "wrong", "rank 1, offset 191");
}

TEST_P(Collectives, ABarrierThatHoldsNobodyIsWrong) {
  expect_all_wrong(strike("coll.barrier --set mode=all", "FAULT=no-barrier"),
                   "left the barrier before rank");
}

const std::string all_in_place = "'coll.[ags]*' 'coll.reduce*' --set place=in_place";

// Sums and all-to-alls would go wrong from the second call on if their input were not put back.
TEST_P(Collectives, WorkInPlaceAndWithSkewedCounts) {
  expect_all_ok(measure(all_in_place + " --set counts=all --sizes 4,72K"), std::size_t{2} * 16);
  expect_all_ok(
      measure("'coll.*v' --set place=all --set counts=skewed --sizes 1,1000 -n 3 --oversubscribe"),
      16);
}

TEST_P(Collectives, ABadResultInPlaceOrOfSkewedBlocksIsWrong) {
  for (const std::string fault : {"FAULT=corrupt FAULT_OFFSET=4", "FAULT=drop"}) {
    expect_struck(strike(all_in_place + " --sizes 8,64", fault), "wrong", "offset");
    expect_struck(strike("'coll.*gatherv' coll.alltoallv --set counts=skewed --sizes 8,64", fault),
                  "wrong", "offset");
  }
}

TEST_P(Collectives, LongOneBadGroupFailsTheCase) {
  const Outcome run =
      strike("coll.reduce coll.bcast --sizes 64 --set groups=1,2,3 -n 4 --oversubscribe",
             "FAULT=drop FAULT_RANK=2");
  const Json results = run.results();
  EXPECT_EQ(results[1]["status"], "ok") << "rank 2 is the root of its group";
  expect_failed(results[2], "unsupported", "each group needs 2 ranks");
  EXPECT_EQ(results[3]["status"], "ok") << "rank 2 receives nothing";
  expect_failed(results[4], "wrong", "rank 2");
}

TEST_P(Collectives, OverlapIsCheckedAndFindsWhatHides) {
  const std::string all = "coll.overlap --set call=all --sizes 8,64";
  expect_struck(strike(all, "FAULT=corrupt"), "wrong", "offset 0");
  expect_struck(strike(all, "FAULT=drop"), "wrong", "offset 0");
  EXPECT_GT(overlap_of("coll.overlap", "FAULT=background"), 0.8);
  EXPECT_LT(overlap_of("coll.overlap", "FAULT=delay FAULT_CALL=collectives"), 0.3);
}

TEST_P(Collectives, StartUpIsTheTimeOfInitAndIsChecked) {
  const Outcome run = strike("mpi.startup", "FAULT=slow-start");
  expect_all_ok(run, 1);
  EXPECT_GT(run.results()[0]["time_s"], 0.7);
  for (const char* fault : {"FAULT=corrupt", "FAULT=drop"})
    expect_all_wrong(strike("mpi.startup", fault), "offset 0");
}

}  // namespace
}  // namespace hopmark::test
