#include "run/schedule.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/summary.hpp"
#include "stats/difference.hpp"

namespace hopmark {
namespace {

constexpr double default_budget_s = 30;
constexpr double precise_enough = 0.05;
// Fewer launches can agree by chance, and from six on the interval assumes nothing.
constexpr std::size_t launches_to_judge = 10;
// A machine can be steady for a few seconds in a state that is not its usual one.
constexpr double seconds_to_judge = 10;
constexpr std::size_t launches_despite_budget = 3;

bool is_precise(const Results& results) {
  return std::all_of(results.variants.begin(), results.variants.end(), [](const Variant& variant) {
    return std::all_of(variant.cases.begin(), variant.cases.end(), [](const Measurements& each) {
      return summarize(each).uncertainty().value_or(0) <= precise_enough;
    });
  });
}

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
  if (!options_.launches && options_.vary) {
    if (is_look(rounds)) settle_clear_cases(results);
    if (settled_.size() == results.cases.size()) return "all verdicts are clear";
  } else if (!options_.launches && rounds >= launches_to_judge && elapsed_s >= seconds_to_judge &&
             is_precise(results)) {
    return "all intervals are within 5%";
  }
  const bool may_stop = options_.measure.budget_s || rounds >= launches_despite_budget;
  return may_stop && elapsed_s + round_s > budget_s_ ? "the budget is spent" : "";
}

// A case that has no ratio will never get one.
void Schedule::settle_clear_cases(const Results& results) {
  const auto comparisons =
      compare(results, against_first(results), {.threshold = options_.threshold});
  for (std::size_t id = 0; id < results.cases.size(); ++id) {
    const auto is_clear = [&](const Comparison& comparison) {
      const Change& change = comparison.changes[id];
      return !change.ratio || change.verdict != Verdict::unclear;
    };
    if (std::all_of(comparisons.begin(), comparisons.end(), is_clear)) settled_.insert(id);
  }
}

double Schedule::share_done(std::size_t rounds, double elapsed_s) const {
  const auto wanted = static_cast<double>(options_.launches.value_or(SIZE_MAX));
  return std::max(static_cast<double>(rounds) / wanted, elapsed_s / budget_s_);
}

}  // namespace hopmark
