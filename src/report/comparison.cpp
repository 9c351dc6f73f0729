#include "report/comparison.hpp"

#include "report/results.hpp"

namespace hopmark {

Findings findings_of_variants(const Results& results, const CompareOptions& options) {
  return {results, options, compare(results, against_first(results), options),
          results.variant_labels()};
}

void print_comparison(const Terminal& terminal, Format format, const Findings& findings,
                      bool with_results) {
  if (format == Format::table) {
    print_comparison_table(terminal, findings);
    return;
  }
  std::vector<DataList> lists{comparison_list(findings)};
  if (with_results) lists.push_back(result_list(findings.results));
  Json header = run_header(findings.results);
  header["threshold"] = findings.options.threshold;
  print_data(terminal.stream(), format, lists, header);

  for (const std::string& warning : method_warnings(findings)) print_note(warning);
  for (const std::string& caveat : caveats(findings.results)) print_note(caveat);
  if (const std::string advice = advice_on_single_launches(findings); !advice.empty())
    print_note(advice);
}

}  // namespace hopmark
