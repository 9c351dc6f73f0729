#include "store/import/osu.hpp"

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <map>
#include <utility>

#include "base/units.hpp"
#include "catalog/memory.hpp"
#include "store/import/equivalents.hpp"
#include "store/import/osu_programs.hpp"

namespace hopmark {
namespace {

constexpr std::string_view title_start = "# osu ";

std::string last_word(const std::string& line) {
  std::string word = line.substr(line.rfind(' ') + 1);
  if (word.ends_with('.')) word.pop_back();
  return word;
}

// "mpi_win_post/start/complete/wait" gives "pscw", "mpi_win_lock/unlock" gives "lock".
std::string window_call(const std::string& line) {
  std::string call = last_word(line);
  boost::algorithm::erase_all(call, "mpi_win_");
  call = call.substr(0, call.find('/'));
  if (call == "create_dynamic") return "dynamic";
  return call == "post" ? "pscw" : call;
}

// The letters in "send buffer on device (d) and receive buffer on host (h)".
Words memory_kinds(const std::string& line) {
  Words kinds;
  for (const std::string& word : split_at_blanks(line)) {
    if (word.starts_with('(') && word.ends_with(')'))
      kinds.push_back(word.substr(1, word.size() - 2));
  }
  return kinds;
}

// A column's name may have blanks; it ends with a unit in brackets, or is one of a few words.
Words column_names(const std::string& header) {
  const Words alone{"size", "mb/s", "messages/s", "validation", "iterations"};
  Words names{""};
  for (const std::string& word : split_at_blanks(header)) {
    names.back() += word;
    if (word.ends_with(')') || std::count(alone.begin(), alone.end(), word) > 0)
      names.emplace_back();
  }
  std::erase(names, "");
  return names;
}

// The letter of a short or a long option, and the value that is attached to it.
std::pair<char, std::string> option_in(const std::string& word) {
  static const std::map<std::string, char> letters{
      {"--message-size", 'm'}, {"--iterations", 'i'},  {"--warmup", 'x'},
      {"--mem-limit", 'M'},    {"--type", 'T'},        {"--win-options", 'w'},
      {"--sync-option", 's'},  {"--num-pairs", 'p'},   {"--print-rate", 'R'},
      {"--window-size", 'W'},  {"--accelerator", 'd'}, {"--full", 'f'},
      {"--validation", 'c'},   {"--tail-lat", 'z'},    {"--vary-window", 'V'},
      {"--buffer-num", 'b'}};
  if (word.size() > 1 && word[0] == '-' && word[1] != '-') return {word[1], word.substr(2)};
  const std::string name = word.substr(0, word.find('='));
  return {letters.contains(name) ? letters.at(name) : ' ',
          word.substr(std::min(word.size(), name.size() + 1))};
}

bool names_memory(const std::string& word) {
  return std::ranges::count(Words{"h", "d", "m", "md", "mh"}, lower_case(word)) > 0;
}

}  // namespace

void OsuHeadings::set(const std::string& axis, Value value) {
  std::erase_if(details_, [&](const auto& detail) { return detail.first == axis; });
  // What OSU does by default needs no mention, and older versions make none.
  const Axes defaults{{"datatype", "mpi_char"}, {"pairs", 1}, {"depth", 64}};
  std::pair setting(axis, std::move(value));
  if (std::count(defaults.begin(), defaults.end(), setting) == 0)
    details_.push_back(std::move(setting));
}

bool OsuHeadings::read_detail(const std::string& line) {
  const Words words = split_at_blanks(line);
  if (line.starts_with("# datatype:")) {
    set(axis::datatype, last_word(line));
  } else if (line == "# buffers: multiple") {
    set(axis::options, "-b multiple");
  } else if (line == "# in place") {
    set(axis::options, "-l");
  } else if (line == "# message rate profile" || line.starts_with("# uni-directional bandwidth")) {
    is_rate_profile_ = line.ends_with("profile");
  } else if (line.starts_with("# ranks:")) {
    set(axis::ranks, whole_number(last_word(line)).value_or(0));
  } else if (line.starts_with("# window creation:")) {
    set(axis::window, window_call(line));
  } else if (line.starts_with("# synchronization:")) {
    set(axis::sync, window_call(line));
  } else if (line.starts_with("# send buffer on") || line.starts_with("# rank 0 memory on")) {
    // Then the command above was that of an earlier table.
    if (!memory_letters_.empty() && memory_letters_ != memory_kinds(line)) forget_command();
    memory_letters_ = memory_kinds(line);
  } else if (line.starts_with("# [ pairs:") && words.size() == 10) {
    set(axis::pairs, whole_number(words[3]).value_or(0));
    varies_window_ = words[8] == "varied";
    if (!varies_window_) set(axis::depth, whole_number(words[8]).value_or(0));
  } else {
    return false;
  }
  return true;
}

void OsuHeadings::read_title(const std::string& title, const std::string& rest) {
  const OsuTitle meaning = read_osu_title(title, command_ ? command_->program : "");
  program_ = meaning.program;
  if (std::exchange(has_topology_, false) && program_ == "alltoallw")
    program_ = "neighbor_alltoallw";
  const std::string last = last_word(rest);
  tool_ = last.starts_with('v') ? "OSU " + last.substr(1) : "OSU";
  if (rest.starts_with(" test (hopmark ")) tool_ = "hopmark " + last.substr(0, last.find(')'));
  details_.clear();
  largest_size_.reset();
  memory_letters_.clear();
  accelerator_.clear();
  knows_arguments_ = varies_window_ = is_rate_profile_ = false;
  for (auto& [axis, value] : std::exchange(above_title_, {})) set(axis, value);
  if (command_) read_arguments(*command_);
  if (accelerator_.empty()) accelerator_ = meaning.accelerator;
}

// The letters place the buffers of a pair, and the accelerator those of a collective.
Axes OsuHeadings::with_memory(Axes details, bool is_pairwise) const {
  const auto kind_of = [&](const std::string& letter) -> std::string {
    if (letter == "d")
      return accelerator_.empty() || accelerator_ == "managed" ? "cuda" : accelerator_;
    if (letter == "m") return "managed";
    return letter == "h" ? host_memory : letter;
  };
  std::string own =
      accelerator_.empty() || (is_pairwise && knows_arguments_) ? host_memory : accelerator_;
  if (is_pairwise && own != host_memory) own = "unknown";
  if (!memory_letters_.empty()) own = kind_of(memory_letters_.front());
  const std::string other = memory_letters_.empty() ? own : kind_of(memory_letters_.back());
  if (own != host_memory) details.emplace_back(axis::memory, own);
  if (other != own) details.emplace_back(axis::peer_memory, other);
  // Whatever its heading says, OSU creates a window in memory that it has allocated itself.
  if (needs_gpu(Case{"", details})) {
    std::ranges::replace(details, Axes::value_type(axis::window, "allocate"),
                         Axes::value_type(axis::window, "create"));
  }
  return details;
}

// Options that change no figure, or that the heading repeats, leave no trace.
void OsuHeadings::read_arguments(const LoggedCommand& command) {
  if (command.ranks) set(axis::ranks, *command.ranks);
  knows_arguments_ = true;
  Words others;
  const auto end = std::ranges::find(command.arguments, ":");
  for (auto word = command.arguments.begin(); word != end; ++word) {
    if (names_memory(*word)) {
      memory_letters_.push_back(lower_case(*word));
      continue;
    }
    auto [letter, value] = option_in(*word);
    if (std::string_view("fczV").find(letter) != std::string_view::npos) continue;
    if (std::string_view("mixMTwspRWdbu").find(letter) == std::string_view::npos) {
      others.push_back(*word);
      continue;
    }
    if (value.empty() && word + 1 != end) value = *++word;
    if (letter == 'm') largest_size_ = whole_number(value.substr(value.find(':') + 1));
    if (letter == 'W') set(axis::depth, whole_number(value).value_or(0));
    if (letter == 'd') accelerator_ = lower_case(value);
    if (letter == 'b' && value != "single") append(others, {"-b", value});
  }
  if (!others.empty()) set(axis::options, join(others, " "));
}

void OsuHeadings::read_command(const LoggedCommand& command) {
  *this = {};
  program_ = command.program.substr(4);
  command_ = command;
  read_arguments(command);
}

bool OsuHeadings::is_title(const std::string& line) {
  const auto end = line.find(" test");
  return line.starts_with(title_start) && end != std::string::npos && end > title_start.size();
}

OsuHeadings::Seen OsuHeadings::read(const std::string& line) {
  if (is_title(line)) {
    const auto end = line.find(" test");
    read_title(line.substr(title_start.size(), end - title_start.size()), line.substr(end));
    return Seen::title;
  }
  if (line.starts_with("time took to create topology")) has_topology_ = true;
  const Words words = split_at_blanks(line);
  if (line.starts_with("# number of ") && words.size() == 6 &&
      (words[3] == "sender" || words[3] == "receiver")) {
    above_title_.emplace_back(words[3] + "s", whole_number(words[5]).value_or(0));
    return Seen::detail;
  }
  return read_detail(line) ? Seen::detail : Seen::nothing;
}

std::optional<TableColumns> OsuHeadings::columns_of(const std::string& line) const {
  if (varies_window_ && line.starts_with("# 1 ")) {
    TableColumns columns{
        .has_size = true, .figure = 1, .unit = TableColumns::Figure::megabytes_per_s};
    for (const std::string& word : split_at_blanks(line.substr(1)))
      columns.depths.push_back(whole_number(word).value_or(0));
    columns.count = 1 + columns.depths.size();
    return columns;
  }
  const std::string header = line.substr(line.starts_with("# ") ? 2 : 0);
  if (!line.starts_with("# size ") && !line.starts_with("# avg latency") &&
      !header.starts_with("overall(")) {
    return std::nullopt;
  }
  const Words names = column_names(header);
  const auto place_of = [&](const char* name) -> std::optional<std::size_t> {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) return std::nullopt;
    return found - names.begin();
  };
  TableColumns columns{.count = names.size(),
                       .has_size = names.front() == "size",
                       .validation = place_of("validation"),
                       .slowest = place_of("maxlatency(us)"),
                       .is_mean_alone = names.back() == "avglatency(us)"};
  // The other times of an overlap's table include computing.
  columns.figure = place_of("purecomm.(us)").value_or(columns.has_size ? 1 : 0);
  const std::string figure = columns.figure < names.size() ? names[columns.figure] : "";
  if (figure.find("mb/s") != std::string::npos) {
    columns.unit = TableColumns::Figure::megabytes_per_s;
  } else if (figure == "messages/s") {
    columns.unit = TableColumns::Figure::messages_per_s;
  } else if (!figure.ends_with("(us)")) {
    return std::nullopt;
  }
  return columns;
}

// "nprocs: 64, min: 310 ms, max: 402 ms, avg: 377 ms". Its maximum is what mpi.startup measures.
std::optional<std::pair<TableHeading, TableRow>> OsuHeadings::startup_in(
    const std::string& line) const {
  const Words words = split_at_blanks(line);
  if (program_ != "init" || words.size() != 11 || words[0] != "nprocs:" || words[5] != "max:")
    return std::nullopt;
  const auto ranks = whole_number(split(words[1], ',').front());
  const auto most_ms = whole_number(words[6]);
  if (!ranks || !most_ms || most_ms < 0)
    throw Ambiguous("this is no line of osu_init. Keep it as it was printed.");
  TableRow row;
  if (most_ms > 0) {
    row = {.size = {},
           .time_s = 1e-3 * static_cast<double>(*most_ms),
           .rounding = 1 / static_cast<double>(*most_ms)};
  }
  return std::pair(TableHeading{tool_, {"mpi.startup", {{axis::ranks, *ranks}}}}, row);
}

TableHeading OsuHeadings::heading(const TableColumns& columns) const {
  const bool names_rate =
      program_.find("bw") != std::string::npos || program_.find("bandwidth") != std::string::npos ||
      program_.find("rate") != std::string::npos || program_.find("_mr") != std::string::npos;
  if (program_.empty() || names_rate == (columns.unit == TableColumns::Figure::microseconds)) {
    throw Ambiguous(
        "no title says which benchmark this table is from. Keep its '# OSU … Test' line above it.");
  }
  const bool is_pairwise = names_rate || program_.starts_with("latency") ||
                           program_.ends_with("_latency") || program_ == "multi_lat" ||
                           program_.starts_with("upc_mem") || program_.starts_with("upcxx_async");
  // NCCL takes only buffers on a GPU.
  const bool places_each_buffer = is_pairwise && !program_.starts_with("xccl_");
  const std::string program = program_ == "oshm_put_nb" && columns.figure > 1
                                  ? "oshm_put_overlap"  // under the same title
                                  : program_;
  TableHeading heading{
      tool_, case_of_osu_table(program, with_memory(details_, places_each_buffer), tool_)};
  const bool is_shmem = program_.starts_with("oshm");
  if (!is_pairwise && !is_shmem) heading.meaning = "mean over the ranks";
  heading.largest_size = largest_size_;
  heading.usual_largest_size = is_pairwise && !is_shmem ? 4 * mebi : mebi;
  return heading;
}

}  // namespace hopmark
