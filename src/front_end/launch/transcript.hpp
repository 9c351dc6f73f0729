#pragma once

#include <deque>
#include <set>
#include <string>

#include "base/text.hpp"

namespace hopmark {

// What a launcher and its ranks said besides records: the first and the last lines of any amount.
class Transcript {
 public:
  void add(std::string_view line);

  [[nodiscard]] bool is_empty() const { return first_.empty(); }
  [[nodiscard]] std::string text() const;

 private:
  Words first_;
  std::deque<std::string> last_;
  bool has_gap_ = false;
};

// Tells new messages from repeats, which differ in process numbers, addresses and times, and in
// how the ranks' lines got mixed.
class NoteDeduplicator {
 public:
  // Returns whether the message has a word that none before it had.
  bool learn(std::string message);

 private:
  std::set<std::string> words_;
};

}  // namespace hopmark
