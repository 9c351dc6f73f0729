#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace hopmark {

// Whether a number next to this word is a count or a size, and so a setting.
bool names_quantity(std::string_view word);

// A line as its runs of digits and the words around them. Parts of it can be hidden.
class NumberedLine {
 public:
  struct Run {
    std::size_t begin;
    std::size_t end;
    std::int64_t value;  // above `max_number` if it is too long

    [[nodiscard]] std::size_t digits() const { return end - begin; }
    // As sizes and limits are, and few job numbers.
    [[nodiscard]] bool is_round() const;
    [[nodiscard]] bool is_year() const { return digits() == 4 && value >= 1990 && value < 2100; }
  };

  explicit NumberedLine(const std::string& line);

  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
  [[nodiscard]] std::size_t size() const { return runs_.size(); }
  const Run& operator[](std::size_t i) const { return runs_[i]; }
  // The one character between a run and the next, or 0.
  [[nodiscard]] char joint(std::size_t i) const;

  [[nodiscard]] const std::string& lower() const { return lower_; }
  // In lower case, and a blank beyond either end.
  [[nodiscard]] char at(std::size_t place) const {
    return place < lower_.size() ? lower_[place] : ' ';
  }
  [[nodiscard]] std::string_view word_ending_near(std::size_t end) const;
  // "job" also for "JOB_ID=7".
  [[nodiscard]] std::string_view word_before(const Run& run) const;
  [[nodiscard]] std::string_view word_after(const Run& run) const;
  // These two take a word that one of those has returned.
  [[nodiscard]] std::size_t place_of(std::string_view word) const {
    return static_cast<std::size_t>(word.data() - lower_.data());
  }
  [[nodiscard]] bool is_option(std::string_view word) const;
  // As in "module load mpich/20260105", or "/opt/hpcx-20260105/bin".
  [[nodiscard]] bool is_version(const Run& run) const;

  void hide(std::size_t begin, std::size_t end);
  void hide(const Run& run) { hide(run.begin, run.end); }
  // `list` has blanks between its words.
  void hide_words(std::string_view list);
  // The letters and digits after `start`, if there are `least` of them.
  void hide_from(std::string_view start, std::size_t least);
  [[nodiscard]] bool is_hidden(const Run& run) const { return is_hidden_[run.begin]; }
  // With one '#' for each hidden part.
  [[nodiscard]] std::string text() const;

 private:
  std::string line_;
  std::string lower_;
  std::vector<bool> is_hidden_;
  std::vector<Run> runs_;
  bool names_software_ = false;
};

}  // namespace hopmark
