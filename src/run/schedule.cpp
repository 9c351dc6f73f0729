#include "run/schedule.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/summary.hpp"

namespace hopmark {
namespace {

constexpr double default_budget_s = 30;
constexpr double precise_enough = 0.05;
// Fewer launches can agree by chance, and from six on the interval assumes nothing.
constexpr std::size_t launches_to_judge = 10;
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

std::string Schedule::reason_to_stop(const Results& results, std::size_t rounds, double elapsed_s,
                                     double round_s) const {
  if (tally(results).ok == 0) return "no case is left to measure";
  if (rounds == options_.launches) return "the launches asked for are done";
  if (options_.measure.verify_every) return options_.launches ? "" : "the budget is spent";
  if (!options_.launches && rounds >= launches_to_judge && is_precise(results)) {
    return "all intervals are within 5%";
  }
  const bool may_stop = options_.measure.budget_s || rounds >= launches_despite_budget;
  return may_stop && elapsed_s + round_s > budget_s_ ? "the budget is spent" : "";
}

double Schedule::share_done(std::size_t rounds, double elapsed_s) const {
  const auto wanted = static_cast<double>(options_.launches.value_or(SIZE_MAX));
  return std::max(static_cast<double>(rounds) / wanted, elapsed_s / budget_s_);
}

}  // namespace hopmark
