#include "run/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/summary.hpp"
#include "core/units.hpp"
#include "stats/difference.hpp"

namespace hopmark {
namespace {

constexpr double default_budget_s = 30;
constexpr double precise_enough = 0.05;
// A machine can be steady for a few seconds in a state that is not its usual one.
constexpr double seconds_to_judge = 10;
constexpr std::size_t launches_despite_budget = 3;

// A case that is precise stays in some rounds, so that it describes the whole run.
constexpr std::size_t rounds_per_precise_launch = 4;

double budget_of(const RunOptions& options) {
  if (options.measure.budget_s) return *options.measure.budget_s;
  if (options.measure.verify_every) return default_soak_s;
  return options.launches ? HUGE_VAL : default_budget_s;
}

}  // namespace

Schedule::Schedule(const RunOptions& options) : options_(options), budget_s_(budget_of(options)) {}

std::string Schedule::review(const Results& results, std::size_t rounds, double elapsed_s,
                             double round_s) {
  if (tally(results).ok == 0) return "no case is left to measure";
  if (rounds == options_.launches) return "the launches asked for are done";
  if (options_.measure.verify_every) return options_.launches ? "" : "the budget is spent";
  if (!options_.launches && rounds >= launches_for_verdicts) {
    attention_.resize(results.cases.size());
    if (options_.vary) {
      if (review_verdicts(results, rounds)) return "all verdicts are clear";
    } else if (review_precision(results, rounds) && elapsed_s >= seconds_to_judge) {
      return "all intervals are within 5%";
    }
  }
  const bool may_stop = options_.measure.budget_s || rounds >= launches_despite_budget;
  return may_stop && elapsed_s + round_s > budget_s_ ? "the budget is spent" : "";
}

bool Schedule::review_precision(const Results& results, std::size_t rounds) {
  for (std::size_t id = 0; id < results.cases.size(); ++id) {
    const bool is_precise =
        summarize(results.variants.front().cases[id]).uncertainty().value_or(0) <= precise_enough;
    attention_[id] = is_precise ? Attention::none : Attention::usual;
  }
  const bool all_are_precise = std::ranges::count(attention_, Attention::usual) == 0;
  if (all_are_precise || rounds % rounds_per_precise_launch == 0) {
    std::ranges::fill(attention_, Attention::usual);
  }
  return all_are_precise;
}

// Attention goes to the cases that look changed. It is the same for all variants, so it favours
// none.
bool Schedule::review_verdicts(const Results& results, std::size_t rounds) {
  const auto comparisons =
      compare(results, against_first(results), {.threshold = options_.threshold});
  settled_.resize(results.cases.size());
  for (std::size_t id = 0; id < results.cases.size(); ++id) {
    bool is_clear = true;
    bool is_suspect = false;
    for (const Comparison& comparison : comparisons) {
      // A case that has no ratio will never get one.
      const Change& change = comparison.changes[id];
      if (!change.ratio) continue;
      const bool may_look = is_look(launch_times(results.variants.front().cases[id]).size());
      is_clear = is_clear && may_look && change.verdict != Verdict::unclear;
      is_suspect = is_suspect || std::abs(*change.ratio - 1) > options_.threshold;
    }
    if (is_clear) settled_[id] = true;
    const Attention if_open = is_suspect ? Attention::close : Attention::usual;
    attention_[id] = settled_[id] ? Attention::none : if_open;
  }
  if (rounds % 2 == 1 && std::ranges::count(attention_, Attention::close) > 0) {
    std::ranges::replace(attention_, Attention::usual, Attention::none);
  }
  return std::ranges::count(settled_, false) == 0;
}

std::string Schedule::budget_warning(double round_s) const {
  constexpr std::size_t least_for_verdicts = 6;
  const std::size_t wanted = options_.launches.value_or(launches_for_verdicts);
  const std::size_t least = std::min(wanted, options_.vary ? least_for_verdicts : 2);
  if (options_.measure.verify_every || round_s * static_cast<double>(least) <= budget_s_) return "";
  return fmt::format(
      "this plan does not fit {:g} s: one launch of every case takes about {:g} s. For {}, give "
      "--budget {:.0f} or choose fewer cases",
      budget_s_, round_to_digits(round_s, 2), counted(wanted, "launch", "launches"),
      std::ceil(round_to_digits(round_s * static_cast<double>(wanted), 2)));
}

double Schedule::share_done(std::size_t rounds, double elapsed_s) const {
  const auto wanted = static_cast<double>(options_.launches.value_or(SIZE_MAX));
  return std::max(static_cast<double>(rounds) / wanted, elapsed_s / budget_s_);
}

}  // namespace hopmark
