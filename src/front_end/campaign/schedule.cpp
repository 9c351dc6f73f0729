#include "campaign/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/units.hpp"
#include "results/summary.hpp"

namespace hopmark {
namespace {

constexpr double default_budget_s = 30;
constexpr std::size_t launches_despite_budget = 3;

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
  if (!options_.launches && trusts_one_simulation() &&
      std::ranges::all_of(results.launches,
                          [](const record::Launch& launch) { return launch.exact == true; })) {
    return "the simulation would give the same times again";
  }
  if (!options_.launches && rounds >= launches_for_verdicts) {
    if (std::string reason = reconsider(results, rounds, elapsed_s); !reason.empty()) return reason;
  }
  const bool may_stop = options_.measure.budget_s || rounds >= launches_despite_budget;
  return may_stop && elapsed_s + round_s > budget_s_ ? "the budget is spent" : "";
}

double Schedule::cutoff_s() const {
  return options_.measure.verify_every ? HUGE_VAL : options_.measure.budget_s.value_or(HUGE_VAL);
}

std::string Schedule::budget_warning(double round_s) const {
  constexpr std::size_t least_for_verdicts = 6;
  const std::size_t wanted = options_.launches.value_or(launches_for_verdicts);
  const std::size_t least = std::min(wanted, options_.varied() ? least_for_verdicts : 2);
  if (options_.measure.verify_every || round_s * static_cast<double>(least) <= budget_s_) return "";
  return fmt::format(
      "this plan does not fit {:g} s: one launch of every case takes about {:g} s. For {}, give "
      "--budget {:.0f} or choose fewer cases",
      budget_s_, round_to_digits(round_s, 2), counted(wanted, "launch", "launches"),
      std::ceil(round_to_digits(round_s * static_cast<double>(wanted), 2)));
}

Schedule::Position Schedule::position(std::size_t rounds, double elapsed_s) const {
  const auto wanted = static_cast<double>(options_.launches.value_or(SIZE_MAX));
  return {std::max(static_cast<double>(rounds) / wanted, elapsed_s / budget_s_),
          fmt::format("{:.0f} s, launch {}", elapsed_s, rounds + 1)};
}

}  // namespace hopmark
