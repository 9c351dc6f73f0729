// Comparisons as JUnit XML and Markdown.

#include <fmt/format.h>

#include "base/units.hpp"
#include "commands/compare/prediction.hpp"
#include "commands/compare/view.hpp"
#include "formats/results.hpp"
#include "results/provenance.hpp"
#include "results/summary.hpp"

namespace hopmark {

namespace {

void add_change(Verdicts& verdicts, const Case& which, const Change& change,
                const std::string& label) {
  using Outcome = Verdicts::Test::Outcome;
  const bool has_failed = change.verdict == Verdict::slower || change.verdict == Verdict::missing;
  const std::string ratio = change.ratio ? ratio_text(*change.ratio) : "";
  const std::string interval = change.interval ? interval_text(*change.interval) : "";
  const double new_s = change.old_s.value_or(0) * change.ratio.value_or(0);
  Verdicts::Test& test = verdicts.tests.emplace_back(test_of(which, label));
  if (has_failed || change.verdict == Verdict::unclear)
    test.outcome = has_failed ? Outcome::failed : Outcome::skipped;
  test.message = to_string(change.verdict) + (ratio.empty() ? "" : ", with a ratio of " + ratio) +
                 (interval.empty() ? "" : " (" + interval + ")") +
                 (change.detail.empty() ? "" : ": " + change.detail);
  test.time_s = new_s;
  (has_failed || change.verdict == Verdict::faster ? verdicts.notable_rows : verdicts.other_rows)
      .push_back({with_label(short_name(which), label),
                  change.old_s ? format_time(*change.old_s) : "",
                  new_s > 0 ? format_time(new_s) : "", ratio, interval, to_string(change.verdict)});
}

}  // namespace

Verdicts verdicts_of(const ComparisonSet& set) {
  const Results& results = set.results;
  Verdicts verdicts = verdicts_for("compare", results);
  verdicts.header = {"case", "old", "new", "ratio", "interval", "verdict"};
  for (const Comparison& comparison : set.comparisons) {
    const auto [before, after] = comparison.sides;
    if (const Words words = prediction_in_words(set, comparison); !words.empty()) {
      verdicts.headlines.push_back(words.front());
      verdicts.remarks.push_back(words.back());
    }
    verdicts.headlines.push_back(conclusion(set, comparison));
    for (const SizeRanges& each : changed_curves(set, comparison, Verdict::slower))
      verdicts.remarks.push_back("Slower: " + each.text);
    for (const Contrast& each :
         differences(provenance_of(results, before), provenance_of(results, after)))
      verdicts.remarks.push_back(to_string(each));
    for (std::size_t id = 0; id < results.cases.size(); ++id) {
      add_change(verdicts, results.cases[id], comparison.changes[id],
                 set.comparisons.size() > 1 ? set.labels[after] : "");
    }
  }
  append(verdicts.remarks, method_warnings(set));
  Words failures;
  for (std::size_t id = 0; id < results.cases.size() && set.options.is_interleaved; ++id) {
    if (const Measurements& baseline = results.variants[0].cases[id]; has_failed(baseline)) {
      failures.push_back(fmt::format("The baseline failed in {}: {}", short_name(results.cases[id]),
                                     to_string(baseline.failure.value().status)));
    }
  }
  verdicts.add_problems("the baseline works", failures);
  if (exit_status(set.comparisons, set.options) == exit_unclear) verdicts.add_blocked_gate();
  return verdicts;
}

}  // namespace hopmark
