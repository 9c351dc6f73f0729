// The verdicts' error rates, on a simulated machine with several states and with drift.

#include "commands/compare/comparison.hpp"

#include <random>
#include <sstream>

#include "commands/check/check.hpp"
#include "commands/compare/view.hpp"
#include "commands/run/schedules.hpp"
#include "store/merge.hpp"
#include "support.hpp"
#include "synthetic.hpp"

namespace hopmark {
namespace {

constexpr std::size_t simulated_cases = 8;

class Experiment {
 public:
  // `stickiness` is the chance that a launch keeps the state of the one before.
  Experiment(std::uint64_t seed, double stickiness) : random_(seed), keeps_state_(stickiness) {
    record::Run run;
    run.vary = "env.SIDE";
    results.add(run);
    for (const std::size_t side : {0U, 1U})
      results.add(record::Setup{side, side, std::to_string(side), "mpi", "", {}, {}});
    for (std::size_t id = 0; id < simulated_cases; ++id) {
      results.add(record::Planned{id, "p2p.pingpong", {{"size", std::int64_t{1} << id}}});
      results.show_in_section(id, "");
    }
  }

  // Only the first case of the second side is slower.
  void launch(std::size_t side, std::size_t round, const Schedule* schedule = nullptr) {
    if (!keeps_state_(random_)) state_ = new_state_(random_);
    level_ = 0.95 * level_ + 0.01 * normal_(random_);
    const std::size_t state = side == 1 ? forced_state.value_or(state_) : state_;
    record::Launch started;
    started.id = results.launches.size();
    started.setup = side;
    started.round = round;
    results.add(started);
    for (std::size_t id = 0; id < simulated_cases; ++id) {
      if (schedule != nullptr && schedule->attention(side, id) == Attention::none) continue;
      record::Visit visit;
      visit.launch = started.id;
      visit.case_id = id;
      const double machine = side == 1 ? machine_slowdown : 1;
      visit.line_s =
          machine * std::array{3e-8, 7e-8, 25e-8}.at(state) * std::exp(0.04 * normal_(random_));
      visit.times_s = {machine * std::array{1e-7, 1.5e-7, 6e-7}.at(state) *
                       std::exp(level_ + 0.05 * normal_(random_)) *
                       (side == 1 && id == 0 ? slowdown : 1)};
      results.add(visit);
    }
  }

  // As `run --vary` goes, with a budget of so many rounds.
  Comparison interleave(std::size_t most_rounds) {
    const RunOptions options;
    results.run->may_stop_early = true;
    VerdictSchedule schedule(options, 0.05);
    for (std::size_t round = 0; round < most_rounds;) {
      const std::size_t first = random_() % 2;
      launch(first, round, &schedule);
      launch(1 - first, round, &schedule);
      if (!schedule.review(results, ++round, 0, 0).empty()) break;
    }
    results.add(record::End{});
    return compare(results, against_first(results), {}).front();
  }

  Comparison one_after_the_other(std::size_t launches) {
    for (std::size_t round = 0; round < 2 * launches; ++round) launch(round / launches, round);
    return compare(results, against_first(results), {.is_interleaved = false}).front();
  }

  Results results;
  double slowdown = 1;
  double machine_slowdown = 1;              // of cache lines and all cases, on the second side
  std::optional<std::size_t> forced_state;  // of the second side

 private:
  std::mt19937_64 random_;
  std::normal_distribution<double> normal_;
  std::bernoulli_distribution keeps_state_;
  std::discrete_distribution<std::size_t> new_state_{7, 75, 18};
  std::size_t state_ = 1;
  double level_ = 0;
};

bool has_alarm(const Comparison& comparison) {
  return comparison.count(Verdict::slower) + comparison.count(Verdict::faster) > 0;
}

TEST(Verdicts, FewTablesOfOneBuildRaiseAnAlarmThoughTheRunPeeks) {
  int alarms = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    alarms += static_cast<int>(has_alarm(Experiment(seed, seed % 2 == 0 ? 0 : 0.9).interleave(50)));
  }
  EXPECT_LE(alarms, 5);
}

TEST(Verdicts, ASlowdownOfATenthInOneCaseIsFound) {
  int found = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Experiment simulation(seed, seed % 2 == 0 ? 0 : 0.9);
    simulation.slowdown = 1.1;
    found += static_cast<int>(simulation.interleave(80).changes[0].verdict == Verdict::slower);
  }
  EXPECT_GE(found, 36);
}

TEST(Verdicts, ARunSpendsItsLaunchesOnUnclearCasesAndEndsWhenAllAreClear) {
  Experiment simulation(1, 0.9);
  simulation.slowdown = 2;
  const Comparison comparison = simulation.interleave(1000);
  EXPECT_NEAR(comparison.changes[0].ratio.value(), 2, 0.2);
  EXPECT_EQ(comparison.count(Verdict::same), simulated_cases - 1);
  const auto& cases = simulation.results.variants[0].cases;
  EXPECT_LT(cases[0].visits.size(), cases[1].visits.size());
  EXPECT_LT(simulation.results.launches.size(), 1000);
}

TEST(Verdicts, SeparateRunsAllowForDriftAndStillFindALargeChange) {
  int alarms = 0;
  int found = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    alarms += static_cast<int>(
        has_alarm(Experiment(seed, 0.9).one_after_the_other(seed % 2 == 0 ? 10 : 40)));
    Experiment slowed(seed, 0);
    slowed.slowdown = 1.4;
    found += static_cast<int>(slowed.one_after_the_other(20).changes[0].verdict == Verdict::slower);
  }
  EXPECT_LE(alarms, 10);
  EXPECT_GE(found, 90);
}

TEST(Verdicts, AMachineThatGotSlowerBetweenTwoFilesIsNoSlowdown) {
  Experiment simulation(1, 1);
  simulation.machine_slowdown = 1.15;
  simulation.slowdown = 1.4;
  const Comparison comparison = simulation.one_after_the_other(200);
  EXPECT_EQ(comparison.changes[0].verdict, Verdict::slower);
  EXPECT_EQ(comparison.count(Verdict::slower), 1);
}

TEST(Verdicts, AStateThatTheVariantCausesIsItsEffect) {
  Experiment simulation(1, 0);
  simulation.forced_state = 2;
  simulation.results.setups[1].launcher = {"mpirun", "--map-by", "socket"};
  const Comparison comparison = simulation.interleave(50);
  EXPECT_FALSE(comparison.matches_states);
  EXPECT_EQ(comparison.count(Verdict::slower), simulated_cases);
}

TEST(Verdicts, AStateThatOneFileHappenedToHaveIsNoSlowdown) {
  Experiment simulation(1, 1);
  simulation.forced_state = 2;
  EXPECT_EQ(simulation.one_after_the_other(10).count(Verdict::unclear), simulated_cases);
}

TEST(Verdicts, FailedAndVanishedCasesAreFindingsButMendedOnesAreNot) {
  Experiment simulation(1, 1);
  simulation.interleave(3);
  Results& results = simulation.results;
  const auto judged = [&] { return compare(results, against_first(results), {}); };
  results.add(record::Failure{0, 0, Status::wrong, "mended since"});
  for (Variant& variant : results.variants) variant.cases[1].fail({0, 1, Status::unsupported, ""});
  EXPECT_EQ(exit_status(judged(), {.unclear = Unclear::pass}), exit_ok);

  results.add(record::Failure{1, 2, Status::hang, "stuck"});
  results.add(record::Failure{1, 3, Status::unsupported, ""});
  results.variants[1].cases[4] = {};
  EXPECT_EQ(judged().front().count(Verdict::missing), 3);
  EXPECT_EQ(exit_status(judged(), {.unclear = Unclear::pass}), exit_finding);
}

Change change_between(Results before, Results after) {
  Merger merger(std::move(before));
  merger.add_variants(std::move(after));
  return compare(merger.take(), {{0, 1}}, {.is_interleaved = false}).front().changes.at(0);
}

TEST(Verdicts, AChangeThatTheMethodCouldExplainGetsNone) {
  const auto verdict = [](const Case& which, double ratio) {
    Results after = synthetic_results({{which, ratio * 1e-5}});
    after.variants[0].method = "another";
    return change_between(synthetic_results({{which, 1e-5}}), after).verdict;
  };
  for (const double ratio : {1 / 1.38, 1.0, 1.38})
    EXPECT_EQ(verdict(pingpong_of(8), ratio), Verdict::unclear);
  EXPECT_EQ(verdict(pingpong_of(8), 2), Verdict::slower);
  EXPECT_EQ(verdict({"coll.gather", {{"size", 8}}}, 0.5), Verdict::unclear);
  EXPECT_EQ(verdict({"coll.gather", {{"size", 8}}}, 4), Verdict::slower);
}

TEST(Verdicts, ABaselineStillComparesAfterItsBenchmarkGainsAnAxis) {
  const Case stored{"coll.allreduce", {{"size", 8}, {"mode", "blocking"}, {"ranks", 2}}};
  const Case now = Plan({{"coll.allreduce", {{"size", "8"}}}}, 2).at(0);
  ASSERT_GT(now.axes.size(), stored.axes.size());
  EXPECT_EQ(
      change_between(synthetic_results({{stored, 1e-6}}), synthetic_results({{now, 2e-6}})).verdict,
      Verdict::slower);
  EXPECT_TRUE(parse_limit("coll.allreduce datatype=int time<1us").matches(stored));
}

TEST(Verdicts, ADisturbedCaseGetsNoneAndBreaksNoLimit) {
  Results disturbed = synthetic_results({{pingpong_of(8), 3e-6}});
  disturbed.variants[0].cases[0].disturbed_visits = 6;
  const Change change = change_between(synthetic_results({{pingpong_of(8), 1e-6}}), disturbed);
  EXPECT_EQ(change.verdict, Verdict::unclear);
  EXPECT_THAT(change.detail, HasSubstr("other processes"));
  const CheckOutcome outcome = check(disturbed, {.limits = {parse_limit("p2p.pingpong time<2us")}});
  EXPECT_TRUE(outcome.findings.empty());
  EXPECT_THAT(outcome.unclear(), ElementsAre(HasSubstr("other processes")));
}

TEST(Verdicts, AComparisonThatSettlesNothingSaysSoFirst) {
  Experiment simulation(1, 1);
  simulation.machine_slowdown = 0.5;
  simulation.interleave(1);
  std::ostringstream out;
  print_comparison(Terminal(out, false), Format::table,
                   compare_variants(simulation.results, {0.05}));
  EXPECT_THAT(out.str(), testing::StartsWith("Inconclusive"));
}

TEST(Verdicts, TheTableLeadsWithTheConclusionAndWhatDiffers) {
  Experiment simulation(1, 1);
  simulation.slowdown = 2;
  simulation.results.setups[1].environment["UCX_TLS"] = "tcp";
  simulation.interleave(10);
  std::ostringstream out;
  print_comparison(Terminal(out, false), Format::table,
                   compare_variants(simulation.results, {0.05}));
  EXPECT_THAT(out.str(), testing::StartsWith("SIDE=1 is slower than SIDE=0 in 1 of 8 cases."));
  EXPECT_THAT(out.str().substr(0, out.str().find("\n\n")), HasSubstr("UCX_TLS: unset -> tcp"));
}

}  // namespace
}  // namespace hopmark
