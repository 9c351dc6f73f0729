#include "import/scanner.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "import/rows.hpp"

namespace hopmark {
namespace {

constexpr std::size_t longest_table_line = 4096;

// In lower case with single blanks, and without what terminals and web pages add to a copy.
std::string plain_text(std::string_view raw) {
  std::string text = boost::algorithm::replace_all_copy(lower_case(raw), "\u00a0", " ");
  for (auto at = text.find("\x1b["); at != std::string::npos; at = text.find("\x1b[", at)) {
    text.erase(at, std::min(text.find_first_not_of("0123456789;?", at + 2), text.size()) + 1 - at);
  }
  return join(split_at_blanks(text), " ");
}

// The length of one thing that a launcher, a log or a mail program puts before each line.
std::size_t prefix_length(std::string_view line) {
  for (const std::string_view stream : {"<stdout>:", "<stderr>:"}) {
    if (const auto at = line.find(stream); at != std::string_view::npos) return at + stream.size();
  }
  if (line.starts_with('>')) return 1;
  if (line.starts_with('[')) return line.find(']') + 1;
  const std::string_view word = line.substr(0, line.find(' '));
  const bool is_time = word.size() > 10 && word[4] == '-' && word[10] == 't';
  if (is_time || (word.ends_with(':') && !word.starts_with('#'))) return word.size();
  // A rank's number may touch the line that it labels.
  const auto colon = line.find_first_not_of("0123456789");
  return colon > 0 && colon != std::string_view::npos && line[colon] == ':' ? colon + 1 : 0;
}

// Takes the prefixes off `line`, and returns their punctuation, which a table's lines share.
std::string strip_prefixes(std::string& line) {
  std::string_view rest = line;
  while (const std::size_t length = prefix_length(rest)) rest = trim(rest.substr(length));
  std::string shape = line.substr(0, line.size() - rest.size());
  std::erase_if(shape, [](unsigned char c) { return std::ispunct(c) == 0; });
  line = std::string(rest);
  return shape;
}

}  // namespace

bool TableScanner::read_heading(const std::string& text) {
  if (const auto columns = ImbHeadings::columns_of(text)) {
    tables.push_back({imb_.take_heading(), *columns});
    is_osu_ = false;
  } else if (const auto osu_columns = OsuHeadings::columns_of(text)) {
    tables.push_back({osu_.heading(*osu_columns), *osu_columns});
    is_osu_ = true;
  } else {
    return false;
  }
  return true;
}

void TableScanner::read(std::string_view raw, std::size_t line_number, bool may_be_cut) {
  std::string text = plain_text(raw.substr(0, longest_table_line));
  const std::string prefix = strip_prefixes(text);
  if (may_be_cut && text.starts_with('#')) return;

  if (read_heading(text)) {
    is_in_table_ = true;
    header_prefix_ = prefix;
  } else if (looks_like_row(text) && !is_in_table_) {
    first_stray_row = first_stray_row.value_or(line_number);
  } else if (const auto seen = osu_.read(text); seen == OsuHeadings::Seen::detail) {
    // OSU 7.1 to 7.3 name the datatype below the header.
    if (is_in_table_ && is_osu_ && tables.back().rows.empty()) {
      tables.back().heading = osu_.heading(tables.back().columns);
    } else if (is_in_table_ && is_osu_) {
      tables.push_back({osu_.heading(tables.back().columns), tables.back().columns});
    }
  } else if (imb_.read(text) || seen == OsuHeadings::Seen::title) {
    is_in_table_ = false;
  } else if (is_in_table_ && (prefix.empty() || prefix == header_prefix_) &&
             read_row(text, may_be_cut, tables.back()) == RowKind::cut_off) {
    cut_off_lines.push_back(line_number);
  }
}

}  // namespace hopmark
