#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"

namespace hopmark {

// A plot that lies on its side, with a line for each row of a table.
struct TextPlot {
  std::string title;
  bool is_logarithmic;
  // By row, then by series; NaN for none. One series gets bars, and several get their numbers.
  std::vector<std::vector<double>> values{};

  [[nodiscard]] bool is_empty() const;
  // The title's line, then those of the rows, each `width` columns wide.
  [[nodiscard]] Words lines(std::size_t width) const;
};

}  // namespace hopmark
