#include <random>

#include "stats/clusters.hpp"
#include "stats/difference.hpp"
#include "stats/drift.hpp"
#include "stats/median.hpp"
#include "support.hpp"

namespace hopmark {
namespace {

TEST(Medians, AreTheMiddle) {
  EXPECT_EQ(median({5, 1, 3}), 3);
  EXPECT_EQ(median({5, 1, 3, 100}), 4);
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

TEST(Medians, IntervalsCoverUnderDriftWhichIndependentOnesMiss) {
  std::mt19937_64 random(2);
  std::normal_distribution<double> noise(0, 0.03);
  int covered = 0;
  int covered_if_independent = 0;
  for (int trial = 0; trial < 500; ++trial) {
    std::vector<double> times(120);
    double level = 3 * noise(random);
    for (double& time : times)
      time = std::exp((level = 0.95 * level + noise(random)) + noise(random));
    const auto covers = [](const Interval& interval) {
      return static_cast<int>(interval.low <= 1 && 1 <= interval.high);
    };
    covered += covers(drifting_median_interval(times).value());
    covered_if_independent += covers(median_interval(times).value());
  }
  EXPECT_GE(covered, 450);
  EXPECT_LT(covered_if_independent, 300);
}

TEST(Looks, ShareTheWholeRiskWithTheEndOfTheRun) {
  for (const std::size_t first : {6U, 10U}) {
    double spent = 0;
    for (std::size_t pairs = 1; pairs < 10'000; ++pairs) {
      const double share = share_of_risk(pairs, first);
      if (is_look(pairs, first)) {
        spent += share;
      } else {
        EXPECT_NEAR(spent + share, 1, 1e-9) << pairs;
      }
    }
    EXPECT_LT(spent, 1);
  }
}

Clusters clusters_around(const std::vector<double>& levels, const std::vector<double>& weights) {
  std::mt19937_64 random(3);
  std::discrete_distribution<std::size_t> state(weights.begin(), weights.end());
  std::lognormal_distribution<double> noise(0, 0.08);
  Clusters::Histogram histogram;
  for (int i = 0; i < 300; ++i) histogram.add(levels[state(random)] * noise(random));
  return Clusters(histogram);
}

TEST(States, AreFoundAtAnyScale) {
  for (const double scale : {1e-9, 7e-8}) {
    const Clusters found = clusters_around({10 * scale, 17 * scale, 90 * scale}, {10, 70, 20});
    ASSERT_EQ(found.all().size(), 3);
    EXPECT_NEAR(found.all()[1].centre / scale, 17, 0.5);
    EXPECT_NEAR(found.all()[1].share, 0.7, 0.07);
    EXPECT_EQ(found.index_of(60 * scale), 2);
  }
}

TEST(States, NoiseAndStraysMakeNone) {
  EXPECT_EQ(clusters_around({1, 9}, {99, 1}).all().size(), 1);
}

}  // namespace
}  // namespace hopmark
