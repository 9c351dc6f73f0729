#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/text.hpp"
#include "import/imb.hpp"
#include "import/osu.hpp"
#include "import/table.hpp"

namespace hopmark {

// Finds OSU and IMB tables among the lines of a log.
class TableScanner {
 public:
  // Throws Ambiguous.
  void read(std::string_view raw, std::size_t line_number, bool may_be_cut);

  std::vector<Table> tables;
  std::vector<std::size_t> cut_off_lines;
  std::optional<std::size_t> first_stray_row;  // figures under no header

 private:
  bool read_heading(const std::string& text);

  OsuHeadings osu_;
  ImbHeadings imb_;
  bool is_in_table_ = false;
  bool is_osu_ = false;
  std::string header_prefix_;
};

}  // namespace hopmark
