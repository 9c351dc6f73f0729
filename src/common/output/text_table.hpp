#pragma once

#include <string>
#include <vector>

#include "output/terminal.hpp"
#include "output/text_plot.hpp"

namespace hopmark {

struct Cell {
  std::string text;
  bool is_alarming = false;
};

using Row = std::vector<Cell>;

// Prints rows of equal length, aligned to the right, without the columns that only the first row
// fills. Columns that would pass 100 go into further blocks, each with the first column again.
// The first plot follows the last column, and further ones where there is room.
void print_table(const Terminal& terminal, std::vector<Row> rows,
                 const std::vector<TextPlot>& plots = {});

}  // namespace hopmark
