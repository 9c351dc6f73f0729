#pragma once

#include <string>
#include <vector>

#include "report/output.hpp"

namespace hopmark {

struct Cell {
  std::string text;
  bool is_alarming = false;
};

using Row = std::vector<Cell>;

// Prints rows of equal length, aligned to the right, without the columns that only the first row
// fills. Columns that would pass 100 go into further blocks, each with the first column again.
void print_table(const Terminal& terminal, const std::vector<Row>& rows);

}  // namespace hopmark
