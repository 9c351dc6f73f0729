#include "store/import/nccl.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <utility>

#include "base/units.hpp"

namespace hopmark {

namespace {

bool is_time_column(const std::string& name) { return name == "time" || name == "cputime"; }
bool is_error_column(const std::string& name) { return name == "#wrong" || name == "error"; }

bool starts(const Words& words, const Words& start) {
  return words.size() >= start.size() && std::equal(start.begin(), start.end(), words.begin());
}

// Long times lose their decimals, and then take an exponent.
TableRow nccl_row(std::int64_t size, const std::string& time) {
  const auto microseconds = real_number(time);
  if (!microseconds || !(*microseconds >= 0 && *microseconds < 1e15) || size > max_number) {
    throw Ambiguous(fmt::format(
        "'{}' is not a time as nccl-tests prints it. Keep the table as it was printed.", time));
  }
  TableRow row{size};
  if (*microseconds < 1e-9) return row;
  const std::string digits = time.substr(0, time.find('e'));
  const std::size_t decimals = digits.size() - std::min(digits.find('.'), digits.size() - 1) - 1;
  row.time_s = *microseconds / 1e6;
  row.rounding =
      0.5 * std::pow(10.0, -static_cast<double>(decimals)) / real_number(digits).value_or(1);
  return row;
}

void read_figure(const std::string& column, const std::string& cell, NcclRun::Figures& figures) {
  const double figure = real_number(cell.substr(0, cell.find('*'))).value_or(NAN);
  if (column == "algbw" && std::isfinite(figure)) figures.algorithm_gb_per_s = figure;
  if (column == "busbw" && std::isfinite(figure)) figures.bus_gb_per_s = figure;
  if (is_error_column(column) && cell != "n/a") {
    figures.error = figure;
    figures.is_marked = cell.ends_with('*');
  }
}

bool starts_row(const Words& words) {
  return words.size() > 2 && whole_number(words[0]) >= 0 && whole_number(words[1]) &&
         is_letter(words[2][0]) && words[2] != "n/a";
}

// Another message may touch the figure. NCCL's own start with a host, which may start with a digit.
std::string figure_at_start(std::string_view word, const std::vector<NcclRun::Device>& devices) {
  if (word.find(':') != std::string_view::npos) {
    std::size_t end = word.size();
    for (const NcclRun::Device& device : devices) end = std::min(end, word.find(device.host + ":"));
    word = word.substr(0, end);
  }
  if (word.starts_with("n/a")) return "n/a";
  if (is_among(word, "nan -nan inf")) return std::string(word);
  std::size_t end = word.find_first_not_of("0123456789.,-");
  if (end != std::string_view::npos && end > 0 &&
      (word.substr(end).starts_with("e+") || word.substr(end).starts_with("e-")))
    end = word.find_first_not_of("0123456789", end + 2);
  if (end != std::string_view::npos && end > 0 && word[end] == '*') ++end;
  word = word.substr(0, end);
  return word.find_first_of("0123456789") == std::string_view::npos ? "" : std::string(word);
}

}  // namespace

void NcclReader::close(Tables& found) {
  if (!open_) return;
  drop_cut_row(found);
  OpenRun open = *std::exchange(open_, std::nullopt);
  if (open.ends < open.starts) {
    found.gaps.push_back(open.begun_at + " starts a run of nccl-tests that does not reach its end");
  } else if (open.run.rows.empty() && !open.columns.empty()) {
    found.gaps.push_back(open.run.place + " has a header without rows");
  }
  NcclRun& run = open.run;
  const bool repeats_rows =
      run.rows.size() > 1 && run.rows[0].size == run.rows[1].size && run.rows[0].size > 0;
  if (open.starts > 1 && (open.ends > 1 || repeats_rows)) {
    run.copies = open.starts;
    found.notes.push_back(fmt::format(
        "{}: {} processes each ran alone, as nccl-tests does when it is built without MPI=1, so "
        "these times say nothing of the network",
        open.begun_at, run.copies));
  } else {
    run.devices.erase(run.devices.begin(),
                      run.devices.begin() + static_cast<std::ptrdiff_t>(open.first_own_device));
  }
  run.mentions_rocm = std::exchange(mentions_rocm_, false);
  std::ranges::move(tables_of(std::move(run)), std::back_inserter(found.tables));
}

// Starts that no row lies between may be those of several processes.
NcclReader::Seen NcclReader::begin(const std::string& place, Tables& found) {
  if (open_ && open_->run.rows.empty() && open_->cells.empty() && open_->ends == 0 &&
      !open_->has_died)
    return Seen::heading;
  close(found);
  open_ = OpenRun();
  open_->begun_at = place;
  open_->run.path = path_;
  return Seen::title;
}

// "# rank 0 group 0 pid 41 on n1 device 0 [0x1a] nvidia a100"; old versions have no group.
void NcclReader::read_device(const Words& words) {
  const auto after = [&](const char* name) {
    const auto at = std::ranges::find(words, name);
    return words.end() - at > 1 ? at[1] : "";
  };
  const auto rank = whole_number(after("rank"));
  if (!rank || *rank < 0 || *rank > max_number) return;
  run().devices.push_back({*rank, after("group"), after("on"),
                           join({std::ranges::find(words, "device"), words.end()}, " ")});
}

void NcclReader::read_header(const Words& words, const std::string& place) {
  Words columns(words.begin() + 1, words.end());
  if (std::ranges::none_of(columns, is_time_column))
    throw Ambiguous("this table has no column of times. Keep its header as it was printed.");
  while (!is_error_column(columns.back()) && columns.back() != "busbw" &&
         !is_time_column(columns.back()))
    columns.pop_back();
  run().place = place;
  run().is_on_cpu_clock = std::ranges::count(columns, "cputime") > 0;
  run().counts_errors = std::ranges::count(columns, "error") == 0;
  if (const std::string named = std::exchange(named_program_, "");
      !named.empty() && !open_->has_title)
    run().program = named;
  open_->columns = std::move(columns);
}

bool NcclReader::read_end(const Words& words, const std::string& place, Tables& found) {
  const bool has_failed = std::ranges::count(words, "failed") > 0;
  if (starts(words, {"#", "out", "of", "bounds"})) {
    if (has_failed && (!open_ || run().rows.empty()))
      found.gaps.push_back(place + " reports wrong data");
    if (open_ && run().is_in_bounds != false) run().is_in_bounds = !has_failed;
    return true;
  }
  if (!starts(words, {"#", "avg", "bus", "bandwidth"})) return false;
  if (has_failed) found.gaps.push_back(place + " reports too low a bus bandwidth");
  if (open_ && ++open_->ends >= open_->starts) close(found);
  return true;
}

NcclReader::Seen NcclReader::read_start(const Words& words, const std::string& place,
                                        Tables& found) {
  if (words.size() > 3 && words[1].ends_with("ccl-tests") && words[2] == "version") {
    const Seen seen = begin(place, found);
    run().version = words[3];
    mentions_rocm_ = mentions_rocm_ || words[1] == "rccl-tests";
    return seen;
  }
  if (words.size() > 4 && starts(words, {"#", "collective", "test", "starting:"})) {
    // One that died early leaves its start open.
    if (open_ && open_->has_title && run().program != words[4]) note_death();
    const std::string version = open_ && run().rows.empty() ? run().version : "";
    const Seen seen = begin(place, found);
    run().version = version;
    run().program = words[4];
    open_->has_title = true;
    return seen;
  }
  if (words[1] == "nthread") {
    const Seen seen = begin(place, found);
    if (open_->starts++ == 0) open_->begun_at = place;
    open_->first_own_device = run().devices.size();
    return seen;
  }
  return Seen::nothing;
}

NcclReader::Seen NcclReader::read_comment(const Words& words, const std::string& place,
                                          Tables& found) {
  if (words.size() < 2) return Seen::nothing;
  if (const Seen seen = read_start(words, place, found); seen != Seen::nothing) return seen;
  // A log may have lost the lines above; and one process of several may be behind the others.
  const auto go_on = [&] { return open_ && open_->starts > 1 ? Seen::own : begin(place, found); };
  if (words[1] == "rank" && std::ranges::count(words, "pid") > 0) {
    const Seen seen = go_on();
    read_device(words);
    return seen == Seen::title ? seen : Seen::own;
  }
  if (words[1] == "out-of-place" || words[1] == "in-place") {
    const Seen seen = go_on();
    open_->are_in_place.clear();
    for (const std::string& word : words) {
      if (word.ends_with("-place")) open_->are_in_place.push_back(word == "in-place");
    }
    return seen;
  }
  if (starts(words, {"#", "size", "count", "type"})) {
    go_on();
    read_header(words, place);
    return Seen::header;
  }
  const bool is_known = starts(words, {"#", "collective", "test", "concluded:"}) ||
                        starts(words, {"#", "gpu", "memory", "usage"}) ||
                        starts(words, {"#", "errors", "with"}) || words[1] == "(b)";
  return is_known || read_end(words, place, found) ? Seen::own : Seen::nothing;
}

void NcclReader::add_row() {
  NcclRun::Row row;
  const Words cells = std::exchange(open_->cells, {});
  row.size = whole_number(cells[0]).value_or(0);
  for (std::size_t column = 0; column < cells.size(); ++column) {
    const std::string& name = open_->columns[column];
    const std::string& cell = cells[column];
    if (name == "count") row.count = whole_number(cell).value_or(0);
    if (name == "type") row.datatype = cell;
    if (name == "redop" && cell != "none") row.op = cell;
    if (name == "root") row.root = whole_number(cell).value_or(-1);
    if (is_time_column(name)) {
      const std::size_t index = row.figures.size();
      const std::vector<bool>& places = open_->are_in_place;
      row.figures.push_back(
          {index < places.size() ? places[index] : index > 0, nccl_row(row.size, cell)});
    }
    if (!row.figures.empty()) read_figure(name, cell, row.figures.back());
  }
  run().rows.push_back(std::move(row));
}

void NcclReader::drop_cut_row(Tables& found) {
  if (!open_->cells.empty()) found.gaps.push_back(open_->row_place + " has a row that is cut off");
  open_->cells.clear();
}

// A message may come between the pieces of a row, which then goes on in a later line.
bool NcclReader::read_cells(const Words& words, const std::string& place, Tables& found) {
  Words& cells = open_->cells;
  const Words& columns = open_->columns;
  if (starts_row(words)) {
    drop_cut_row(found);
    open_->row_place = place;
  } else if (cells.empty() || words.size() < 2 || !real_number(words[0]) ||
             !real_number(words[1])) {
    return false;
  }
  for (const std::string& word : words) {
    const std::string figure = figure_at_start(word, run().devices);
    // Some programs leave the operation blank.
    if (columns[cells.size()] == "redop" && !figure.empty()) cells.emplace_back();
    const bool is_name = is_among(columns[cells.size()], "type redop");
    if (!is_name && figure.empty()) break;
    cells.push_back(is_name ? word : figure);
    if (cells.size() == columns.size()) add_row();
    if (cells.empty() || cells.back() != word) break;
  }
  return true;
}

NcclReader::Seen NcclReader::read(const std::string& line, const std::string& place,
                                  Tables& found) {
  if (line.starts_with("# ")) return read_comment(split_at_blanks(line), place, found);
  if (!open_ || open_->columns.empty()) return Seen::nothing;
  // A row is printed in pieces, and Open MPI may put its tag and the time before each.
  constexpr std::string_view tag_end = "<stdout>:";
  bool has_cells = false;
  for (std::size_t start = 0; start < line.size();) {
    const std::size_t end = std::min(line.find(tag_end, start), line.size());
    if (read_cells(split_at_blanks(line.substr(start, end - start)), place, found))
      has_cells = true;
    start = end + tag_end.size();
  }
  return has_cells ? Seen::row : Seen::nothing;
}

// Older versions do not print their program's name, but a log may have its command.
void NcclReader::read_other(const std::string& line) {
  for (const char* sign : {"rccl-tests:", "rccl version", "hip version", "rocm version"})
    mentions_rocm_ = mentions_rocm_ || line.find(sign) != std::string::npos;
  if (line.starts_with('#') || line.find("_perf") == std::string::npos) return;
  for (const std::string& word : split_at_blanks(line)) {
    if (word.ends_with("_perf")) named_program_ = word.substr(word.rfind('/') + 1);
  }
}

}  // namespace hopmark
