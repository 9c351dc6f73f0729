#include "commands/compare/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "results/floor.hpp"
#include "results/method.hpp"
#include "results/provenance.hpp"
#include "results/summary.hpp"
#include "stats/difference.hpp"

namespace hopmark {
namespace {

constexpr double table_risk = 0.05;

using Launches = std::vector<LaunchTime>;

std::vector<double> log_times(const Launches& launches) {
  std::vector<double> logs;
  logs.reserve(launches.size());
  for (const LaunchTime& launch : launches) logs.push_back(std::log(launch.time_s));
  return logs;
}

std::string why_no_time(const Measurements& side, const std::string& name) {
  if (side.failure)
    return name + " side: " + to_string(side.failure->status) + ": " + side.failure->detail;
  if (!status_of(side)) return "the " + name + " side lacks the case";
  return side.soak ? "the " + name + " side was checked, not timed"
                   : "the " + name + " figure is below the printed precision";
}

// Compares one case at a time.
class CaseComparer {
 public:
  CaseComparer(const Results& results, const Sides& sides, const CompareOptions& options,
               const Clusters* states, double risk)
      : results_(results),
        old_(results.variants[sides.old_variant]),
        new_(results.variants[sides.new_variant]),
        options_(options),
        states_(states),
        risk_(risk) {}

  [[nodiscard]] Change judge(std::size_t id) const {
    const Measurements& before = old_.cases[id];
    const Measurements& after = new_.cases[id];
    Change change;
    if (has_time(before) && has_time(after)) {
      change = measure(before, after);
      if (old_.method != new_.method) allow_for_methods(results_.cases[id], change);
      allow_for_disturbance(before, after, change);
    } else if (options_.is_interleaved && !results_.is_complete() &&
               !(status_of(before) && status_of(after)) && !has_failed(after)) {
      change.detail = "the run ended before both sides had measured the case";
    } else {
      const bool has_vanished = status_of(before) && status_of(before) != Status::unsupported &&
                                status_of(after) != Status::ok;
      change.verdict = has_failed(after) || has_vanished ? Verdict::missing : Verdict::unclear;
      change.detail = has_time(after) ? why_no_time(before, "old") : why_no_time(after, "new");
      if (has_time(before)) change.old_s = summarize(before).time_s;
    }
    return change;
  }

 private:
  void allow_for_methods(const Case& which, Change& change) const {
    if (!change.interval) return;
    const double factor =
        factor_between_methods(which, *change.old_s * std::min(1.0, *change.ratio),
                               old_.is_from_other_tool || new_.is_from_other_tool);
    change.interval = {change.interval->low / factor, change.interval->high * factor};
    change.verdict = verdict_of(*change.ratio, *change.interval, options_.threshold);
    if (change.verdict == Verdict::unclear)
      change.detail = "the sides were timed by different methods, which could explain the ratio";
  }

  // It raises a side's time, and never lowers it.
  void allow_for_disturbance(const Measurements& before, const Measurements& after,
                             Change& change) const {
    if (!change.interval || !(is_disturbed(before) || is_disturbed(after))) return;
    change.interval = {change.interval->low / disturbance_factor(after),
                       change.interval->high * disturbance_factor(before)};
    change.verdict = verdict_of(*change.ratio, *change.interval, options_.threshold);
    if (change.verdict != Verdict::unclear) return;
    change.detail = std::string(disturbed_detail) + (!is_disturbed(after)   ? " on the old side"
                                                     : is_disturbed(before) ? " on both sides"
                                                                            : " on the new side");
  }

  [[nodiscard]] Change measure(const Measurements& before, const Measurements& after) const {
    Launches old_launches = launch_times(before);
    Launches new_launches = launch_times(after);
    // Printed figures may be equal, or a last digit apart, by rounding alone.
    double allowance = before.rounding + after.rounding;
    Difference difference{};
    if (options_.is_interleaved && keep_pairs(old_launches, new_launches)) {
      const double share = results_.run->may_stop_early ? share_of_risk(old_launches.size()) : 1;
      keep_pairs_in_one_state(old_launches, new_launches);
      difference =
          paired_difference(log_times(old_launches), log_times(new_launches), risk_ * share);
    } else {
      if (has_states() && has_lines(old_launches) && has_lines(new_launches)) {
        keep_common_state(old_launches, new_launches);
        // No library takes part in a line's time, so the machine may have changed by as much.
        allowance +=
            std::abs(std::log(typical_line_s(old_launches) / typical_line_s(new_launches)));
      }
      difference = unpaired_difference(log_times(old_launches), log_times(new_launches), risk_);
    }

    Change change;
    change.old_s = std::exp(difference.base);
    change.ratio = std::exp(difference.change);
    change.launches = std::min(old_launches.size(), new_launches.size());
    if (options_.is_plain) {
      change.verdict =
          verdict_of(*change.ratio, {*change.ratio, *change.ratio}, options_.threshold);
      return change;
    }
    if (!difference.half_width && before.is_exact && after.is_exact) difference.half_width = 0;
    if (!difference.half_width) {
      change.detail = "one side has a single launch, which is too few for a verdict";
      return change;
    }
    constexpr double widest = 30;
    const double factor = std::exp(std::min(*difference.half_width + allowance, widest));
    change.interval = Interval{*change.ratio / factor, *change.ratio * factor};
    change.verdict = verdict_of(*change.ratio, *change.interval, options_.threshold);
    return change;
  }

  // Keeps the launches of the rounds that both sides have, if there are any.
  bool keep_pairs(Launches& a, Launches& b) const {
    const auto earlier = [this](const LaunchTime& x, const LaunchTime& y) {
      return results_.launches[x.launch].round < results_.launches[y.launch].round;
    };
    Launches paired_a;
    Launches paired_b;
    std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(paired_a),
                          earlier);
    std::set_intersection(b.begin(), b.end(), a.begin(), a.end(), std::back_inserter(paired_b),
                          earlier);
    if (paired_a.empty() || paired_a.size() != paired_b.size()) return false;
    a = std::move(paired_a);
    b = std::move(paired_b);
    return true;
  }

  [[nodiscard]] bool has_states() const { return states_ != nullptr && !states_->all().empty(); }
  static bool has_lines(const Launches& launches) {
    return std::ranges::all_of(launches,
                               [](const LaunchTime& each) { return each.line_s.has_value(); });
  }

  [[nodiscard]] std::size_t state_of(const LaunchTime& launch) const {
    return has_states() && launch.line_s ? states_->index_of(*launch.line_s) : 0;
  }

  // Where most pairs differ in state, the variant moves the ranks, and that is its effect.
  void keep_pairs_in_one_state(Launches& a, Launches& b) const {
    Launches matched_a;
    Launches matched_b;
    for (std::size_t i = 0; i < a.size(); ++i) {
      if (state_of(a[i]) != state_of(b[i])) continue;
      matched_a.push_back(a[i]);
      matched_b.push_back(b[i]);
    }
    if (matched_a.size() < 2 || 3 * matched_a.size() < a.size()) return;
    a = std::move(matched_a);
    b = std::move(matched_b);
  }

  // Keeps the state that both sides had most, if there is one.
  void keep_common_state(Launches& a, Launches& b) const {
    std::vector<std::array<std::size_t, 2>> counts(states_->all().size());
    for (const LaunchTime& launch : a) ++counts[state_of(launch)][0];
    for (const LaunchTime& launch : b) ++counts[state_of(launch)][1];
    const auto shared = [](const auto& count) { return std::min(count[0], count[1]); };
    const auto best =
        std::max_element(counts.begin(), counts.end(),
                         [&](const auto& x, const auto& y) { return shared(x) < shared(y); });
    constexpr std::size_t enough = 3;
    if (shared(*best) < std::min({enough, a.size(), b.size()})) return;

    const auto is_elsewhere = [&](const LaunchTime& launch) {
      return &counts[state_of(launch)] != &*best;
    };
    std::erase_if(a, is_elsewhere);
    std::erase_if(b, is_elsewhere);
  }

  static double typical_line_s(const Launches& launches) {
    std::vector<double> lines;
    for (const LaunchTime& launch : launches) {
      if (launch.line_s) lines.push_back(*launch.line_s);
    }
    return median(lines);
  }

  const Results& results_;
  const Variant& old_;
  const Variant& new_;
  const CompareOptions& options_;
  const Clusters* states_;  // null where the sides may place their ranks differently
  double risk_;
};

// A state may be matched away only where the sides give the machine no reason to place their
// ranks differently.
bool are_placed_alike(const Results& results, const Sides& sides) {
  const Provenance a = provenance_of(results, sides.old_variant);
  const Provenance b = provenance_of(results, sides.new_variant);
  const bool may_differ_in_launcher = a.versions != b.versions && results.run->vary != "launcher";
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

std::size_t Comparison::count(Verdict verdict) const {
  return static_cast<std::size_t>(
      std::count_if(changes.begin(), changes.end(),
                    [&](const Change& change) { return change.verdict == verdict; }));
}

std::vector<Comparison> compare(const Results& results, const std::vector<Sides>& sides,
                                const CompareOptions& options) {
  const Floor floor(results);
  const double risk = table_risk / static_cast<double>(std::max<std::size_t>(
                                       1, sides.size() * results.cases.size()));
  std::vector<Comparison> comparisons;
  for (const Sides& pair : sides) {
    const bool are_alike = are_placed_alike(results, pair);
    Comparison comparison{pair, {}, are_alike && floor.states().all().size() > 1};
    const CaseComparer judge(results, pair, options, are_alike ? &floor.states() : nullptr, risk);
    comparison.changes.reserve(results.cases.size());
    for (std::size_t id = 0; id < results.cases.size(); ++id)
      comparison.changes.push_back(judge.judge(id));
    comparisons.push_back(std::move(comparison));
  }
  return comparisons;
}

std::vector<Sides> against_first(const Results& results) {
  std::vector<Sides> sides;
  for (std::size_t variant = 1; variant < results.variants.size(); ++variant)
    sides.push_back({0, variant});
  return sides;
}

bool is_suspect(const Change& change, double threshold) {
  return change.verdict == Verdict::unclear && change.ratio > 1 + threshold;
}

bool is_blocked(const Comparison& comparison, const CompareOptions& options) {
  const std::size_t unclear = comparison.count(Verdict::unclear);
  const bool has_suspect = std::ranges::any_of(comparison.changes, [&](const Change& change) {
    return is_suspect(change, options.threshold);
  });
  return unclear > 0 &&
         blocks(options.unclear, has_suspect || unclear == comparison.changes.size());
}

ExitStatus exit_status(const std::vector<Comparison>& comparisons, const CompareOptions& options) {
  bool has_ratio = false;
  bool is_cleared = true;
  for (const Comparison& comparison : comparisons) {
    if (comparison.count(Verdict::slower) + comparison.count(Verdict::missing) > 0)
      return exit_finding;
    for (const Change& change : comparison.changes) has_ratio = has_ratio || change.ratio;
    is_cleared = is_cleared && !is_blocked(comparison, options);
  }
  if (!has_ratio) return exit_cannot_measure;
  return is_cleared ? exit_ok : exit_unclear;
}

}  // namespace hopmark
