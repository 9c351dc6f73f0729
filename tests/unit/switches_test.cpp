#include "commands/switches/switches.hpp"

#include <random>

#include "jobs/bisection.hpp"
#include "output/text_plot.hpp"
#include "support.hpp"
#include "synthetic.hpp"

namespace hopmark {
namespace {

TEST(Bisection, FindsAnyOnset) {
  EXPECT_TRUE(rc::check([] {
    const auto onset = *rc::gen::inRange<std::int64_t>(0, 1 << 22);
    RC_ASSERT(find_onsets(0, 1 << 22, [&](std::int64_t size) { return size >= onset; }) ==
              Sizes{onset});
  }));
}

TEST(Bisection, FindsAStepUpOrDownThroughNoiseDriftAndStalls) {
  std::mt19937_64 random(1);
  std::normal_distribution<double> normal;
  int exact = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const auto step = std::llround(std::exp2(std::uniform_real_distribution(1.0, 22.0)(random)));
    double level = 0;
    const Sizes found = find_steps(0, 1 << 22, 0.1, [&](std::int64_t size) {
      level += 0.005 * normal(random);
      const double factor = trial % 2 == 0 ? 1.25 : 0.8;
      return (3e-7 + static_cast<double>(size) / 1e10) * (size >= step ? factor : 1) *
             std::exp(level + 0.03 * normal(random)) * (random() % 50 == 0 ? 5 : 1);
    });
    if (found == Sizes{step}) ++exact;
  }
  EXPECT_GE(exact, 95);
}

Results two_regimes(double scatter) {
  std::vector<std::pair<Case, double>> times;
  for (const std::int64_t size : {0, 64, 511, 512, 999, 1000, 4000, 100'000, 1'000'000}) {
    const auto bytes = static_cast<double>(size);
    times.emplace_back(pingpong_of(size), size < 1000 ? 1e-6 + bytes / 1e9 : 3e-6 + bytes / 1e10);
  }
  Results results = synthetic_results(times, scatter);
  results.add(record::Search{0.1, std::nullopt});
  return results;
}

TEST(SwitchAnalysis, FitsEachRegime) {
  const Switches found = find_switches(two_regimes(0.01));
  ASSERT_EQ(found.switches.size(), 1);
  EXPECT_EQ(found.switches[0].size, 1000);
  EXPECT_EQ(found.unconfirmed, 1);
  ASSERT_EQ(found.segments.size(), 2);
  EXPECT_EQ(found.segments[0].to, 999);
  EXPECT_NEAR(found.segments[0].latency_s, 1e-6, 1e-9);
  EXPECT_NEAR(found.segments[1].bytes_per_s.value(), 1e10, 1e7);
  // Where size / (3 µs + size / 10 GB/s) is half of its value at 1 MB.
  EXPECT_NEAR(static_cast<double>(found.peak.value().half_size.value()), 28302, 30);
}

TEST(SwitchAnalysis, ConfirmsNeitherANoisyStepNorAWaitThatOneLaunchLacks) {
  Results results = two_regimes(0.3);
  for (const auto& [size, waits] : {std::pair{999, false}, {1000, true}})
    results.add(record::Probe{0, size, waits});
  EXPECT_EQ(find_switches(results).switches.at(0).kind(), "rendezvous");
  results.add(record::Probe{1, 1000, false});
  EXPECT_TRUE(find_switches(results).switches.empty());
}

TEST(TextPlot, BarsAreToScaleAndMarksAreInOrder) {
  EXPECT_THAT((TextPlot{"rate", false, {{1}, {NAN}, {2.5}, {4}}}.lines(4)),
              ElementsAre("rate", "█   ", "    ", "██▌ ", "████"));
  EXPECT_THAT((TextPlot{"t", false, {{1, 4}, {2, 2}}}.lines(5)),
              ElementsAre("t    ", " 1  2", "  *  "));
}

}  // namespace
}  // namespace hopmark
