#pragma once

#include <deque>
#include <string>

#include "core/text.hpp"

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

// The same for two messages that differ only in process numbers, addresses and times.
std::string without_numbers(std::string_view message);

}  // namespace hopmark
