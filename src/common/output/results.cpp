#include "output/results.hpp"

#include <fmt/format.h>

#include "results/summary.hpp"

namespace hopmark {

void print_results(const Terminal& terminal, Format format, const Results& results) {
  if (format == Format::table) return print_results_table(terminal, results);
  print_data(terminal.stream(), format, {with_origin(result_list(results), format, results)},
             run_header(results));
  for (const std::string& caveat : caveats(results)) print_note(caveat);
}

Words caveats(const Results& results) {
  Words texts;
  if (results.run->oversubscribe) {
    texts.emplace_back(
        "Oversubscribed: ranks may have shared cores, so times may include waiting for a core.");
  }
  if (!results.launches.empty() && results.launches.front().clock == record::simulated_clock) {
    texts.emplace_back(
        "Simulated: these times come from SimGrid's model, not from a real machine.");
  }
  const Tally counts = tally(results);
  if (counts.disturbed > 0) {
    texts.push_back(
        fmt::format("Other processes used the ranks' cores during {}, so those times are too high. "
                    "Measure on idle cores. 'hopmark doctor' shows the load.",
                    counted(counts.disturbed, "case", "cases")));
  }
  if (results.search() != nullptr && results.search()->failure) {
    texts.push_back("The search failed, so switches may be missing: " + *results.search()->failure);
  }
  if (!results.is_complete()) {
    const std::size_t unmeasured = counts.unmeasured;
    texts.push_back(fmt::format(
        "The run is incomplete: {}.{}",
        results.end ? results.end->reason : "it was killed, or is still going",
        unmeasured > 0
            ? fmt::format(" {} not measured.", counted(unmeasured, "case was", "cases were"))
            : ""));
  }
  return texts;
}

void print_caveats(const Terminal& terminal, const Results& results) {
  for (const std::string& caveat : caveats(results)) terminal.warning(caveat);
}

}  // namespace hopmark
