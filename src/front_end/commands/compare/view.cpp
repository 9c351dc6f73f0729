#include "commands/compare/view.hpp"

#include "output/results.hpp"

namespace hopmark {

void print_comparison(const Terminal& terminal, Format format, const ComparisonSet& set,
                      bool with_results) {
  if (format == Format::table) {
    print_comparison_table(terminal, set);
    return;
  }
  std::vector<DataList> lists{comparison_list(set)};
  if (with_results) lists.push_back(result_list(set.results));
  Json header = run_header(set.results);
  header["threshold"] = set.options.threshold;
  print_data(terminal.stream(), format, lists, header);

  for (const std::string& warning : method_warnings(set)) print_note(warning);
  for (const std::string& caveat : caveats(set.results)) print_note(caveat);
  if (const std::string advice = advice_on_single_launches(set); !advice.empty())
    print_note(advice);
}

}  // namespace hopmark
