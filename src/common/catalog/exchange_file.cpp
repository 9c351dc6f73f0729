#include "catalog/exchange_file.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <boost/crc.hpp>
#include <boost/dynamic_bitset.hpp>
#include <map>
#include <tuple>
#include "base/error.hpp"
#include "base/line_reader.hpp"
#include "base/units.hpp"

namespace hopmark {
namespace {

constexpr std::size_t most_rows = 1'000'000;
// Steps become tags, and MPI promises only 32,768 of those.
constexpr std::size_t most_rows_of_a_rank = 16'000;

using Columns = std::array<std::size_t, 3>;  // of from, to and bytes

// A header may start with a #, and so does a spreadsheet's error, such as #N/A or #REF!.
bool is_comment(std::string_view rest) {
  const std::string_view word = rest.substr(0, rest.find_first_of(" ,;\t|"));
  const bool is_error = word == "#N/A" || (word.find_first_of("!?") == word.size() - 1 &&
                                           lower_case(word) != word && word.size() < rest.size());
  return !is_error && !trim(rest.substr(1)).starts_with("from");
}

// A quoted separator is no separator, so that "1,024" does not pass for two figures.
Words fields_of(std::string_view line) {
  const bool has_separator = line.find_first_of(",;\t|") != std::string_view::npos;
  const std::string_view separators =
      line.find_first_of(";\t|") != std::string_view::npos ? ";\t|" : ",";
  Words fields(1);
  for (bool is_quoted = false; const char& c : line) {
    if (c == '"') {
      is_quoted = !is_quoted;
    } else if (!is_quoted && c == '#' && is_comment({&c, line.data() + line.size()})) {
      break;
    } else if (!is_quoted && separators.find(c) != std::string_view::npos) {
      fields.emplace_back();
    } else if (c != '#') {
      fields.back() += c;
    }
  }
  if (!has_separator) fields = split_at_blanks(fields.front());
  for (std::string& field : fields) field = lower_case(trim(field));
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return fields;
}

std::optional<Columns> columns_named_in(const Words& fields) {
  Columns columns{};
  for (std::size_t index = 0; const char* name : {"from", "to", "bytes"}) {
    if (std::ranges::count(fields, name) != 1) return std::nullopt;
    columns.at(index++) =
        static_cast<std::size_t>(std::ranges::find(fields, name) - fields.begin());
  }
  return columns;
}

int rank_in(const std::string& field, int ranks) {
  const std::int64_t rank = whole_number(field).value_or(-1);
  if (rank < 0 || rank >= INT32_MAX) {
    throw UserError(
        fmt::format("'{:.40}' is no rank. Write from,to,bytes, with ranks from 0.", field));
  }
  if (rank >= ranks) {
    throw UserError(
        fmt::format("there is no rank {} among {} ranks, which count from 0. Start more with -n.",
                    rank, ranks));
  }
  return static_cast<int>(rank);
}

ExchangeFile::Row row_in(const Words& fields, const Columns& columns, std::size_t most_fields,
                         int ranks) {
  if (fields.size() <= std::ranges::max(columns) || fields.size() > most_fields) {
    throw UserError(
        fmt::format("the row has {}. Write from,to,bytes, and no separator within a number.",
                    counted(fields.size(), "field", "fields")));
  }
  const ExchangeFile::Row row{rank_in(fields[columns[0]], ranks),
                              rank_in(fields[columns[1]], ranks), parse_number(fields[columns[2]])};
  if (row.bytes > gibi) throw UserError("the message is larger than the limit of 1 GiB.");
  return row;
}

}  // namespace

ExchangeFile::ExchangeFile(const std::string& path, int ranks) {
  LineReader lines(path, "from,to,bytes");
  std::optional<Columns> columns;
  std::size_t most_fields = 3;
  // What is no row may be a title, if a header follows it.
  std::string first_error;
  while (const auto line = lines.next()) {
    const Words fields = fields_of(*line);
    if (fields.empty()) continue;
    if (const auto named = columns_named_in(fields)) {
      if (!rows_.empty() && !first_error.empty()) break;
      columns = named;
      most_fields = fields.size();
      first_error.clear();
      continue;
    }
    try {
      rows_.push_back(row_in(fields, columns.value_or(Columns{0, 1, 2}), most_fields, ranks));
    } catch (const UserError& error) {
      if (columns) lines.refuse(error.what());
      if (first_error.empty())
        first_error = fmt::format("{}, line {}: {}", path, lines.line_number(), error.what());
    }
    if (rows_.size() > most_rows) lines.refuse("there are more rows than the limit of 1,000,000.");
  }
  if (!first_error.empty()) throw UserError(first_error);
  if (rows_.empty()) throw UserError(path + " has no rows. Write from,to,bytes for each message.");
  std::ranges::sort(rows_, {},
                    [](const Row& row) { return std::tuple(row.from, row.to, row.bytes); });
  std::map<int, std::array<std::size_t, 2>> counts;
  for (const Row& row : rows_) {
    if (std::max(++counts[row.from][0], ++counts[row.to][1]) > most_rows_of_a_rank) {
      throw UserError(path + " gives one rank more messages than the limit of 16,000. Join some.");
    }
  }
}

std::int64_t ExchangeFile::most_bytes() const {
  std::map<int, std::array<std::int64_t, 2>> totals;
  std::int64_t most = 0;
  for (const Row& row : rows_)
    most = std::max({most, totals[row.from][0] += row.bytes, totals[row.to][1] += row.bytes});
  return most;
}

std::int64_t ExchangeFile::digest() const {
  boost::crc_32_type crc;
  crc.process_bytes(rows_.data(), rows_.size() * sizeof(Row));
  return crc.checksum();
}

// Each message takes the first step in which both of its ranks are free.
std::vector<Neighbours> ExchangeFile::neighbours(int ranks) const {
  std::vector<Neighbours> all(static_cast<std::size_t>(ranks));
  std::vector<boost::dynamic_bitset<>> sending(all.size());
  std::vector<boost::dynamic_bitset<>> receiving(all.size());
  for (const Row& row : rows_) {
    const auto from = static_cast<std::size_t>(row.from);
    const auto to = static_cast<std::size_t>(row.to);
    const std::size_t steps = all[from].out.size() + all[to].in.size() + 1;
    const std::size_t length = std::max({steps, sending[from].size(), receiving[to].size()});
    sending[from].resize(length);
    receiving[to].resize(length);
    const std::size_t step = (~(sending[from] | receiving[to])).find_first();
    sending[from][step] = receiving[to][step] = true;
    all[from].out.push_back({row.to, static_cast<int>(step), row.bytes});
    all[to].in.push_back({row.from, static_cast<int>(step), row.bytes});
  }
  for (Neighbours& each : all) {
    std::ranges::sort(each.out, {}, &Transfer::step);
    std::ranges::sort(each.in, {}, &Transfer::step);
  }
  return all;
}

}  // namespace hopmark
