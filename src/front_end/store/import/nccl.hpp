#pragma once

#include <map>
#include <string>

#include "base/text.hpp"
#include "store/import/table.hpp"

namespace hopmark {

// Reads the output of nccl-tests. Lines come in lower case, without prefixes. One of its tables
// gives a table for each datatype, operation and root, both out of place and in place.
class NcclTables {
 public:
  // Returns whether the line was one of theirs. Throws Ambiguous.
  bool read(const std::string& line, const std::string& place, Tables& found);
  // At the end of the log, or of a table that something else interrupts.
  void close(Tables& found);
  [[nodiscard]] bool is_within_table() const { return !columns_.empty(); }

 private:
  bool read_preamble(const Words& words, const std::string& place, Tables& found);
  void read_row(const Words& words, const std::string& place, Tables& found);

  std::string program_ = "nccl-tests";
  std::string version_;
  std::int64_t ranks_ = 0;
  std::string begun_at_;  // of a run that has not printed its last line
  Words columns_;
  std::map<Axes, std::size_t> tables_;  // by their axes
};

}  // namespace hopmark
