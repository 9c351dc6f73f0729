#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "store/import/imb.hpp"
#include "store/import/nccl.hpp"
#include "store/import/osu.hpp"
#include "store/import/table.hpp"

namespace hopmark {

// Finds the tables of OSU, IMB and nccl-tests among the lines of a log.
class TableScanner {
 public:
  explicit TableScanner(std::string path) : path_(std::move(path)) {}

  // Throws Ambiguous.
  void read(std::string_view raw, std::size_t line_number, bool may_be_cut);
  [[nodiscard]] bool has_tables() const { return !found_.tables.empty(); }
  // Only tables with rows. Throws UserError if there are figures, but under no header.
  Tables finish();

 private:
  [[nodiscard]] std::string place() const;
  bool read_heading(const std::string& text);
  bool read_shell(const std::string& line);
  void start_table(TableHeading heading, const TableColumns& columns);
  void note_crash();

  std::string path_;
  std::size_t line_number_ = 0;
  Tables found_;
  OsuHeadings osu_;
  ImbHeadings imb_;
  NcclTables nccl_;
  enum class Within { nothing, osu_table, imb_table, repeat } within_ = Within::nothing;
  std::string header_prefix_;
  std::optional<std::string> first_stray_row_;  // the place of figures under no header

  std::map<std::string, std::string> shell_settings_;
  std::optional<LoggedCommand> command_;
  int titles_since_command_ = 0;
  bool awaits_table_ = true;  // a program has been started, or may have been
  bool has_crashed_ = false;
};

}  // namespace hopmark
