#pragma once

#include <optional>
#include <string>

#include "base/text.hpp"
#include "store/import/command.hpp"
#include "store/import/table.hpp"

namespace hopmark {

// Follows the headings of the OSU micro-benchmarks. Lines come in lower case, without prefixes.
class OsuHeadings {
 public:
  enum class Seen { nothing, title, detail };

  // Starts afresh. A title may have been cut off and the command kept.
  void read_command(const LoggedCommand& command);
  // Until then, the command stands for each further title.
  void forget_command() { command_.reset(); }
  [[nodiscard]] static bool is_title(const std::string& line);
  // Takes note of a title, or of a detail beside it.
  Seen read(const std::string& line);
  // The columns, if the line heads a table.
  [[nodiscard]] std::optional<TableColumns> columns_of(const std::string& line) const;
  // The one line that osu_init prints in place of a table.
  [[nodiscard]] std::optional<std::pair<TableHeading, TableRow>> startup_in(
      const std::string& line) const;
  // Throws Ambiguous if the lines so far don't tell what the table measures.
  [[nodiscard]] TableHeading heading(const TableColumns& columns) const;
  // The table repeats the one before it in another unit.
  [[nodiscard]] bool is_repeat() const { return is_rate_profile_; }

 private:
  void read_title(const std::string& title, const std::string& rest);
  void read_arguments(const LoggedCommand& command);
  bool read_detail(const std::string& line);
  void set(const std::string& axis, Value value);
  [[nodiscard]] Axes with_memory(Axes details, bool is_pairwise) const;

  std::string program_;  // "latency" for osu_latency
  std::string tool_ = "OSU";
  Axes details_;
  std::optional<std::int64_t> largest_size_;
  Words memory_letters_;
  std::string accelerator_;
  bool knows_arguments_ = false;
  bool varies_window_ = false;
  bool is_rate_profile_ = false;
  bool has_topology_ = false;  // osu_neighbor_alltoallw prints osu_alltoallw's title
  std::optional<LoggedCommand> command_;
  Axes above_title_;  // details for the next title
};

}  // namespace hopmark
