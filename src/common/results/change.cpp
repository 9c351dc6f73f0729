#include "results/change.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "results/floor.hpp"
#include "results/pairs.hpp"
#include "results/provenance.hpp"
#include "stats/difference.hpp"

namespace hopmark {
namespace {

using Launches = std::vector<LaunchTime>;

std::size_t state_of(const LaunchTime& launch, const Standard& standard) {
  return standard.states && launch.line_s ? standard.states->index_of(*launch.line_s) : 0;
}

// Between two launches, the machine may move the ranks. Where it does in most pairs, the variant
// moves them, and that is its effect.
void keep_pairs_in_one_state(std::vector<Pair>& pairs, const Standard& standard) {
  const auto has_moved = [&](const Pair& pair) {
    return !pair.took_turns && state_of(pair.before, standard) != state_of(pair.after, standard);
  };
  const auto left = std::ssize(pairs) - std::ranges::count_if(pairs, has_moved);
  if (left >= 2 && 3 * left >= std::ssize(pairs)) std::erase_if(pairs, has_moved);
}

// Keeps the state that both sides had most, if there is one.
void keep_common_state(Launches& a, Launches& b, const Standard& standard) {
  std::vector<std::array<std::size_t, 2>> counts(standard.states.value().all().size());
  for (const LaunchTime& launch : a) ++counts[state_of(launch, standard)][0];
  for (const LaunchTime& launch : b) ++counts[state_of(launch, standard)][1];
  const auto shared = [](const auto& count) { return std::min(count[0], count[1]); };
  const auto best = std::ranges::max_element(counts, {}, shared);
  constexpr std::size_t enough = 3;
  if (shared(*best) < std::min({enough, a.size(), b.size()})) return;

  const auto is_elsewhere = [&](const LaunchTime& launch) {
    return &counts[state_of(launch, standard)] != &*best;
  };
  std::erase_if(a, is_elsewhere);
  std::erase_if(b, is_elsewhere);
}

std::vector<double> logs_of(const auto& items, const auto& figure) {
  std::vector<double> logs;
  logs.reserve(items.size());
  for (const auto& item : items) logs.push_back(std::log(std::invoke(figure, item)));
  return logs;
}

struct Estimate {
  Difference difference;
  std::size_t launches;
};

Estimate from_pairs(std::vector<Pair> pairs, const Standard& standard) {
  const double risk =
      standard.risk * (standard.first_look ? share_of_risk(pairs.size(), *standard.first_look) : 1);
  keep_pairs_in_one_state(pairs, standard);
  const std::vector<double> base =
      logs_of(pairs, [](const Pair& pair) { return pair.before.time_s; });
  const Difference overall = paired_difference(base, logs_of(pairs, &Pair::overall_ratio), risk);
  const Difference typical = paired_difference(base, logs_of(pairs, &Pair::typical_ratio), risk);
  // The typical visits leave out the machine's stalls, but also a library's. Those hit one side
  // again and again, and so part the two figures.
  constexpr double most_by_chance = 0.05;
  const bool has_stalls = std::abs(overall.change - typical.change) >
                          std::min(most_by_chance, overall.half_width.value_or(HUGE_VAL));
  return {has_stalls ? overall : typical, pairs.size()};
}

Estimate from_separate_launches(Launches before, Launches after, const Standard& standard) {
  const auto has_line = [](const LaunchTime& each) { return each.line_s.has_value(); };
  double by_machine = 0;
  if (standard.states && std::ranges::all_of(before, has_line) &&
      std::ranges::all_of(after, has_line)) {
    keep_common_state(before, after, standard);
    // No library takes part in a line's time, so the machine may have changed by as much.
    const auto line_s = [](const LaunchTime& each) { return each.line_s.value(); };
    by_machine = std::abs(median(logs_of(before, line_s)) - median(logs_of(after, line_s)));
  }
  Difference difference = unpaired_difference(logs_of(before, &LaunchTime::time_s),
                                              logs_of(after, &LaunchTime::time_s), standard.risk);
  if (difference.half_width) *difference.half_width += by_machine;
  return {difference, std::min(before.size(), after.size())};
}

// It raises a side's time, and never lowers it. Launches that take turns share it, but what it adds
// to both can hide a change.
void allow_for_disturbance(const Measurements& before, const Measurements& after, bool is_shared,
                           double threshold, Change& change) {
  if (!is_disturbed(before) && !is_disturbed(after)) return;
  if (is_shared) {
    if (change.verdict == Verdict::same) change.verdict = Verdict::unclear;
  } else {
    change.interval = {change.interval.value().low / disturbance_factor(after),
                       change.interval->high * disturbance_factor(before)};
    change.verdict = verdict_of(change.ratio.value(), *change.interval, threshold);
  }
  if (change.verdict != Verdict::unclear) return;
  change.detail = std::string(disturbed_detail) + (!is_disturbed(after)   ? " on the old side"
                                                   : is_disturbed(before) ? " on both sides"
                                                                          : " on the new side");
}

bool are_placed_alike(const Results& results, std::size_t old_variant, std::size_t new_variant) {
  const Provenance a = provenance_of(results, old_variant);
  const Provenance b = provenance_of(results, new_variant);
  const bool may_differ_in_launcher =
      a.versions != b.versions && results.run.value().vary != "launcher";
  return a.cpus_by_rank == b.cpus_by_rank && a.hosts_by_rank == b.hosts_by_rank &&
         a.cpu_models == b.cpu_models && (a.launchers == b.launchers || may_differ_in_launcher);
}

}  // namespace

Verdict verdict_of(double ratio, const Interval& interval, double threshold) {
  if (interval.low > 1 && ratio > 1 + threshold) return Verdict::slower;
  if (interval.high < 1 && ratio < 1 - threshold) return Verdict::faster;
  const bool is_within = interval.low >= 1 - threshold && interval.high <= 1 + threshold;
  return is_within ? Verdict::same : Verdict::unclear;
}

std::string to_string(Verdict verdict) {
  constexpr std::array names{"slower", "faster", "same", "unclear", "missing"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::optional<std::size_t> first_look_of(const Results& results) {
  if (!results.run.value().may_stop_early) return std::nullopt;
  return results.tuning && results.tuning->header.variants ? launches_for_proofs
                                                           : launches_for_verdicts;
}

std::optional<Clusters> states_to_match(const Results& results, std::size_t old_variant,
                                        std::size_t new_variant, bool is_interleaved) {
  if (is_interleaved && have_taken_turns(results)) return std::nullopt;
  Clusters states = Floor(results).states();
  if (states.all().empty() || !are_placed_alike(results, old_variant, new_variant))
    return std::nullopt;
  return states;
}

Change change_between(const Results& results, const Measurements& before, const Measurements& after,
                      const Standard& standard) {
  const std::vector<Pair> pairs =
      standard.is_interleaved ? pairs_of(results, before, after) : std::vector<Pair>();
  auto [difference, launches] =
      pairs.empty() ? from_separate_launches(launch_times(before), launch_times(after), standard)
                    : from_pairs(pairs, standard);
  Change change;
  change.old_s = std::exp(difference.base);
  change.ratio = std::exp(difference.change);
  change.launches = launches;
  change.is_look = standard.first_look && is_look(pairs.size(), *standard.first_look);
  if (standard.is_plain) {
    change.verdict = verdict_of(*change.ratio, {*change.ratio, *change.ratio}, standard.threshold);
    return change;
  }
  if (!difference.half_width && before.is_exact && after.is_exact) difference.half_width = 0;
  if (!difference.half_width) {
    change.detail = "one side has a single launch, which is too few for a verdict";
    return change;
  }
  constexpr double widest = 30;
  // Printed figures may be equal, or a last digit apart, by rounding alone.
  const double factor =
      std::exp(std::min(*difference.half_width + before.rounding + after.rounding, widest));
  change.interval = Interval{*change.ratio / factor, *change.ratio * factor};
  change.verdict = verdict_of(*change.ratio, *change.interval, standard.threshold);
  const bool is_shared = !pairs.empty() && std::ranges::all_of(pairs, [&](const Pair& pair) {
    return results.launches[pair.after.launch].group.has_value();
  });
  allow_for_disturbance(before, after, is_shared, standard.threshold, change);
  return change;
}

}  // namespace hopmark
