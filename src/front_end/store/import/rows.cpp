#include "store/import/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "base/units.hpp"

namespace hopmark {
namespace {

using Figure = TableColumns::Figure;

constexpr std::string_view all_digits = "0123456789";

bool is_numeric(std::string_view word) {
  return word.find_first_of(all_digits) != std::string_view::npos &&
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
  if (word.starts_with("pass") || word.starts_with("fail") || word.starts_with("skip"))
    return word.starts_with("fail");
  return figure_in(word) > 0;
}

std::int64_t size_in(const std::string& word) {
  const auto size = whole_number(word);
  if (size && size >= 0 && size <= max_number) return *size;
  throw Ambiguous(
      fmt::format("'{}' is not a size in bytes. Keep the table as it was printed.", word));
}

TableRow row_of(const Words& words, const TableColumns& columns, std::size_t column) {
  TableRow row;
  if (columns.has_size) row.size = size_in(words[0]);
  const std::string& text = words[column];
  if (columns.validation
          ? says_failed(words[*columns.validation])
          : std::ranges::count(words, "fail") > 0 || (!columns.depths.empty() && text == "nan")) {
    row.status = Status::wrong;
    row.detail = failed_validation;
    if (text == "nan") return row;
  }
  if (columns.slowest) row.slowest_s = figure_in(words[*columns.slowest]) / 1e6;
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
  if ((last != columns.figure && columns.depths.empty()) ||
      words[last].find_first_not_of("0123456789.") != std::string::npos)
    return false;
  if (columns.unit == Figure::messages_per_s) return may_be_cut && decimals_of(words[last]) < 2;
  return decimals_of(words[last]) < (may_be_cut ? 2 : 1);
}

// IMB prints why it left a size out in place of its figures.
std::optional<TableRow> row_without_time(const Words& words) {
  if (words.size() < 2 || !whole_number(words[0])) return std::nullopt;
  for (const auto& [word, cause] :
       {std::pair{"time-out", "it would pass the limit of -time"},
        {"out-of-mem", "it would pass the limit of -mem"},
        {"int-overflow", "its size times the ranks overflows an int"}}) {
    if (!words[1].starts_with(word)) continue;
    return TableRow{.size = size_in(words[0]),
                    .status = Status::unsupported,
                    .detail = fmt::format("IMB left the size out ({}): {}", word, cause)};
  }
  return std::nullopt;
}

// The mean, the least and the most, and a count of iterations.
bool is_full_row(const Words& words, std::size_t mean) {
  const auto figure = [&](std::size_t offset) { return real_number(words[mean + offset]); };
  return words.size() == mean + 4 && figure(1) && figure(1) <= figure(0) &&
         figure(0) <= figure(2) && whole_number(words.back());
}

void add_row(const TableRow& row, Table& table) {
  if (!table.rows.empty() && row.size == table.rows.back().size && table.columns.has_group) {
    // The slowest group stands for all.
    TableRow& kept = table.rows.back();
    if (kept.status == Status::ok && (row.status != Status::ok || row.time_s > kept.time_s))
      kept = row;
    return;
  }
  if (!table.rows.empty() && std::pair(row.size, row.depth) <=
                                 std::pair(table.rows.back().size, table.rows.back().depth)) {
    throw Ambiguous(
        "the sizes stop rising here, so this may be another run or another benchmark. Keep "
        "each table under its own title and header.");
  }
  table.rows.push_back(row);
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
  TableColumns& columns = table.columns;
  Words words = split_at_blanks(line);
  if (columns.has_group && looks_like_row(line)) words.erase(words.begin());
  if (const auto row = row_without_time(words)) {
    add_row(*row, table);
    return RowKind::whole;
  }
  if (columns.is_mean_alone && table.rows.empty() && is_full_row(words, columns.figure)) {
    columns.count = words.size();
    columns.slowest = columns.figure + 2;
  }
  if (words.size() >= columns.count) drop_glued_text(words[columns.count - 1]);
  if (columns.has_size
          ? !looks_like_row(join(words, " "))
          : words.empty() || !is_numeric(words[0]) || (!table.rows.empty() && !columns.has_group)) {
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
  if (columns.depths.empty()) add_row(row_of(words, columns, columns.figure), table);
  for (std::size_t column = 1; const std::int64_t depth : columns.depths) {
    TableRow row = row_of(words, columns, column++);
    row.depth = depth;
    add_row(row, table);
  }
  return RowKind::whole;
}

}  // namespace hopmark
