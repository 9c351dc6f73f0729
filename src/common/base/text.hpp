#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace hopmark {

using Words = std::vector<std::string>;

// Of ASCII, whatever the locale.
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_one_of(char c, std::string_view some) {
  return std::ranges::find(some, c) != some.end();
}

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

// As people sort names: run9 comes before run10.
bool is_before_by_number(const std::string& a, const std::string& b);

// The trimmed pieces between separators, empty ones included.
Words split(std::string_view text, char separator);
Words split_at_blanks(std::string_view text);
// The runs of letters in `text`, in lower case.
Words letter_runs(std::string_view text);
// `list` has blanks between its words.
constexpr bool is_among(std::string_view word, std::string_view list) {
  if (word.empty() || is_one_of(' ', word)) return false;
  for (auto at = list.find(word); at != std::string_view::npos; at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}
std::string join(const Words& words, std::string_view separator);
// "a, b and c", or past `most`, "a, b and 7 more".
std::string listed(Words items, std::size_t most);
void append(Words& words, const Words& more);

// Splits at blanks, honouring quotes and backslashes as a shell does, but expands nothing.
Words split_command(std::string_view command);
// The inverse of split_command; the result is safe to paste into a shell.
std::string join_command(const Words& words);

// "Did you mean 'x'? " for the candidate nearest to `word`; empty if none is near.
std::string suggestion(std::string_view word, const Words& candidates);

// Replaces control characters, so that text from a file or a library cannot steer a terminal.
std::string printable(std::string_view text);

// The columns that UTF-8 text takes, at one for each character.
std::size_t text_width(std::string_view text);

// Breaks `text` at blanks into lines of `width` columns, each ended, all but the first indented.
std::string wrapped(std::string_view text, std::size_t indent = 0, std::size_t width = 100);

// "1 launch", "2 launches".
std::string counted(std::size_t count, std::string_view one, std::string_view many);

}  // namespace hopmark
