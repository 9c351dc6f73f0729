#include "store/import/nccl.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <utility>

#include "base/units.hpp"

namespace hopmark {

namespace {

bool is_time_column(const std::string& name) { return name == "time" || name == "cputime"; }

// Long times lose their decimals, and then take an exponent.
TableRow nccl_row(const std::string& size, const std::string& time) {
  const auto microseconds = real_number(time);
  if (!microseconds || !(*microseconds >= 0 && *microseconds < 1e15) ||
      !(whole_number(size) <= max_number)) {
    throw Ambiguous(fmt::format(
        "'{}' is not a time as nccl-tests prints it. Keep the table as it was printed.", time));
  }
  TableRow row{whole_number(size)};
  if (*microseconds < 1e-9) return row;
  const std::string digits = time.substr(0, time.find('e'));
  const std::size_t decimals = digits.size() - std::min(digits.find('.'), digits.size() - 1) - 1;
  row.time_s = *microseconds / 1e6;
  row.rounding =
      0.5 * std::pow(10.0, -static_cast<double>(decimals)) / real_number(digits).value_or(1);
  return row;
}

}  // namespace

void NcclTables::close(Tables& found) {
  if (!begun_at_.empty())
    found.gaps.push_back(begun_at_ + " starts a run of nccl-tests that does not reach its end");
  begun_at_.clear();
  columns_.clear();
}

bool NcclTables::read_preamble(const Words& words, const std::string& place, Tables& found) {
  const auto starts = [&](const Words& start) {
    return words.size() > start.size() && std::equal(start.begin(), start.end(), words.begin());
  };
  if (starts({"#", "nccl-tests", "version"})) {
    version_ = " " + words[3];
  } else if (starts({"#", "collective", "test", "starting:"})) {
    program_ = words[4];
  } else if (starts({"#", "nthread"})) {
    close(found);
    begun_at_ = place;
    ranks_ = 0;
  } else if (starts({"#", "rank"}) && std::ranges::count(words, "pid") > 0) {
    ++ranks_;
  } else if (starts({"#", "size", "count", "type"})) {
    columns_.assign(words.begin() + 1, words.end());
    tables_.clear();
    if (std::ranges::none_of(columns_, is_time_column))
      throw Ambiguous("this table has no column of times. Keep its header as it was printed.");
  } else if (starts({"#", "avg", "bus", "bandwidth"})) {
    *this = {};
  } else {
    return false;
  }
  return true;
}

void NcclTables::read_row(const Words& words, const std::string& place, Tables& found) {
  Axes axes{{axis::memory, "cuda"}};
  if (ranks_ > 0) axes.emplace_back(axis::ranks, ranks_);
  bool is_in_place = false;
  Table* table = nullptr;
  for (std::size_t column = 0; column < columns_.size() && column < words.size(); ++column) {
    const std::string& name = columns_[column];
    const std::string& word = words[column];
    if (name == "type") axes.emplace_back(axis::datatype, word);
    if (name == "redop" && word != "none") axes.emplace_back(axis::op, word);
    if (name == "root" && whole_number(word) >= 0)
      axes.emplace_back("root", whole_number(word).value());
    if (is_time_column(name)) {
      Axes its = axes;
      its.emplace_back(axis::place, std::exchange(is_in_place, true) ? "in_place" : "separate");
      const auto [entry, is_new] = tables_.try_emplace(its, found.tables.size());
      if (is_new) {
        found.tables.push_back({{"nccl-tests" + version_,
                                 {program_, its},
                                 1,
                                 name == "time" ? "one call" : "one call, on the CPU's clock"},
                                {.has_size = true},
                                place});
      }
      table = &found.tables[entry->second];
      table->rows.push_back(nccl_row(words[0], word));
    } else if (name == "#wrong" && table != nullptr && word != "n/a" && real_number(word) != 0) {
      table->rows.back().status = Status::wrong;
      table->rows.back().detail = fmt::format("the tool's own check found {} wrong elements", word);
    }
  }
}

bool NcclTables::read(const std::string& line, const std::string& place, Tables& found) {
  const Words words = split_at_blanks(line);
  if (read_preamble(words, place, found)) return true;
  if (words.size() > 2 && is_within_table() && whole_number(words[0]) >= 0 &&
      whole_number(words[1])) {
    const auto last =
        std::find(columns_.rbegin(), columns_.rend(), "busbw").base() - columns_.begin();
    if (std::ssize(words) <= last) {
      found.gaps.push_back(place + " has a row that is cut off");
    } else {
      read_row(words, place, found);
    }
    return true;
  }
  // Older versions do not print their program's name, but a log may have its command.
  for (const std::string& word : line.starts_with('#') ? Words() : words) {
    if (word.ends_with("_perf")) program_ = word.substr(word.rfind('/') + 1);
  }
  return false;
}

}  // namespace hopmark
