// From the visits of launches that took turns to a verdict.

#include "results/change.hpp"

#include <random>

#include "commands/compare/comparison.hpp"
#include "commands/compare/prediction.hpp"
#include "results/method.hpp"
#include "support.hpp"
#include "synthetic.hpp"

namespace hopmark {
namespace {

// The factor by which a side is slower in one pass.
using Effect = std::function<double(std::size_t side, int pass)>;

// From one pass to the next, the machine changes by up to a factor of four.
Results turns(const Effect& effect, unsigned seed = 1) {
  std::mt19937_64 random(seed);
  std::normal_distribution<double> noise(0, 0.01);
  Results results;
  results.add(record::Run{});
  for (const std::size_t side : {0U, 1U})
    results.add(record::Setup{side, side, std::to_string(side), "mpi", "", {}, {}});
  results.add(record::Planned{0, "p2p.pingpong", {{"size", 8}}});
  results.show_in_section(0, "");
  for (std::size_t round = 0; round < 20; ++round) {
    for (const std::size_t side : {0U, 1U}) {
      record::Launch launch;
      launch.id = 2 * round + side;
      launch.setup = side;
      launch.group = launch.round = round;
      results.add(launch);
    }
    for (int pass = 0; pass < 8; ++pass) {
      const auto machine = static_cast<double>(1 + random() % 4);
      for (const std::size_t side : {0U, 1U}) {
        record::Visit visit;
        visit.launch = 2 * round + side;
        visit.times_s = {1e-6 * machine * effect(side, pass) * std::exp(noise(random))};
        results.add(visit);
      }
    }
  }
  results.add(record::End{});
  return results;
}

Change change_in(const Results& results, double threshold) {
  return compare(results, against_first(results), {threshold}).front().changes.at(0);
}

TEST(TakingTurns, CancelsTheMachineAndItsIntervalsHoldTheTruth) {
  int covered = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    const Change change =
        change_in(turns([](auto side, auto) { return side == 1 ? 1.03 : 1; }, seed), 0.01);
    EXPECT_EQ(change.verdict, Verdict::slower);
    const Interval interval = change.interval.value();
    EXPECT_LT(interval.high / interval.low, 1.015);
    covered += interval.low < 1.03 && 1.03 < interval.high ? 1 : 0;
  }
  EXPECT_GE(covered, 90);
}

TEST(TakingTurns, StallsThatHitOneSideAgainAndAgainCount) {
  const Change change =
      change_in(turns([](auto side, auto pass) { return side == 1 && pass == 3 ? 9 : 1; }), 0.05);
  EXPECT_EQ(change.verdict, Verdict::slower);
  EXPECT_NEAR(change.ratio.value(), 2, 0.4);
}

TEST(TakingTurns, AnApplicationIsNotTheSameWhereMostOfItsTimeIsAssumedToBe) {
  const auto verdict_if_covered = [](double share) {
    Results results = turns([](auto, auto) { return 1; });
    results.add(record::Like{"p.jsonl", 1});
    results.add(record::Weight{"p2p.pingpong", {{"size", 8}}, share, 1e6});
    const ComparisonSet set = compare_variants(results, {0.05});
    return predict(set, set.comparisons.at(0)).value().verdict;
  };
  EXPECT_EQ(verdict_if_covered(0.9), Verdict::same);
  EXPECT_EQ(verdict_if_covered(0.2), Verdict::unclear);
}

TEST(Methods, TheThirdMovesOnlyCollectivesAcrossNodes) {
  const Case bcast{"coll.bcast", {{"size", 8}}};
  EXPECT_TRUE(methods_differ(method_name(2), method_name(3), bcast, true));
  EXPECT_FALSE(methods_differ(method_name(2), method_name(3), bcast, false));
  EXPECT_FALSE(methods_differ(method_name(3), method_name(2), pingpong_of(8), true));
  EXPECT_TRUE(methods_differ(method_name(1), method_name(3), pingpong_of(8), false));
}

}  // namespace
}  // namespace hopmark
