#pragma once

#include <optional>
#include <string>

#include "base/error.hpp"
#include "store/import/failures.hpp"
#include "store/import/imb.hpp"
#include "store/import/nccl.hpp"
#include "store/import/osu.hpp"
#include "store/import/shell.hpp"
#include "store/import/surroundings.hpp"
#include "store/import/table.hpp"

namespace hopmark {

class BareFigures : public UserError {
 public:
  using UserError::UserError;
};

// Finds the tables of OSU, IMB and nccl-tests among the lines of a log.
class TableScanner {
 public:
  explicit TableScanner(const std::string& path) : path_(path), nccl_(path) {}

  // Throws Ambiguous.
  void read(std::string_view raw, std::size_t line_number, bool may_be_cut);
  [[nodiscard]] bool has_tables() const { return !found_.tables.empty() || nccl_.is_running(); }
  // Only tables with rows. Throws BareFigures if there are figures, but under no header.
  Tables finish();

 private:
  struct Line {
    std::string whole;   // as it was written, with single blanks
    std::string prefix;  // that a launcher or a log has put before it
    std::string text;    // the rest, in lower case
  };

  [[nodiscard]] std::string place() const;
  bool read_nccl(const Line& line);
  bool read_header(const Line& line);
  bool read_heading(const Line& line);
  bool read_table_row(const Line& line, bool may_be_cut);
  void read_other(const Line& line);
  void start_run(const std::string& title);
  std::size_t close_section(const Line& header);
  void start_table(TableHeading heading, const TableColumns& columns, std::size_t section);
  void take_report(Report report, const Line& line);
  void note_crash();
  void note_wrong_data(const Line& line);

  std::string path_;
  std::size_t line_number_ = 0;
  Tables found_;
  OsuHeadings osu_;
  ImbHeadings imb_;
  NcclReader nccl_;
  LoggedShell shell_;
  Surroundings surroundings_;
  enum class Within { nothing, heading, osu_table, imb_table, repeat } within_ = Within::nothing;
  std::string header_prefix_;
  std::optional<std::string> first_stray_row_;  // the place of figures under no header

  bool awaits_table_ = true;  // a program has been started, or may have been
  bool is_same_run_ = false;  // as that of the last table
  bool has_crashed_ = false;
  bool has_failed_ = false;
  bool is_script_ = false;
  // The places of such reports.
  std::optional<std::string> error_after_rows_;
  std::optional<std::string> job_ended_;
};

}  // namespace hopmark
