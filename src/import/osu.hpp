#pragma once

#include <optional>
#include <string>

#include "core/text.hpp"
#include "import/table.hpp"

namespace hopmark {

// Follows the headings of the OSU micro-benchmarks. Lines come in lower case, without prefixes.
class OsuHeadings {
 public:
  enum class Seen { nothing, title, detail };

  // Takes note of a title, a detail below it, or a command that names an OSU program.
  Seen read(const std::string& line);
  // The columns, if the line heads a table.
  [[nodiscard]] static std::optional<TableColumns> columns_of(const std::string& line);
  // Throws Ambiguous if the lines so far don't tell what the table measures.
  [[nodiscard]] TableHeading heading(const TableColumns& columns) const;

 private:
  void read_title(const std::string& title, const std::string& rest);
  bool read_command(const Words& words);
  bool read_detail(const std::string& line);
  void set(const std::string& axis, Value value);

  std::string program_;  // "latency" for osu_latency
  std::string tool_ = "OSU";
  Axes details_;
  Axes above_title_;  // details for the next title
};

}  // namespace hopmark
