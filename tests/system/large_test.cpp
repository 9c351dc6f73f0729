// Messages whose sizes overflow 32-bit counts.

#include "base/machine.hpp"
#include "base/units.hpp"
#include "expectations.hpp"

namespace hopmark::test {
namespace {

class LargeMessages : public LibraryTest {
 protected:
  static Outcome measure_at(std::int64_t size, const std::string& options = "") {
    return measure("p2p.pingpong p2p.bandwidth rma.latency --sizes " + std::to_string(size) +
                   options);
  }
};
FOR_EACH_LIBRARY(LargeMessages, "mpi");

TEST_P(LargeMessages, LongAboveTwoGibibytesHaveTheirRate) {
  if (memory_per_process(2) < 5 * gibi) GTEST_SKIP() << "needs 10 GiB of free memory";
  constexpr std::int64_t size = 2 * gibi + 8;
  const Outcome run = measure_at(size);
  expect_all_ok(run, 3);
  for (const Json& result : run.results()) {
    EXPECT_NEAR(result["bytes_per_s"].get<double>() * result["time_s"].get<double>(), size, 1e4);
  }
  EXPECT_EQ(run.results()[1]["axes"]["depth"], 1);
}

// The first wrong byte is named, so all before it arrived.
TEST_P(LargeMessages, LongAboveFourGibibytesAreCheckedToTheLastByte) {
  if (memory_per_process(2) < 9 * gibi) GTEST_SKIP() << "needs 18 GiB of free memory";
  constexpr std::int64_t size = 4 * gibi + 8;
  const std::string last = std::to_string(size - 1);
  expect_all_wrong(measure_at(size, with_fault("FAULT=corrupt FAULT_BYTES=" + std::to_string(size) +
                                               " FAULT_OFFSET=" + last)),
                   "offset " + last + ":");
}

}  // namespace
}  // namespace hopmark::test
