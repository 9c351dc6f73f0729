#include "commands/compare/prediction.hpp"

#include <fmt/format.h>
#include "base/units.hpp"
#include "output/layout.hpp"
#include "results/weights.hpp"

namespace hopmark {

namespace {

// A slower poll makes a loop that only waits poll less, and any other loop slower. A profile does
// not tell them apart.
bool polls_too_much(const Results& results) {
  constexpr double most = 0.1;
  return share_polling(results) > most;
}

// Time that is assumed not to change draws any ratio towards 1.
bool is_mostly_assumed(const Prediction& prediction) {
  return prediction.share_left_out + prediction.share_waiting > 0.5;
}

}  // namespace

// Only the time of the transfers changes. The rest of a call's time in the profile was spent
// waiting for a late rank. The cases' intervals hold together, so their weighted ends bound the
// whole.
std::optional<Prediction> predict(const ComparisonSet& set, const Comparison& comparison) {
  Prediction found{1, Interval{1, 1}, Verdict::unclear, 1, 0};
  bool has_ratio = false;
  bool is_sound = true;
  for (const WeightedCase& each : weighted_cases(set.results)) {
    const Change& change = comparison.changes[each.id];
    is_sound = is_sound && change.verdict != Verdict::missing;
    if (!change.ratio) continue;
    has_ratio = true;
    is_sound = is_sound && change.detail.empty();
    const double total_s = set.results.like()->header.time_s;
    const double moving = std::min(each.time_s, each.repetitions * change.old_s.value()) / total_s;
    found.share_left_out -= each.time_s / total_s;
    found.share_waiting += each.time_s / total_s - moving;
    found.ratio += moving * (*change.ratio - 1);
    if (!change.interval) found.interval.reset();
    if (!found.interval) continue;
    found.interval->low += moving * (change.interval->low - 1);
    found.interval->high += moving * (change.interval->high - 1);
  }
  if (!has_ratio) return std::nullopt;
  found.share_left_out = std::max(found.share_left_out, 0.0);
  if (polls_too_much(set.results)) found.interval.reset();
  if (found.interval && is_sound)
    found.verdict = verdict_of(found.ratio, *found.interval, set.options.threshold);
  if (found.verdict == Verdict::same && is_mostly_assumed(found)) found.verdict = Verdict::unclear;
  return found;
}

Words prediction_in_words(const ComparisonSet& set, const Comparison& comparison) {
  const auto found = predict(set, comparison);
  if (!found) return {};
  if (polls_too_much(set.results)) {
    return {
        fmt::format("With {}, the change for the application of {} cannot be predicted.",
                    set.labels[comparison.sides.new_variant], set.results.like()->header.profile),
        fmt::format("It spent {:.0f}% of its time in MPI polling with MPI_Test or MPI_Iprobe, "
                    "whose cost can change "
                    "many times over. The transfers alone give a factor of {}. Profile it both "
                    "ways instead.",
                    100 * share_polling(set.results), format_figure(found->ratio))};
  }
  const std::string interval =
      found->interval ? fmt::format("95% interval {} to {}", format_figure(found->interval->low),
                                    format_figure(found->interval->high))
                      : "no interval";
  const std::string& variant = set.labels[comparison.sides.new_variant];
  const std::string& profile = set.results.like()->header.profile;
  const std::string figure =
      fmt::format("{} times as long in MPI as with {}", format_figure(found->ratio),
                  set.labels[comparison.sides.old_variant]);
  const std::string left_out = fmt::format(
      "{:.0f}% of its time in MPI is in calls that no case covers. Another {:.0f}% went into "
      "waiting for late ranks, which is not predicted.",
      100 * found->share_left_out, 100 * found->share_waiting);
  if (found->verdict == Verdict::unclear && is_mostly_assumed(*found)) {
    return {
        fmt::format("With {}, the change for the application of {} is unclear: the cases "
                    "account for only {:.0f}% of its time in MPI.",
                    variant, profile, 100 * (1 - found->share_left_out - found->share_waiting)),
        fmt::format("{} If neither changes, it spends {} ({}). Profile it both ways to be sure.",
                    left_out, figure, interval)};
  }
  return {fmt::format("With {}, the application of {} would spend {} ({}; {}).", variant, profile,
                      figure, interval, to_string(found->verdict)),
          left_out + " Both are assumed not to change."};
}

DataList prediction_list(const ComparisonSet& set) {
  return {"predictions", [&set](const auto& emit) {
            for (const Comparison& comparison : set.comparisons) {
              const auto found = predict(set, comparison);
              if (!found) continue;
              emit({{"variant",
                     or_null(set.results.variants[comparison.sides.new_variant].shown_name())},
                    {"ratio", figure_or_null(found->ratio)},
                    {"low", found->interval ? figure_or_null(found->interval->low) : Json()},
                    {"high", found->interval ? figure_or_null(found->interval->high) : Json()},
                    {"verdict", to_string(found->verdict)},
                    {"share_left_out", figure_or_null(found->share_left_out)},
                    {"share_waiting", figure_or_null(found->share_waiting)},
                    {"share_polling", figure_or_null(share_polling(set.results))}});
            }
          }};
}

void print_weights(const Terminal& terminal, const Results& results) {
  if (results.like() == nullptr || results.variants.empty()) return;
  const double total_s = results.like()->header.time_s;
  terminal.stream() << '\n';
  terminal.heading("What the cases stand for in " + results.like()->header.profile);
  for (const WeightedCase& each : weighted_cases(results)) {
    terminal.entry(fmt::format("{:5.1f}%", 100 * each.time_s / total_s),
                   short_name(results.cases[each.id]), 10);
  }
  terminal.paragraph(fmt::format(
      "{:.0f}% of its time in MPI is in calls that no case covers. All shares include waiting for "
      "late ranks, which is not predicted.",
      100 * share_left_out(results)));
}

}  // namespace hopmark
