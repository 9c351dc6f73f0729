// What is unclear, and what that does to a gate.

#include <sstream>

#include "commands/check/view.hpp"
#include "commands/compare/view.hpp"
#include "support.hpp"
#include "synthetic.hpp"

namespace hopmark {
namespace {

struct Side {
  double time_s;
  bool is_disturbed = false;
  std::size_t launches = 10;

  // Its second case is always the same.
  [[nodiscard]] Results results() const {
    Results made = synthetic_results({{pingpong_of(8), time_s}, {pingpong_of(1 << 20), 1e-2}},
                                     0.001, launches);
    made.variants[0].cases[0].disturbed_visits = is_disturbed ? launches : 0;
    return made;
  }
};

ComparisonSet compared(const Side& before, const Side& after, const CompareOptions& options = {}) {
  return compare_files(before.results(), after.results(), {"old", "new"}, options);
}

std::pair<Verdict, int> gate(const Side& before, const Side& after,
                             const CompareOptions& options = {}) {
  const ComparisonSet set = compared(before, after, options);
  return {set.comparisons[0].changes[0].verdict, exit_status(set.comparisons, set.options)};
}

using testing::Pair;

TEST(Gates, ADisturbanceCountsOnlyInItsDirectionAndAsFarAsItGoes) {
  EXPECT_THAT(gate({1e-6}, {3e-6, true}), Pair(Verdict::unclear, 3));
  EXPECT_THAT(gate({1e-6}, {404e-6, true}), Pair(Verdict::slower, 1));
  EXPECT_THAT(gate({1e-6, true}, {404e-6, true}), Pair(Verdict::slower, 1));
  EXPECT_THAT(gate({1e-6, true}, {1.5e-6}), Pair(Verdict::slower, 1));
  EXPECT_THAT(gate({1e-6}, {0.5e-6, true}), Pair(Verdict::faster, 0));
  EXPECT_THAT(gate({1e-6, true}, {0.5e-6}), Pair(Verdict::unclear, 0));
}

TEST(Gates, TheUserSaysWhatUnclearMeans) {
  EXPECT_EQ(gate({1e-6}, {3e-6, true}, {.unclear = Unclear::pass}).second, 0);
  EXPECT_EQ(gate({1e-6, true}, {0.5e-6}, {.unclear = Unclear::fail}).second, 3);
  EXPECT_EQ(gate({1e-6}, {1e-6}, {.unclear = Unclear::fail}).second, 0);
  EXPECT_EQ(gate({1e-6}, {3e-6}, {.unclear = Unclear::pass}).second, 1);
}

TEST(Gates, SingleRunsPassOnlyWithATolerance) {
  const Side once{1e-6, false, 1};
  EXPECT_THAT(gate(once, once), Pair(Verdict::unclear, 3));
  const ComparisonSet set = compared(once, {37e-6, false, 1});
  EXPECT_EQ(exit_status(set.comparisons, set.options), 3);
  EXPECT_THAT(conclusion(set, set.comparisons[0]),
              testing::StartsWith("new looks 37.0 times slower than old in p2p.pingpong size=8B"));
  std::ostringstream junit;
  print_comparison(Terminal(junit, false), Format::junit, set);
  EXPECT_THAT(junit.str(), HasSubstr("failures=\"1\""));

  const CompareOptions tolerant{.threshold = 0.2, .is_plain = true};
  EXPECT_THAT(gate(once, {1.19e-6, false, 1}, tolerant), Pair(Verdict::same, 0));
  EXPECT_THAT(gate(once, {1.21e-6, false, 1}, tolerant), Pair(Verdict::slower, 1));
}

std::string limit_outcome(const Results& results, const std::string& limit,
                          CheckOptions options = {}) {
  options.limits = {parse_limit(limit)};
  const CheckOutcome outcome = check(results, options);
  constexpr std::array names{"pass", "fail", "unclear"};
  return names.at(static_cast<std::size_t>(outcome.requirements.at(0).outcome)) +
         std::string(outcome.is_blocked() ? ", blocks" : "");
}

TEST(Gates, ADisturbedTimeStillMeetsOrBreaksALimit) {
  const Results busy = Side{66e-6, true}.results();
  EXPECT_EQ(limit_outcome(busy, "p2p.pingpong size=8 time<1us"), "fail");
  EXPECT_EQ(limit_outcome(busy, "p2p.pingpong size=8 time<30us"), "unclear, blocks");
  EXPECT_EQ(limit_outcome(busy, "p2p.pingpong size=8 time<70us"), "pass");
  EXPECT_EQ(limit_outcome(busy, "p2p.pingpong size=8 rate>0.1MB/s"), "pass");
  EXPECT_EQ(limit_outcome(busy, "p2p.pingpong size=8 rate>0.2MB/s"), "unclear, blocks");
}

TEST(Gates, AnUnclearLimitBlocksIfItsFigureBreaksItOrIsMissing) {
  Results results = synthetic_results({{pingpong_of(8), 1e-6}, {pingpong_of(16), 1e-6}}, 0.1);
  const std::string met = "p2p.pingpong size=8 time<1.05us";
  EXPECT_EQ(limit_outcome(results, met), "unclear");
  EXPECT_EQ(limit_outcome(results, met, {.unclear = Unclear::fail}), "unclear, blocks");
  const std::string broken = "p2p.pingpong size=8 time<0.95us";
  EXPECT_EQ(limit_outcome(results, broken), "unclear, blocks");
  EXPECT_EQ(limit_outcome(results, broken, {.unclear = Unclear::pass}), "unclear");

  std::ostringstream table;
  print_check(Terminal(table, false), Format::table, results,
              check(results, {.limits = {parse_limit(met)}}));
  EXPECT_THAT(table.str(), AllOf(testing::StartsWith("A limit is unclear in 1 case."),
                                 Not(HasSubstr("are met"))));

  results.variants[0].cases[0] = {};
  EXPECT_EQ(limit_outcome(results, met), "unclear, blocks");
  results.add(record::Failure{0, 0, Status::unsupported, ""});
  EXPECT_EQ(limit_outcome(results, met), "unclear, blocks");
}

TEST(Gates, AToleranceWidensALimitOnASingleRun) {
  const Results once = synthetic_results({{pingpong_of(1000), 1e-6}}, 0, 1);
  const CheckOptions tolerant{.threshold = 0.1, .is_plain = true};
  EXPECT_EQ(limit_outcome(once, "p2p.pingpong time<0.91us", tolerant), "pass");
  EXPECT_EQ(limit_outcome(once, "p2p.pingpong time<0.9us", tolerant), "fail");
  EXPECT_EQ(limit_outcome(once, "p2p.pingpong rate>1.11GB/s", tolerant), "pass");
  EXPECT_EQ(limit_outcome(once, "p2p.pingpong rate>1.12GB/s", tolerant), "fail");
  const Results sum =
      synthetic_results({{{"coll.allreduce", {{"size", 1000}, {"ranks", 4}}}, 1e-6}}, 0, 1);
  EXPECT_EQ(limit_outcome(sum, "coll.allreduce bus>1.6GB/s", tolerant), "pass");
  EXPECT_EQ(limit_outcome(sum, "coll.allreduce bus>1.7GB/s", tolerant), "fail");
}

}  // namespace
}  // namespace hopmark
