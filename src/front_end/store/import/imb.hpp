#pragma once

#include <optional>
#include <string>

#include "base/text.hpp"
#include "store/import/table.hpp"

namespace hopmark {

// Follows the headings of the Intel MPI Benchmarks. Lines come in lower case, without prefixes.
class ImbHeadings {
 public:
  // Takes note of what the line says. Returns whether it is the title of a new table.
  bool read(const std::string& line);
  // The columns, if the line heads a table. Throws Ambiguous if none of them is a time.
  [[nodiscard]] static std::optional<TableColumns> columns_of(const std::string& line);
  // Throws Ambiguous if the lines so far don't tell what the table measures.
  [[nodiscard]] TableHeading take_heading();

 private:
  void read_options(const Words& words);

  std::string name_;
  std::string version_;
  Axes details_;
  std::int64_t depth_ = 64;
  Words options_;  // that change what is measured
  bool awaits_depth_ = false;
  bool awaits_value_ = false;
};

}  // namespace hopmark
