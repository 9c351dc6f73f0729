#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "protocol/records.hpp"

// A table that another benchmark suite printed.
namespace hopmark {

struct TableRow {
  std::optional<std::int64_t> size;
  std::optional<std::int64_t> depth{};  // where the columns are windows
  std::optional<double> time_s{};       // none where the figure is below the printed precision
  std::optional<double> slowest_s{};    // where the time is a mean over ranks
  double rounding = 0;                  // half its last digit, as a share of it
  Status status = Status::ok;
  std::string detail{};
  double bus_bytes = 0;  // that the tool's bus bandwidth counts
};

// What may show that two tables of one case are no repeats. The first that does so names them.
enum class Trait {
  tool,
  validation,
  command,
  file,
  heading,
  columns,
  nodes,
  split,
  text,
  hosts,
  devices,
  messages,
  banner
};

struct TraitName {
  Trait trait;
  const char* axis;
  const char* in_words;
};

constexpr std::array<TraitName, 13> trait_names{{
    {Trait::tool, "tool", "tool"},
    {Trait::validation, "validation", "validation"},
    {Trait::command, "command", "command"},
    {Trait::file, "file", "file name"},
    {Trait::heading, "heading", "heading"},
    {Trait::columns, "columns", "columns"},
    {Trait::nodes, "nodes", "number of nodes"},
    {Trait::split, "split", "number of groups"},
    {Trait::text, "text", "preceding text"},
    {Trait::hosts, "hosts", "hosts"},
    {Trait::devices, "devices", "devices"},
    {Trait::messages, "messages", "preceding messages"},
    {Trait::banner, "banner", "first lines of the log"},
}};

// Many tables may have the same.
using SharedLines = std::shared_ptr<const Words>;
using Traits = std::map<Trait, SharedLines>;

inline SharedLines shared(Words lines) { return std::make_shared<const Words>(std::move(lines)); }

// What the lines above a table say of it.
struct TableHeading {
  std::string tool;       // "OSU 7.4"
  Case which;             // without the size
  int messages = 1;       // how many of the row's size the tool's own bandwidth counts
  std::string meaning{};  // of its time, where no benchmark of hopmark's tells
  Words command{};        // that printed it, without what changes no figure
  std::optional<std::int64_t> largest_size{};  // that the command asks for
  std::int64_t usual_largest_size = 0;
};

struct TableColumns {
  enum class Figure { microseconds, megabytes_per_s, messages_per_s };

  std::size_t count = 0;
  bool has_size = false;  // in the first column
  std::size_t figure = 0;
  Figure unit = Figure::microseconds;
  std::optional<std::size_t> validation{};
  std::optional<std::size_t> slowest{};
  bool is_mean_alone = false;          // OSU 7.3 leaves the other columns of -f out of its header
  bool has_group = false;              // in a column before all those that are counted
  std::vector<std::int64_t> depths{};  // of the columns, where each is a window
};

struct Table {
  TableHeading heading;
  TableColumns columns;
  std::string place;  // "a.log, line 3"
  std::vector<TableRow> rows{};
  bool may_be_empty = false;  // it was begun by a line that may as well precede the next header
  std::string path{};
  std::size_t section = 0;  // of its log
  Traits traits{};

  // Whether it is known to have all its rows.
  [[nodiscard]] bool is_whole() const {
    const std::int64_t largest = heading.largest_size.value_or(heading.usual_largest_size);
    return !rows.empty() && (!columns.has_size || 2 * rows.back().size.value_or(0) > largest);
  }
};

// The tables of one or more logs, and what is amiss with them.
struct Tables {
  std::vector<Table> tables;
  Words notes;
  Words gaps;          // why figures are missing or failed, each with its place
  Words failed_logs;   // the paths of those that have a gap and no table
  Words late_crashes;  // after a table's last size
  Words errors;        // lines that tell of one, although no figure is known to suffer
};

// Thrown for a line that could be read in more than one way; says why.
class Ambiguous : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace hopmark
