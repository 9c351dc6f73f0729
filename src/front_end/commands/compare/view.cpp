#include "commands/compare/view.hpp"

#include "commands/compare/prediction.hpp"
#include "output/results.hpp"

namespace hopmark {

void print_comparison(const Terminal& terminal, Format format, const ComparisonSet& set,
                      bool with_results) {
  if (is_for_verdicts(format)) return print_verdicts(terminal.stream(), format, verdicts_of(set));
  if (format == Format::table) {
    for (const Comparison& comparison : set.comparisons) {
      const Words words = prediction_in_words(set, comparison);
      if (words.empty()) continue;
      terminal.heading(words.front());
      terminal.paragraph(words.back());
      terminal.stream() << '\n';
    }
    print_comparison_table(terminal, set);
    print_weights(terminal, set.results);
    return;
  }
  std::vector<DataList> lists{comparison_list(set)};
  if (set.options.is_interleaved) lists.front() = with_origin(lists.front(), format, set.results);
  if (set.results.like() != nullptr) lists.push_back(prediction_list(set));
  if (with_results) lists.push_back(result_list(set.results));
  Json header = run_header(set.results);
  header["threshold"] = set.options.threshold;
  print_data(terminal.stream(), format, lists, header);

  for (const Comparison& comparison : set.comparisons) {
    if (is_blocked(comparison, set.options)) print_note(conclusion(set, comparison));
  }
  for (const std::string& warning : method_warnings(set)) print_note(warning);
  for (const std::string& caveat : caveats(set.results)) print_note(caveat);
  if (const std::string advice = advice_on_single_launches(set); !advice.empty())
    print_note(advice);
}

}  // namespace hopmark
