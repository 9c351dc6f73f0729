#include "store/import/imb.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "base/units.hpp"

namespace hopmark {
namespace {

const std::map<std::string, TableHeading> imb_benchmarks{
    {"pingpong", {"", {"p2p.pingpong", {}}}},
    {"pingpongspecificsource", {"", {"p2p.pingpong", {}}}},
    {"pingponganysource", {"", {"p2p.pingpong", {{axis::source, "any"}}}}},
    {"uniband", {"", {"p2p.bandwidth", {{axis::direction, "one"}, {axis::buffers, "single"}}}}},
    {"biband", {"", {"p2p.bandwidth", {{axis::direction, "both"}, {axis::buffers, "single"}}}}},
    {"pingping", {"", {"PingPing", {}}}},
    {"sendrecv", {"", {"Sendrecv", {}}, 2}},
    {"exchange", {"", {"Exchange", {}}, 4}},
};

// The messages in flight in Uniband and Biband, which their tables do not tell.
std::int64_t default_depth_of(const std::string& version) {
  const Words parts = split(version, '.');
  const std::pair release(whole_number(parts.front()).value_or(0),
                          parts.size() > 1 ? whole_number(parts[1]).value_or(0) : 0);
  return release >= decltype(release)(2021, 2) ? 256 : 64;
}

}  // namespace

// The calling sequence may break its line between an option and its value.
void ImbHeadings::read_options(const Words& words) {
  for (const std::string& word : words) {
    if (word == "#") continue;
    if (std::exchange(awaits_depth_, word == "-window_size")) {
      depth_ = whole_number(word).value_or(depth_);
    }
    const Words changing{"-off_cache", "-sync",           "-root_shift",
                         "-data_type", "-red_data_type",  "-contig_type",
                         "-map",       "-mem_alloc_type", "-thread_level"};
    if (std::exchange(awaits_value_, std::ranges::count(changing, word) > 0) || awaits_value_)
      options_.push_back(word);
  }
}

bool ImbHeadings::read(const std::string& line) {
  const Words words = split_at_blanks(line);
  if (line.starts_with("# calling sequence")) options_.clear();
  if (line.starts_with('#')) read_options(words);
  if (words.size() == 3 && words[0] == "#" && words[1] == "benchmarking") {
    name_ = words[2];
    details_.clear();
    return true;
  }
  if (line.starts_with("# #processes = ")) {
    const auto ranks = whole_number(split(words[3], ';').front());
    if (!ranks) throw Ambiguous("this is no number of processes. Keep the line as it was printed.");
    details_.emplace_back(axis::ranks, *ranks);
  } else if (line.starts_with("# (") && words.size() > 5 && words[3] == "groups") {
    details_.emplace_back("groups", whole_number(words[2]).value_or(0));
    details_.emplace_back(axis::ranks, whole_number(words[5]).value_or(0));
  } else if (line.starts_with("# mode:")) {
    std::erase_if(details_, [](const auto& detail) { return detail.first == "epochs"; });
    details_.emplace_back("epochs", words.back());
  } else if (line.starts_with("# intel") && line.find("mpi benchmark") != std::string::npos) {
    const auto version = std::find_if(words.begin(), words.end(), [](const std::string& word) {
      return word.size() > 1 && is_digit(word[word[0] == 'v' ? 1 : 0]);
    });
    if (version != words.end()) {
      const std::string number = version->substr(0, version->find(','));
      version_ = " " + number;
      depth_ = default_depth_of(number);
      options_.clear();
    }
  }
  return false;
}

// The Mbytes/sec column is never read: some versions count 2^20 bytes there, and others 10^6.
std::optional<TableColumns> ImbHeadings::columns_of(const std::string& line) {
  const bool has_group = line.starts_with("group #");
  const std::string header = line.substr(has_group ? 6 : 0);
  if (!header.starts_with("#bytes #repetitions") && !header.starts_with("#repetitions "))
    return std::nullopt;
  const Words names = split_at_blanks(header);
  const auto place_of = [&](const char* name) -> std::optional<std::size_t> {
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) return std::nullopt;
    return found - names.begin();
  };
  TableColumns columns{.count = names.size(),
                       .has_size = names[0] == "#bytes",
                       .validation = place_of("defects"),
                       .has_group = has_group};
  for (const char* name : {"t[usec]", "t_max[usec]", "t_pure[usec]", "t_avg[usec]", "msg/sec"}) {
    if (const auto place = place_of(name)) {
      columns.figure = *place;
      if (names[*place] == "msg/sec") columns.unit = TableColumns::Figure::messages_per_s;
      return columns;
    }
  }
  throw Ambiguous("this table has no column of times in usec. Keep its header as it was printed.");
}

TableHeading ImbHeadings::take_heading() {
  if (name_.empty()) {
    throw Ambiguous(
        "no title says which benchmark this table is from. Keep its '# Benchmarking' line above "
        "it.");
  }
  std::string name = std::exchange(name_, "");
  const bool is_multi = name.starts_with("multi-");
  const auto known = imb_benchmarks.find(name.substr(is_multi ? 6 : 0));
  TableHeading heading = known != imb_benchmarks.end() ? known->second : TableHeading();
  const bool is_ours = heading.which.benchmark.starts_with("p2p.");
  if (known == imb_benchmarks.end() || is_multi || (is_ours && !options_.empty())) {
    name[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
    heading.which = {name, {}};
  }
  if (!options_.empty()) heading.which.axes.emplace_back(axis::options, join(options_, " "));
  heading.usual_largest_size = 4 * mebi;
  heading.tool = "Intel MPI Benchmarks" + version_;
  if (heading.which.benchmark == "p2p.bandwidth")
    heading.which.axes.emplace_back(axis::depth, depth_);
  heading.which.axes.insert(heading.which.axes.end(), details_.begin(), details_.end());
  return heading;
}

}  // namespace hopmark
