#include "commands/run/schedules.hpp"

#include <algorithm>
#include <cmath>

#include "commands/compare/comparison.hpp"
#include "results/excerpt.hpp"
#include "results/summary.hpp"

namespace hopmark {

std::string PrecisionSchedule::reconsider(const Results& results, std::size_t rounds,
                                          double elapsed_s) {
  constexpr double precise_enough = 0.05;
  // A machine can be steady for a few seconds in a state that is not its usual one.
  constexpr double seconds_to_judge = 10;
  // A case that is precise stays in some rounds, so that it describes the whole run.
  constexpr std::size_t rounds_per_precise_launch = 4;

  by_case.clear();
  for (const Measurements& measurements : results.variants.front().cases) {
    const bool is_precise = summarize(measurements).uncertainty().value_or(0) <= precise_enough;
    by_case.push_back(is_precise ? Attention::none : Attention::usual);
  }
  const bool all_are_precise = std::ranges::count(by_case, Attention::usual) == 0;
  if (all_are_precise || rounds % rounds_per_precise_launch == 0) by_case.clear();
  return all_are_precise && elapsed_s >= seconds_to_judge ? "all intervals are within 5%" : "";
}

std::vector<Attention> VerdictSchedule::attention_by_row(const Results& results) {
  const auto comparisons = compare(results, against_first(results), {.threshold = threshold_});
  // A case that is barely `same` says little, and a table of such cases less.
  const double sharp_for_table = std::max(0.02, 0.4 * threshold_);
  const auto is_wider = [](const Change& change, double width) {
    return change.interval && change.interval->high > (1 + width) * change.ratio.value() &&
           (change.verdict == Verdict::same || change.verdict == Verdict::unclear);
  };
  const bool is_table_blunt = std::ranges::any_of(comparisons, [&](const Comparison& each) {
    const auto is_blunt = [&](const Change& change) { return is_wider(change, sharp_for_table); };
    return 2 * std::ranges::count_if(each.changes, is_blunt) >= std::ssize(each.changes);
  });
  const double sharp = (is_table_blunt ? 1 : 1.5) * sharp_for_table;
  std::vector<Attention> by_row(results.cases.size());
  settled_.resize(results.cases.size());
  for (std::size_t id = 0; id < results.cases.size(); ++id) {
    bool is_clear = true;
    bool is_suspect = false;
    for (const Comparison& comparison : comparisons) {
      // A case that has no ratio will never get one.
      const Change& change = comparison.changes[id];
      if (!change.ratio) continue;
      is_clear = is_clear && change.is_look && change.verdict != Verdict::unclear &&
                 !is_wider(change, sharp);
      is_suspect = is_suspect || std::abs(*change.ratio - 1) > threshold_;
    }
    if (is_clear) settled_[id] = true;
    const Attention if_open = is_suspect ? Attention::close : Attention::usual;
    by_row[id] = settled_[id] ? Attention::none : if_open;
  }
  return by_row;
}

std::string VerdictSchedule::reconsider(const Results& results, std::size_t rounds,
                                        double /*elapsed_s*/) {
  if (varies_axis_) {
    const std::vector<Attention> by_row = attention_by_row(with_values_as_variants(results));
    by_case.assign(results.cases.size(), Attention::none);
    for (std::size_t row = 0; const RowOfCases& cases : rows_of_values(results)) {
      for (const std::optional<CaseId>& id : cases) {
        if (id) by_case[*id] = by_row[row];
      }
      ++row;
    }
  } else {
    by_case = attention_by_row(results);
  }
  if (rounds % 2 == 1 && std::ranges::count(by_case, Attention::close) > 0) {
    std::ranges::replace(by_case, Attention::usual, Attention::none);
  }
  return std::ranges::count(settled_, false) == 0 ? "all verdicts are clear" : "";
}

}  // namespace hopmark
