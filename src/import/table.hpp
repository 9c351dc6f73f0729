#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/case.hpp"

// A table that another benchmark suite printed.
namespace hopmark {

struct TableRow {
  std::optional<std::int64_t> size;
  std::optional<double> time_s;  // none where the figure is below the printed precision
  double rounding = 0;           // half its last digit, as a share of it
  bool failed = false;
};

// What the lines above a table say of it.
struct TableHeading {
  std::string tool;  // "OSU 7.4"
  Case which;        // without the size
  int messages = 1;  // how many of the row's size the tool's own bandwidth counts
};

struct TableColumns {
  enum class Figure { microseconds, megabytes_per_s, messages_per_s };

  std::size_t count = 0;
  bool has_size = false;  // in the first column
  std::size_t figure = 0;
  Figure unit = Figure::microseconds;
  std::optional<std::size_t> validation{};
};

struct Table {
  TableHeading heading;
  TableColumns columns;
  std::vector<TableRow> rows{};
};

// Thrown for a line that could be read in more than one way; says why.
class Ambiguous : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace hopmark
