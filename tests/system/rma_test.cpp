// rma.latency and rma.bandwidth, and their checks.

#include "expectations.hpp"

namespace hopmark::test {
namespace {

class OneSided : public MpiTest {};
FOR_EACH_LIBRARY(OneSided, "mpi");

const std::string everywhere = " --set sync=all --set window=all";
const std::string every_copy =
    "rma.latency --set op=put,get,accumulate,get_accumulate" + everywhere;
const std::string every_burst =
    "rma.bandwidth --set op=all --set direction=all --set depth=3" + everywhere;
const std::string every_atomic =
    "rma.latency --set op=fetch_and_op,compare_and_swap --set sync=all --set window=create,dynamic";

TEST_P(OneSided, EveryCombinationStaysInItsEpochsAndStartsFromGarbage) {
  const std::string traced = with_fault("FAULT=trace");
  for (const auto& [arguments, cases] : std::map<std::string, std::size_t>{
           {every_copy + " --sizes 4,20K", 2 * 4 * 18},
           {every_burst + " --sizes 1,20K", 2 * 4 * 18},
           {every_atomic, 2 * 12},
           {"rma.latency --set op=fetch_and_op,compare_and_swap", 2}}) {
    const Outcome run = measure(arguments + traced);
    expect_all_ok(run, cases);
    EXPECT_THAT(run.err, Not(HasSubstr("BROKEN")));
  }
}

TEST_P(OneSided, EachValueMakesItsOwnCalls) {
  const std::map<std::string, std::string> expected{
      {"op=get_accumulate", "Get_accumulate"},
      {"op=fetch_and_op", "Fetch_and_op"},
      {"op=compare_and_swap --set window=create", "Compare_and_swap"},
      {"sync=flush_local", "Win_flush_local"},
      {"sync=lock", "Win_lock shared"},
      {"sync=pscw", "Win_start"},
      {"sync=fence", "Win_fence"},
      {"window=create", "Win_create"},
      {"window=dynamic", "Win_attach"}};
  const std::string usual = calls_of("rma.latency --sizes 8");
  EXPECT_THAT(usual, AllOf(HasSubstr("Put;"), HasSubstr("Win_flush;"), HasSubstr("Win_allocate;")));
  for (const auto& [setting, call] : expected) {
    EXPECT_THAT(calls_of("rma.latency --sizes 8 --set " + setting), HasSubstr(call + ";"));
    EXPECT_THAT(usual, Not(HasSubstr(call + ";")));
  }
}

TEST_P(OneSided, TheAxesBoundThePendingOperations) {
  const std::string burst = "rma.bandwidth --sizes 8 --set depth=5 --set pending=7 --set sync=all";
  calls_of(burst, "FAULT_MOST_PENDING=35");
  EXPECT_THAT(measure(burst + with_fault("FAULT=trace FAULT_MOST_PENDING=34")).err,
              HasSubstr("too many"));
}

TEST_P(OneSided, ABadOperationIsWrong) {
  for (const std::string fault : {"FAULT=corrupt", "FAULT=drop"}) {
    expect_struck(strike(every_copy + " --sizes 8,64", fault), "wrong", "offset [0-9]+: expected");
    expect_struck(strike(every_burst + " --sizes 8,64", fault), "wrong", "offset [0-9]+: expected");
    expect_all_wrong(measure(every_atomic + with_fault(fault + " FAULT_BYTES=8")),
                     "expected the sum");
  }
}

TEST_P(OneSided, AResultThatNeverComesBackIsWrong) {
  expect_all_wrong(measure("rma.latency --sizes 8 --set window=create --set "
                           "op=get_accumulate,fetch_and_op,compare_and_swap" +
                           with_fault("FAULT=lose-result FAULT_BYTES=8")),
                   "rank 0, offset 0: expected the sum");
}

// Ints that are cut to 16 bits still hold the small sums of the timed repetitions.
TEST_P(OneSided, AnAdditionInANarrowerTypeIsWrong) {
  expect_all_wrong(measure(every_atomic + with_fault("FAULT=narrow FAULT_BYTES=8")),
                   "expected the sum");
  expect_struck(
      strike("rma.many rma.latency --sizes 8,64 --set op=accumulate --set count=4", "FAULT=narrow"),
      "wrong", "expected the sum");
}

TEST_P(OneSided, EachPeerIsAddressedInTurn) {
  expect_all_ok(measure("rma.latency rma.bandwidth --sizes 64 --set sync=all --set depth=2 -n 3 "
                        "--set peer=all --oversubscribe"),
                24);
}

}  // namespace
}  // namespace hopmark::test
