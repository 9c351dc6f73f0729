#include "store/import/numbered_line.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/units.hpp"

namespace hopmark {

bool names_quantity(std::string_view word) {
  return word.ends_with("node") ||
         is_among(word,
                  "n np nodes ppn rank ranks proc procs processes tasks g gpu gpus thread threads "
                  "size bytes kb mb core cores cpu cpus pairs window host hosts rails nics "
                  "channels socket numa v version");
}

bool NumberedLine::Run::is_round() const {
  const auto bits = static_cast<std::uint64_t>(value);
  std::int64_t leading = value;
  while (leading > 0 && leading % 10 == 0) leading /= 10;
  return (value % 1000 == 0 && leading < 1000) || std::has_single_bit(bits + 1) ||
         (value % kibi == 0 && bits >> std::countr_zero(bits) < 32);
}

NumberedLine::NumberedLine(const std::string& line)
    : line_(line), lower_(lower_case(line)), is_hidden_(line.size()) {
  for (std::size_t end = 0; end < line.size(); ++end) {
    if (!is_digit(line[end])) continue;
    const std::size_t begin = end;
    while (is_digit(at(end))) ++end;
    runs_.push_back(
        {begin, end, whole_number(line.substr(begin, end - begin)).value_or(max_number + 1)});
  }
  names_software_ =
      !runs_.empty() && std::ranges::any_of(letter_runs(lower_), [](const std::string& word) {
        return is_among(word, "module modules ml spack load loading loaded version");
      });
}

char NumberedLine::joint(std::size_t i) const {
  const bool is_joined =
      i < runs_.size() && i + 1 < runs_.size() && runs_[i + 1].begin == runs_[i].end + 1;
  return is_joined ? at(runs_[i].end) : '\0';
}

std::string_view NumberedLine::word_ending_near(std::size_t end) const {
  for (int gap = 0; gap < 3 && end > 0 && is_one_of(at(end - 1), " :=#_-.([<"); ++gap) --end;
  std::size_t begin = end;
  while (is_letter(at(begin - 1))) --begin;
  return std::string_view(lower_).substr(begin, end - begin);
}

std::string_view NumberedLine::word_before(const Run& run) const {
  const std::string_view word = word_ending_near(run.begin);
  // In "32n-7" the word belongs to the number before it.
  if (is_digit(at(place_of(word) - 1)) && !is_letter(at(run.begin - 1)) && names_quantity(word))
    return word.substr(0, 0);
  return is_among(word, "id no nr num number") ? word_ending_near(place_of(word)) : word;
}

std::string_view NumberedLine::word_after(const Run& run) const {
  const bool has_gap = run.end < lower_.size() && is_one_of(at(run.end), " -_.");
  const std::size_t begin = run.end + (has_gap ? 1 : 0);
  std::size_t end = begin;
  while (is_letter(at(end))) ++end;
  // In "run1_np4" the word belongs to the next number.
  const bool is_taken = is_digit(at(end)) || (is_one_of(at(end), "=:_- ") && is_digit(at(end + 1)));
  const std::string_view word = std::string_view(lower_).substr(begin, end - begin);
  return is_taken && names_quantity(word) ? "" : word;
}

bool NumberedLine::is_option(std::string_view word) const {
  return at(place_of(word) - 1) == '-' && is_one_of(at(place_of(word) - 2), " -");
}

bool NumberedLine::is_version(const Run& run) const {
  const std::size_t start = lower_.rfind(' ', run.begin) + 1;
  const std::string word = lower_.substr(start, lower_.find(' ', run.begin) - start);
  const bool is_installed =
      std::ranges::any_of(std::array{"/opt/", "/usr/", "/bin/", "/lib", "/osu_"},
                          [&](const char* part) { return word.find(part) != std::string::npos; }) &&
      word.find('/', run.end - start) != std::string::npos;
  return (names_software_ ||
          (is_installed && is_letter(at(run.begin - 2)) && at(run.begin - 1) != '/')) &&
         is_one_of(at(run.begin - 1), "/-@");
}

void NumberedLine::hide(std::size_t begin, std::size_t end) {
  for (std::size_t i = begin; i < end; ++i) is_hidden_[i] = true;
}

void NumberedLine::hide_words(std::string_view list) {
  for (std::size_t begin = 0, end = 0; begin < lower_.size(); begin = ++end) {
    while (is_letter(at(end))) ++end;
    if (is_among(std::string_view(lower_).substr(begin, end - begin), list)) hide(begin, end);
  }
}

void NumberedLine::hide_from(std::string_view start, std::size_t least) {
  for (auto begin = lower_.find(start); begin != std::string::npos;) {
    std::size_t end = begin + start.size();
    while (is_digit(at(end)) || is_letter(at(end))) ++end;
    if (end - begin - start.size() >= least) hide(begin + start.size(), end);
    begin = lower_.find(start, end);
  }
}

std::string NumberedLine::text() const {
  std::string text;
  for (std::size_t i = 0; i < line_.size(); ++i) {
    if (!is_hidden_[i]) {
      text += line_[i];
    } else if (i == 0 || !is_hidden_[i - 1]) {
      text += '#';
    }
  }
  return text;
}

}  // namespace hopmark
