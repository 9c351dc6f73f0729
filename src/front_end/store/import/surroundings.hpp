#pragma once

#include <set>
#include <string>
#include <vector>

#include "store/import/table.hpp"

namespace hopmark {

// Gathers the lines of a log that are no part of a table, without understanding them, and works out
// which of them stand for each table.
class Surroundings {
 public:
  void add_text(const std::string& line);
  void add_message(const std::string& line);
  void add_heading(const std::string& line);
  void clear_heading() { heading_.clear(); }
  // The lines since the last section lay between its rows.
  void forget() { open_ = {}; }
  [[nodiscard]] bool has_text() const { return !open_.text.empty(); }

  // Ends the lines above a table, and returns their number. Within one run of a program, the
  // messages at its start hold for all its tables.
  std::size_t close_section(bool is_same_run);
  // For each section.
  std::vector<Traits> finish();

 private:
  struct Section {
    Words text;
    std::set<std::string> messages;
    SharedLines heading;
    bool is_same_run = false;
  };

  void drop_trailers();
  void drop_counting();

  std::vector<Section> sections_;
  Section open_;
  std::set<std::string> heading_;
  std::set<std::string> greeting_;  // the first messages, if a login may have printed them
  bool is_within_help_ = false;
};

}  // namespace hopmark
