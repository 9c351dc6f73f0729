#include "commands/compare/comparison.hpp"

#include <algorithm>

#include "results/method.hpp"
#include "results/summary.hpp"

namespace hopmark {
namespace {

std::string why_no_time(const Measurements& side, const std::string& name) {
  if (side.failure)
    return name + " side: " + to_string(side.failure->status) + ": " + side.failure->detail;
  if (!status_of(side)) return "the " + name + " side lacks the case";
  return side.soak ? "the " + name + " side was checked, not timed"
                   : "the " + name + " figure is below the printed precision";
}

void allow_for_methods(const Variant& old_side, const Variant& new_side, const Case& which,
                       double threshold, Change& change) {
  if (!change.interval) return;
  const double factor = factor_between_methods(
      old_side, new_side, which, change.old_s.value() * std::min(1.0, change.ratio.value()));
  change.interval = {change.interval->low / factor, change.interval->high * factor};
  change.verdict = verdict_of(*change.ratio, *change.interval, threshold);
  if (change.verdict == Verdict::unclear && change.detail.empty())
    change.detail = "the sides were timed by different methods, which could explain the ratio";
}

Change change_in(const Results& results, const Sides& sides, std::size_t id,
                 const Standard& standard) {
  const Measurements& before = results.variants[sides.old_variant].cases[id];
  const Measurements& after = results.variants[sides.new_variant].cases[id];
  Change change;
  if (has_time(before) && has_time(after)) {
    change = change_between(results, before, after, standard);
  } else if (standard.is_interleaved && !results.is_complete() &&
             !(status_of(before) && status_of(after)) && !has_failed(after)) {
    change.detail = "the run ended before both sides had measured the case";
  } else {
    // Another value of a varied axis may forbid the case in which the baseline has failed.
    const bool is_due_to_old =
        has_time(after) || (standard.is_interleaved && has_failed(before) && !status_of(after));
    const bool has_vanished = !is_due_to_old && status_of(before) &&
                              status_of(before) != Status::unsupported &&
                              status_of(after) != Status::ok;
    change.verdict = has_failed(after) || has_vanished ? Verdict::missing : Verdict::unclear;
    change.detail = is_due_to_old ? why_no_time(before, "old") : why_no_time(after, "new");
    if (has_time(before)) change.old_s = summarize(before).time_s;
  }
  return change;
}

}  // namespace

std::size_t Comparison::count(Verdict verdict) const {
  return static_cast<std::size_t>(
      std::count_if(changes.begin(), changes.end(),
                    [&](const Change& change) { return change.verdict == verdict; }));
}

std::vector<Comparison> compare(const Results& results, const std::vector<Sides>& sides,
                                const CompareOptions& options) {
  const double risk = table_risk / static_cast<double>(std::max<std::size_t>(
                                       1, sides.size() * results.cases.size()));
  const bool crosses_hosts = spans_hosts(results);
  std::vector<Comparison> comparisons;
  for (const Sides& pair : sides) {
    const Standard standard{
        options.threshold,
        risk,
        options.is_interleaved,
        first_look_of(results),
        options.is_plain,
        states_to_match(results, pair.old_variant, pair.new_variant, options.is_interleaved)};
    Comparison comparison{pair, {}, standard.states && standard.states->all().size() > 1};
    comparison.changes.reserve(results.cases.size());
    const Variant& old_side = results.variants[pair.old_variant];
    const Variant& new_side = results.variants[pair.new_variant];
    for (std::size_t id = 0; const Case& which : results.cases) {
      Change& change = comparison.changes.emplace_back(change_in(results, pair, id++, standard));
      if (!methods_differ(old_side.method, new_side.method, which, crosses_hosts)) continue;
      comparison.differs_in_method = true;
      allow_for_methods(old_side, new_side, which, options.threshold, change);
    }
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
