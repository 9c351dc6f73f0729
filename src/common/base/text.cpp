#include "base/text.hpp"

#include <algorithm>
#include <boost/algorithm/string.hpp>
#include <cctype>
#include <cstring>
#include <numeric>

#include "base/error.hpp"

namespace hopmark {
namespace {

constexpr std::string_view blanks = " \t\r\n";

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

std::string quoted_for_shell(const std::string& word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-+=:,./@%").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return word;
  return "'" + boost::replace_all_copy(word, "'", "'\\''") + "'";
}

}  // namespace

std::string_view trim(std::string_view text) {
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
  // Boost's looks the locale up for each character, which is slow on large logs.
  std::string lower(text);
  for (char& c : lower) c = is_letter(c) ? static_cast<char>(c | ('a' - 'A')) : c;
  return lower;
}

bool is_before_by_number(const std::string& a, const std::string& b) {
  return strverscmp(a.c_str(), b.c_str()) < 0;
}

Words split(std::string_view text, char separator) {
  Words pieces;
  boost::split(pieces, text, [&](char c) { return c == separator; });
  for (std::string& piece : pieces) piece = trim(piece);
  return pieces;
}

Words split_at_blanks(std::string_view text) {
  Words words;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = ++end) {
    while (end < text.size() && !is_one_of(text[end], blanks)) ++end;
    if (end > begin) words.emplace_back(text.substr(begin, end - begin));
  }
  return words;
}

Words letter_runs(std::string_view text) {
  Words words;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!is_letter(text[i])) continue;
    if (i == 0 || !is_letter(text[i - 1])) words.emplace_back();
    words.back() += static_cast<char>(std::tolower(text[i]));
  }
  return words;
}

std::string join(const Words& words, std::string_view separator) {
  return boost::join(words, separator);
}

std::string listed(Words items, std::size_t most) {
  if (items.size() < 2) return join(items, "");
  const std::string last =
      items.size() > most ? std::to_string(items.size() - most) + " more" : items.back();
  items.resize(std::min(most, items.size() - 1));
  return join(items, ", ") + " and " + last;
}

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

Words split_command(std::string_view command) {
  Words words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t i = 0; i < command.size(); ++i) {
    const char c = command[i];
    if (quote == 0 && blanks.find(c) != std::string_view::npos) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    if (c == '\\' && quote != '\'' && i + 1 < command.size()) {
      words.back() += command[++i];
    } else if (quote == 0 && (c == '\'' || c == '"')) {
      quote = c;
    } else if (quote != 0 && c == quote) {
      quote = 0;
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) {
    throw UserError(std::string("the command has a quote ") + quote +
                    " that is left open. Close it.");
  }
  return words;
}

std::string join_command(const Words& words) {
  Words quoted(words.size());
  std::transform(words.begin(), words.end(), quoted.begin(), quoted_for_shell);
  return join(quoted, " ");
}

std::string suggestion(std::string_view word, const Words& candidates) {
  const std::string typed = lower_case(word);
  const std::string* nearest = nullptr;
  std::size_t least = std::max<std::size_t>(2, typed.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    const std::string known = lower_case(candidate);
    std::size_t distance = edit_distance(typed, known);
    // "sync" for "synchronous" and "pingpong" for "p2p.pingpong" are near, too.
    if (typed.size() >= 3 && known.find(typed) != std::string::npos) {
      distance = std::min<std::size_t>(distance, 2);
    }
    if (distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  return nearest == nullptr ? "" : "Did you mean '" + *nearest + "'? ";
}

std::string printable(std::string_view text) {
  std::string safe(text);
  for (char& c : safe) {
    if (c != '\n' && std::iscntrl(static_cast<unsigned char>(c)) != 0) c = ' ';
  }
  return safe;
}

std::size_t text_width(std::string_view text) {
  const auto starts_character = [](unsigned char c) { return (c & 0xc0) != 0x80; };
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), starts_character));
}

std::string wrapped(std::string_view text, std::size_t indent, std::size_t width) {
  const std::size_t margin = std::min(text.size(), text.find_first_not_of(' '));
  std::string lines(margin, ' ');
  std::size_t column = margin;
  bool starts_line = true;
  for (const std::string& paragraph : split(text, '\n')) {
    for (bool first = true; const std::string& word : split_at_blanks(paragraph)) {
      if (!starts_line && (first || column + 1 + text_width(word) > width)) {
        lines += "\n" + std::string(indent, ' ');
        column = indent;
      } else if (!starts_line) {
        lines += ' ';
        ++column;
      }
      lines += word;
      column += text_width(word);
      starts_line = first = false;
    }
  }
  return lines + "\n";
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  return std::to_string(count) + " " + std::string(count == 1 ? one : many);
}

}  // namespace hopmark
