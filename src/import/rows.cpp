#include "import/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "core/units.hpp"

namespace hopmark {
namespace {

using Figure = TableColumns::Figure;

constexpr std::string_view digits = "0123456789";

bool is_numeric(std::string_view word) {
  return word.find_first_of(digits) != std::string_view::npos &&
         word.find_first_not_of("0123456789.,;e+-") == std::string_view::npos;
}

int decimals_of(std::string_view figure) {
  const auto point = figure.find('.');
  return point == std::string_view::npos ? 0 : static_cast<int>(figure.size() - point - 1);
}

// Another process's message may follow a row's last figure with no blank between.
void drop_glued_text(std::string& word) {
  const auto end = word.find_first_not_of("0123456789.");
  if (end != std::string::npos && !is_numeric(word) && decimals_of(word.substr(0, end)) >= 2)
    word.erase(end);
}

double figure_in(const std::string& word) {
  const auto figure = real_number(word);
  if (!figure || word.find_first_not_of("0123456789.") != std::string::npos || *figure > 1e15) {
    throw Ambiguous(
        fmt::format("'{}' is not a figure as OSU or IMB prints it. Keep the table as it was "
                    "printed, with blanks between columns and a decimal point.",
                    word));
  }
  return *figure;
}

bool says_failed(const std::string& word) {
  if (word.starts_with("pass") || word.starts_with("fail")) return word.starts_with("fail");
  return figure_in(word) > 0;
}

TableRow row_of(const Words& words, const TableColumns& columns) {
  TableRow row;
  if (columns.has_size) {
    row.size = whole_number(words[0]);
    if (!row.size || row.size < 0 || row.size > max_number) {
      throw Ambiguous(
          fmt::format("'{}' is not a size in bytes. Keep the table as it was printed.", words[0]));
    }
  }
  row.failed = columns.validation ? says_failed(words[*columns.validation])
                                  : std::ranges::count(words, "fail") > 0;
  const std::string& text = words[columns.figure];
  if (row.failed && text == "nan") return row;
  const double figure = figure_in(text);
  const auto size = static_cast<double>(row.size.value_or(0));
  if (figure < 1e-9 || (columns.unit == Figure::megabytes_per_s && size == 0)) return row;

  row.rounding = 0.5 * std::pow(10.0, -decimals_of(text)) / figure;
  if (columns.unit == Figure::microseconds) {
    row.time_s = figure / 1e6;
  } else {
    row.time_s = columns.unit == Figure::megabytes_per_s ? size / (figure * 1e6) : 1 / figure;
  }
  return row;
}

// Both tools print at least two decimals, so a figure with fewer has lost digits.
bool ends_early(const Words& words, const TableColumns& columns, bool may_be_cut) {
  if (words.size() < columns.count) return true;
  const std::size_t last = columns.count - 1;
  if (last == columns.validation && words[last].size() < 4) return true;
  if (last != columns.figure || words[last].find_first_not_of("0123456789.") != std::string::npos)
    return false;
  if (columns.unit == Figure::messages_per_s) return may_be_cut && decimals_of(words[last]) < 2;
  return decimals_of(words[last]) < (may_be_cut ? 2 : 1);
}

}  // namespace

bool looks_like_row(const std::string& line) {
  const Words words = split_at_blanks(line);
  if (words.size() == 1)
    return is_numeric(words[0]) && words[0].find_first_of(",;") != std::string::npos;
  return words.size() > 1 && is_numeric(words[0]) &&
         (is_numeric(words[1]) || words[1].ends_with("nan") || words[1] == "inf");
}

RowKind read_row(const std::string& line, bool may_be_cut, Table& table) {
  const TableColumns& columns = table.columns;
  Words words = split_at_blanks(line);
  if (words.size() >= columns.count) drop_glued_text(words[columns.count - 1]);
  if (columns.has_size ? !looks_like_row(join(words, " "))
                       : words.empty() || !is_numeric(words[0]) || !table.rows.empty()) {
    return RowKind::other_text;
  }
  if (words.size() == 1) figure_in(words[0]);
  if (ends_early(words, columns, may_be_cut)) return RowKind::cut_off;
  if (words.size() > columns.count && is_numeric(words[columns.count])) {
    throw Ambiguous(
        fmt::format("this row has more figures than the {} columns of its header. Keep each "
                    "run in a table of its own.",
                    columns.count));
  }
  const TableRow row = row_of(words, columns);
  if (!table.rows.empty() && row.size <= table.rows.back().size) {
    throw Ambiguous(
        "the sizes stop rising here, so this may be another run or another benchmark. Keep "
        "each table under its own title and header.");
  }
  table.rows.push_back(row);
  return RowKind::whole;
}

}  // namespace hopmark
