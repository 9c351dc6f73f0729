#pragma once

#include "analysis/results.hpp"
#include "report/output.hpp"

namespace hopmark {

void print_results_table(const Terminal& terminal, const Results& results);
void print_results_data(std::ostream& out, Format format, const Results& results);

inline void print_results(const Terminal& terminal, Format format, const Results& results) {
  if (format == Format::table) {
    print_results_table(terminal, results);
  } else {
    print_results_data(terminal.stream(), format, results);
  }
}

// Why the run is incomplete; empty if it is complete.
std::string incompleteness(const Results& results);

}  // namespace hopmark
