#include "import/osu.hpp"

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <map>
#include <utility>

#include "core/units.hpp"

namespace hopmark {
namespace {

// The programs whose names their titles don't spell.
const std::map<std::string, std::string> programs_by_title{
    {"bandwidth", "bw"},
    {"bi_directional_bandwidth", "bibw"},
    {"multiple_bandwidth_message_rate", "mbw_mr"},
    {"multi_latency", "multi_lat"},
    {"multi_threaded_latency", "latency_mt"},
    {"multi_process_latency", "latency_mp"},
    {"bandwidth_persistent", "bw_persistent"},
    {"bi_directional_bandwidth_persistent", "bibw_persistent"},
    {"put_bandwidth", "put_bw"},
    {"get_bandwidth", "get_bw"},
    {"put_bi_directional_bandwidth", "put_bibw"},
    {"accumulate_latency", "acc_latency"},
    {"get_accumulate_latency", "get_acc_latency"},
    {"fetch_and_op_latency", "fop_latency"},
    {"compare_and_swap_latency", "cas_latency"},
    {"openshmem_put", "oshm_put"},
    {"openshmem_get", "oshm_get"},
    {"openshmem_barrier_latency", "oshm_barrier"},
    {"barrier_latency", "barrier"},
    {"broadcast_latency", "bcast"},
    {"reduce_latency", "reduce"},
    {"allreduce_latency", "allreduce"},
    {"gather_latency", "gather"},
    {"scatter_latency", "scatter"},
    {"allgather_latency", "allgather"},
    {"all_to_all_personalized_exchange_latency", "alltoall"},
    {"reduce_scatter_latency", "reduce_scatter"},
};

const std::map<std::string, Case> osu_equivalents{
    {"latency", {"p2p.pingpong", {}}},
    {"latency_persistent", {"p2p.pingpong", {{"mode", "persistent"}}}},
    {"bw", {"p2p.bandwidth", {{"direction", "one"}}}},
    {"bibw", {"p2p.bandwidth", {{"direction", "both"}}}},
    {"mbw_mr", {"p2p.bandwidth", {{"direction", "one"}}}},
    {"latency_mt", {"p2p.threads", {}}},
    {"put_latency", {"rma.latency", {{"op", "put"}}}},
    {"get_latency", {"rma.latency", {{"op", "get"}}}},
    {"acc_latency", {"rma.latency", {{"op", "accumulate"}}}},
    {"get_acc_latency", {"rma.latency", {{"op", "get_accumulate"}}}},
    {"fop_latency", {"rma.latency", {{"op", "fetch_and_op"}}}},
    {"cas_latency", {"rma.latency", {{"op", "compare_and_swap"}}}},
    {"put_bw", {"rma.bandwidth", {{"op", "put"}, {"direction", "one"}}}},
    {"get_bw", {"rma.bandwidth", {{"op", "get"}, {"direction", "one"}}}},
    {"put_bibw", {"rma.bandwidth", {{"op", "put"}, {"direction", "both"}}}},
    {"oshm_put", {"shmem.put", {}}},
    {"oshm_get", {"shmem.get", {}}},
    {"oshm_barrier", {"shmem.barrier", {}}},
    {"barrier", {"coll.barrier", {}}},
    {"bcast", {"coll.bcast", {}}},
    {"reduce", {"coll.reduce", {}}},
    {"allreduce", {"coll.allreduce", {}}},
    {"gather", {"coll.gather", {}}},
    {"scatter", {"coll.scatter", {}}},
    {"allgather", {"coll.allgather", {}}},
    {"alltoall", {"coll.alltoall", {}}},
    {"reduce_scatter", {"coll.reduce_scatter", {}}},
};

// "mpi_put-cuda bi-directional bandwidth" gives "put_bibw".
std::string program_titled(std::string title) {
  for (const char* build : {"-cuda managed", "-cuda", "-rocm", "-openacc"})
    boost::algorithm::erase_all(title, build);
  std::replace_if(
      title.begin(), title.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, ' ');
  Words words = split_at_blanks(title);
  std::erase(words, "mpi");
  const std::string name = join(words, "_");
  const auto known = programs_by_title.find(name);
  return known == programs_by_title.end() ? name : known->second;
}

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
std::string memory_kinds(const std::string& line) {
  Words kinds;
  for (const std::string& word : split_at_blanks(line)) {
    if (word.starts_with('(') && word.ends_with(')'))
      kinds.push_back(word.substr(1, word.size() - 2));
  }
  return join(kinds, "-");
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

}  // namespace

void OsuHeadings::set(const std::string& axis, Value value) {
  std::erase_if(details_, [&](const auto& detail) { return detail.first == axis; });
  // What OSU does by default needs no mention, and older versions make none.
  const Axes defaults{
      {"datatype", "mpi_char"}, {"memory", "h-h"}, {"pairs", 1}, {"depth", 64}, {"ranks", 2}};
  std::pair setting(axis, std::move(value));
  if (std::count(defaults.begin(), defaults.end(), setting) == 0)
    details_.push_back(std::move(setting));
}

bool OsuHeadings::read_detail(const std::string& line) {
  const Words words = split_at_blanks(line);
  if (line.starts_with("# datatype:")) {
    // hopmark's own programs use the types of its benchmarks.
    if (!tool_.starts_with("hopmark")) set("datatype", last_word(line));
  } else if (line.starts_with("# ranks:")) {
    set("ranks", whole_number(last_word(line)).value_or(0));
  } else if (line.starts_with("# window creation:")) {
    set("window", window_call(line));
  } else if (line.starts_with("# synchronization:")) {
    set("sync", window_call(line));
  } else if (line.starts_with("# send buffer on") || line.starts_with("# rank 0 memory on")) {
    set("memory", memory_kinds(line));
  } else if (line.starts_with("# [ pairs:") && words.size() == 10) {
    set("pairs", whole_number(words[3]).value_or(0));
    set("depth", whole_number(words[8]).value_or(0));
  } else {
    return false;
  }
  return true;
}

void OsuHeadings::read_title(const std::string& title, const std::string& rest) {
  program_ = program_titled(title);
  const std::string last = last_word(rest);
  tool_ = last.starts_with('v') ? "OSU " + last.substr(1) : "OSU";
  if (rest.starts_with(" test (hopmark ")) tool_ = "hopmark " + last.substr(0, last.find(')'));
  details_.clear();
  for (auto& [axis, value] : std::exchange(above_title_, {})) set(axis, value);
  // A line about the buffers may follow and say better.
  for (const std::string accelerator : {"cuda", "rocm", "openacc"}) {
    if (title.find("-" + accelerator) != std::string::npos) set("memory", accelerator);
  }
}

// Warnings name programs too, so only a launcher's command counts.
bool OsuHeadings::read_command(const Words& words) {
  const auto launches = [](const std::string& word) {
    return word.find("mpirun") != std::string::npos || word.find("mpiexec") != std::string::npos ||
           word.ends_with("srun") || word.ends_with("oshrun");
  };
  std::optional<std::int64_t> ranks;
  for (auto word = std::find_if(words.begin(), words.end(), launches); word != words.end();
       ++word) {
    for (const std::string_view option : {"-np", "--np", "-n", "--ntasks=", "--ntasks"}) {
      if (!word->starts_with(option)) continue;
      const bool is_apart = *word == option && word + 1 != words.end();
      if (const auto count = whole_number(is_apart ? word[1] : word->substr(option.size())))
        ranks = std::max(ranks, count);
    }
    const std::string name = word->substr(word->rfind('/') + 1);
    if (!name.starts_with("osu_") || name.find('.') != std::string::npos) continue;
    *this = {};
    program_ = name.substr(4);
    if (ranks) above_title_.emplace_back("ranks", *ranks);
    if (ranks) set("ranks", *ranks);
    return true;
  }
  return false;
}

OsuHeadings::Seen OsuHeadings::read(const std::string& line) {
  constexpr std::string_view start = "# osu ";
  if (const auto end = line.find(" test");
      line.starts_with(start) && end != std::string::npos && end > start.size()) {
    read_title(line.substr(start.size(), end - start.size()), line.substr(end));
    return Seen::title;
  }
  const Words words = split_at_blanks(line);
  if (line.starts_with("# number of ") && words.size() == 6 &&
      (words[3] == "sender" || words[3] == "receiver")) {
    above_title_.emplace_back(words[3] + "s", whole_number(words[5]).value_or(0));
    return Seen::title;
  }
  if (read_detail(line)) return Seen::detail;
  // A title may have been cut off and the command kept.
  return read_command(words) ? Seen::title : Seen::nothing;
}

std::optional<TableColumns> OsuHeadings::columns_of(const std::string& line) {
  if (!line.starts_with("# size ") && !line.starts_with("# avg latency") &&
      !line.starts_with("# overall(")) {
    return std::nullopt;
  }
  const Words names = column_names(line.substr(1));
  TableColumns columns{.count = names.size(), .has_size = names.front() == "size"};
  columns.figure = columns.has_size ? 1 : 0;
  const std::string figure = columns.figure < names.size() ? names[columns.figure] : "";
  if (figure.find("mb/s") != std::string::npos) {
    columns.unit = TableColumns::Figure::megabytes_per_s;
  } else if (figure == "messages/s") {
    columns.unit = TableColumns::Figure::messages_per_s;
  } else if (!figure.ends_with("(us)")) {
    return std::nullopt;
  }
  const auto validation = std::find(names.begin(), names.end(), "validation");
  if (validation != names.end()) columns.validation = validation - names.begin();
  return columns;
}

TableHeading OsuHeadings::heading(const TableColumns& columns) const {
  const bool names_rate = program_.find("bw") != std::string::npos ||
                          program_.find("bandwidth") != std::string::npos ||
                          program_.find("rate") != std::string::npos || program_.ends_with("_mr");
  if (program_.empty() || names_rate == (columns.unit == TableColumns::Figure::microseconds)) {
    throw Ambiguous(
        "no title says which benchmark this table is from. Keep its '# OSU … Test' line above it.");
  }
  const auto ours = osu_equivalents.find(program_);
  const bool is_in_host_memory = Case{"", details_}.find("memory") == nullptr;
  Case which = ours != osu_equivalents.end() && is_in_host_memory ? ours->second
                                                                  : Case{"osu_" + program_, {}};
  which.axes.insert(which.axes.end(), details_.begin(), details_.end());
  return {tool_, which};
}

}  // namespace hopmark
