#include <random>

#include "stats/median.hpp"
#include "support.hpp"

namespace hopmark {
namespace {

TEST(Medians, AreTheMiddle) {
  EXPECT_EQ(median({5, 1, 3}), 3);
  EXPECT_EQ(median({5, 1, 3, 100}), 4);
}

TEST(Medians, AStallIsLeftOutAndAnInterruptionIsNot) {
  EXPECT_EQ(mean_without_stalls({1, 1, 1, 3}), 1.5);
  EXPECT_EQ(mean_without_stalls({1, 1, 1, 40}), 1);
  EXPECT_EQ(mean_without_stalls({1, 40}), 1);
}

TEST(Medians, OneLaunchHasNoInterval) { EXPECT_FALSE(median_interval({1})); }

TEST(Medians, IntervalsCoverTheMedianOfSeveralStates) {
  std::mt19937_64 random(1);
  std::discrete_distribution<std::size_t> state({15, 70, 15});
  std::lognormal_distribution<double> noise(0, 0.05);
  const std::array<double, 3> levels{0.7, 1, 4};
  for (const std::size_t launches : {2U, 3U, 5U, 6U, 10U, 40U}) {
    int covered = 0;
    for (int trial = 0; trial < 1000; ++trial) {
      std::vector<double> times(launches);
      for (double& time : times) time = levels.at(state(random)) * noise(random);
      const Interval interval = median_interval(times).value();
      covered += static_cast<int>(interval.low <= 1 && 1 <= interval.high);
    }
    EXPECT_GE(covered, launches < 6 ? 900 : 940) << launches;
  }
}

}  // namespace
}  // namespace hopmark
