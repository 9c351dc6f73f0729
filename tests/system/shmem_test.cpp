// OpenSHMEM's benchmarks, and their checks.

#include "expectations.hpp"

namespace hopmark::test {
namespace {

class Shmem : public LibraryTest {
 protected:
  static Outcome strike(const std::string& arguments, const std::string& fault) {
    return measure(arguments + with_fault("FAULT_BYTES=64 FAULT_RANK=0 " + fault, "shmem"));
  }
};
FOR_EACH_LIBRARY(Shmem, "shmem");

TEST_P(Shmem, PutsWithBothCompletionsOnTwoToFourPes) {
  for (const int pes : {2, 3, 4}) {
    const Outcome run =
        measure("shmem.put --sizes 0,1,3000 --set completion=all --oversubscribe -n " +
                std::to_string(pes));
    expect_all_ok(run, 6);
    const Json result = run.results().back();
    EXPECT_LT(number(result["slowest_pe"]), pes);
    EXPECT_GE(number(result["slowest_s"]), number(result["time_s"]));
    EXPECT_THAT(run.err, Not(HasSubstr("after the last measurement")));
  }
}

TEST_P(Shmem, TheHeapGrowsForALargeMessage) { expect_all_ok(measure("shmem.put --sizes 160M"), 1); }

const std::string every_shmem_copy =
    "shmem.put shmem.get shmem.bandwidth shmem.pingpong --set completion=all --set op=all --set "
    "depth=3";

TEST_P(Shmem, AllRunOnTwoToFourPes) {
  for (const std::size_t pes : {2U, 3U, 4U}) {
    expect_all_ok(measure("'shmem.*' --sizes 1,3000 --set op=all --set pairs=all --set peer=all "
                          "--oversubscribe -n " +
                          std::to_string(pes)),
                  2 + 2 + 4 * (pes / 2) + (2 + 4) * (pes - 1) + 1);
  }
}

TEST_P(Shmem, ABadCopyIsWrong) {
  const std::string copies = every_shmem_copy + " --sizes 8,64";
  expect_struck(strike(copies, "FAULT=corrupt FAULT_OFFSET=7"), "wrong", "offset 7");
  expect_struck(strike(copies, "FAULT=drop FAULT_AFTER=3"), "wrong", "offset 0");
  expect_struck(
      strike("shmem.put shmem.get shmem.pingpong --sizes 8,64", "FAULT=corrupt FAULT_OFFSET=64"),
      "wrong", "outside the payload");
}

TEST_P(Shmem, OneBadAtomicAmongManyIsWrong) {
  const std::string once = " FAULT_BYTES=8 FAULT_ONLY=100";
  for (const std::string fault : {"FAULT=corrupt", "FAULT=drop"}) {
    expect_all_wrong(measure("shmem.atomic --set op=all" +
                             with_fault(fault + " FAULT_BYTES=8 FAULT_EVERY=100", "shmem")),
                     "expected the sum");
  }
  expect_all_wrong(measure("shmem.atomic" + with_fault("FAULT=lose-result" + once, "shmem")),
                   "rank 0.*found 0");
}

TEST_P(Shmem, AnAtomicThatLosesItsHighBitsIsWrong) {
  expect_all_wrong(
      measure("shmem.atomic --set op=all" + with_fault("FAULT=narrow FAULT_BYTES=8", "shmem")),
      "expected the sum");
}

TEST_P(Shmem, ABarrierThatHoldsNobodyIsWrong) {
  expect_all_wrong(strike("shmem.barrier", "FAULT=no-barrier"), "left the barrier before rank");
}

TEST_P(Shmem, AHangOrACrashCostsOneCase) {
  expect_struck(strike("shmem.put --sizes 8,64 --timeout 1", "FAULT=hang"), "hang", "no progress");
  expect_struck(strike("shmem.put --sizes 8,64", "FAULT=crash"), "crash", "on fire");
}

}  // namespace
}  // namespace hopmark::test
