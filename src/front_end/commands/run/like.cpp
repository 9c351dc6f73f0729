#include "commands/run/like.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <map>
#include "base/error.hpp"
#include "base/units.hpp"
#include "catalog/catalog.hpp"
#include "catalog/exchange.hpp"
#include "output/terminal.hpp"
#include "results/weights.hpp"
#include "store/reader.hpp"

namespace hopmark {
namespace {

constexpr double share_to_cover = 0.9;
constexpr std::size_t most_cases = 40;

// "isend" for MPI_Isend and for its large-count form, MPI_Isend_c.
std::string name_of(const record::Calls& calls) {
  std::string name = lower_case(calls.call.substr(calls.call.find('_') + 1));
  if (name.ends_with("_c")) name.resize(name.size() - 2);
  return name;
}

// After the name of a persistent collective, for its starts.
constexpr std::string_view persistent_suffix = " (persistent)";

// The calls of one size class that one case stands for.
struct Family {
  void add(const record::Calls& calls) {
    counts[name_of(calls)] += static_cast<double>(calls.count);
    bytes[name_of(calls)] += static_cast<double>(calls.bytes);
    sizes += static_cast<double>(calls.sizes);
    count += static_cast<double>(calls.count);
    time_s += calls.time_s;
  }
  [[nodiscard]] static double total(const std::map<std::string, double>& by_name,
                                    std::string_view names) {
    double sum = 0;
    for (const auto& [name, figure] : by_name) sum += is_among(name, names) ? figure : 0;
    return sum;
  }
  [[nodiscard]] double count_of(std::string_view names) const { return total(counts, names); }
  [[nodiscard]] std::int64_t size(std::int64_t multiple = 1) const {
    return round_up(std::llround(sizes / count), multiple);
  }

  std::map<std::string, double> counts;
  std::map<std::string, double> bytes;
  double sizes = 0;
  double count = 0;
  double time_s = 0;
};

constexpr std::string_view sends =
    "send ssend bsend rsend isend issend ibsend irsend sendrecv sendrecv_replace isendrecv "
    "isendrecv_replace";
constexpr std::string_view other_message_calls =
    "recv mrecv imrecv irecv probe mprobe start startall wait waitany waitall waitsome test "
    "testany testall testsome";
constexpr std::string_view accesses =
    "put rput get rget accumulate raccumulate get_accumulate rget_accumulate fetch_and_op "
    "compare_and_swap";
constexpr std::string_view polling_calls =
    "test testany testall testsome iprobe improbe win_test parrived request_get_status "
    "request_get_status_all request_get_status_any request_get_status_some request_is_complete "
    "stream_progress";

// The benchmark for a collective, without its "coll."; empty if there is none.
std::string collective_for(std::string name) {
  if (name.starts_with('i')) name.erase(0, 1);
  if (name.ends_with(persistent_suffix)) name.resize(name.size() - persistent_suffix.size());
  const std::map<std::string, std::string> nearest{
      {"exscan", "scan"}, {"reduce_scatter_block", "reduce_scatter"}, {"alltoallw", "alltoallv"}};
  if (nearest.contains(name)) name = nearest.at(name);
  return find_benchmark("coll." + name) != nullptr ? name : "";
}

// By the number of partners that a rank gives a fair share of its bytes.
Case exchange_like(const ProfileResults& profile, int ranks) {
  std::map<int, std::int64_t> most_bytes;
  for (const record::Traffic& each : profile.traffic)
    most_bytes[each.from] = std::max(most_bytes[each.from], each.bytes);
  const auto is_partner = [&](const record::Traffic& each) {
    return each.from != each.to && each.bytes >= most_bytes[each.from] / 10;
  };
  const double partners = static_cast<double>(std::ranges::count_if(profile.traffic, is_partner)) /
                          profile.header.ranks;
  std::string pattern = partners > 4.5 || profile.traffic.empty() ? "halo3d" : "halo2d";
  if (partners <= 2.5 && !profile.traffic.empty()) pattern = "ring";
  return {"p2p.exchange", {{axis::pattern, pattern}, {axis::ranks, ranks}}};
}

record::Weight weight_of_messages(const Family& family, Case exchange, bool is_among_neighbours) {
  const std::int64_t size = family.size();
  const double persistent = Family::total(family.bytes, "start startall") /
                            static_cast<double>(std::max<std::int64_t>(size, 1));
  const double each = messages_per_rank(exchange);
  const double messages =
      is_among_neighbours ? family.count * each : family.count_of(sends) + persistent;
  // No method stands for blocking receives.
  const std::array<std::pair<double, std::string>, 4> methods{
      {{family.count_of("irecv imrecv isendrecv isendrecv_replace"), "nonblocking"},
       {family.count_of("sendrecv sendrecv_replace"), "sendrecv"},
       {persistent, "persistent"},
       {family.count_of("recv mrecv"), ""}}};
  const std::string method =
      is_among_neighbours
          ? "neighbor"
          : std::ranges::max(methods, {}, &decltype(methods)::value_type::first).second;
  // In a ping-pong both ranks spend each message's time.
  if (method.empty())
    return {"p2p.pingpong", {{axis::size, size}, {axis::peer, 1}}, family.time_s, 2 * messages};
  exchange.axes.insert(exchange.axes.begin(), {{axis::size, size}, {axis::method, method}});
  return {exchange.benchmark, exchange.axes, family.time_s, messages / each};
}

record::Weight weight_of_accesses(const Family& family) {
  std::string op = "put";
  for (const std::string other :
       {"get", "accumulate", "get_accumulate", "fetch_and_op", "compare_and_swap"}) {
    if (family.count_of(other + " r" + other) > family.count_of(op + " r" + op)) op = other;
  }
  std::string sync = "flush";
  for (const auto& [call, other] :
       {std::pair{"win_unlock", "lock"}, {"win_complete", "pscw"}, {"win_fence", "fence"}}) {
    if (family.count_of(call) >
        family.count_of("win_flush win_flush_all win_flush_local win_flush_local_all"))
      sync = other;
  }
  std::int64_t size = std::max<std::int64_t>(family.size(op.ends_with("accumulate") ? 4 : 1), 4);
  if (op == "fetch_and_op" || op == "compare_and_swap") size = 8;
  return {"rma.latency",
          {{axis::size, size}, {axis::op, op}, {axis::sync, sync}, {axis::peer, 1}},
          family.time_s,
          family.count_of(accesses)};
}

// Smaller communicators are taken to fill the machine, and to make their calls at once.
record::Weight weight_of_collective(const Family& family, const std::string& name, int group,
                                    int ranks) {
  const Benchmark& benchmark = *find_benchmark("coll." + collective_for(name));
  Axes axes;
  if (benchmark.find_axis(axis::datatype.name) != nullptr) {
    const bool holds_doubles = family.size() > 4;
    axes = {{axis::size, std::max<std::int64_t>(4, family.size(holds_doubles ? 8 : 4))},
            {axis::datatype, holds_doubles ? "double" : "int"}};
  } else if (benchmark.find_axis(axis::size.name) != nullptr) {
    axes = {{axis::size, family.size()}};
  }
  const int groups = ranks / group;
  std::string mode = name.starts_with('i') ? "nonblocking" : "blocking";
  if (name.ends_with(persistent_suffix)) mode = "persistent";
  axes.insert(axes.end(),
              {{axis::mode, mode}, {axis::ranks, groups * group}, {axis::groups, groups}});
  return {benchmark.name, axes, family.time_s, family.count};
}

record::Weight weight_of_polling(const ProfileResults& profile) {
  Family polls;
  for (const record::Calls& calls : profile.calls) {
    if (is_among(name_of(calls), polling_calls)) polls.add(calls);
  }
  return {polling, {}, polls.time_s, polls.count};
}

// Cases that differ only in their size share a table.
std::vector<Selection> selections_for(const std::vector<record::Weight>& weights) {
  std::vector<Selection> selections;
  for (const record::Weight& weight : weights) {
    Settings settings;
    for (const auto& [name, value] : weight.axes) settings[name] = to_string(value);
    const auto is_sibling = [&](Selection other) {
      if (settings.contains(axis::size)) other.settings[axis::size] = settings[axis::size];
      return other.benchmark == weight.benchmark && other.settings == settings;
    };
    const auto sibling = std::ranges::find_if(selections, is_sibling);
    if (sibling == selections.end()) {
      selections.push_back({weight.benchmark, settings});
    } else if (settings.contains(axis::size)) {
      sibling->settings[axis::size] += "," + settings[axis::size];
    }
  }
  return selections;
}

}  // namespace

std::vector<record::Weight> cases_like(const ProfileResults& profile, int ranks) {
  // By kind or name, size class and, for collectives, ranks.
  std::map<std::tuple<std::string, std::int64_t, int>, Family> families;
  for (const record::Calls& calls : profile.calls) {
    const std::string name = name_of(calls);
    // Making a persistent request moves no data.
    if (calls.ranks < 2 || name.ends_with("_init")) continue;
    if (is_among(name, sends) || is_among(name, other_message_calls)) {
      families[{"messages", calls.size_class, 0}].add(calls);
    } else if (name.find("neighbor_") != std::string::npos) {
      families[{"neighbours", calls.size_class, 0}].add(calls);
    } else if (is_among(name, accesses) || name.starts_with("win_")) {
      families[{"accesses", calls.size_class, 0}].add(calls);
    } else if (!collective_for(name).empty()) {
      const bool is_world = calls.ranks >= profile.header.ranks;
      families[{name, calls.size_class, is_world ? ranks : std::min(calls.ranks, ranks)}].add(
          calls);
    }
  }
  const Case exchange = exchange_like(profile, ranks);
  std::vector<record::Weight> weights;
  for (const auto& [key, family] : families) {
    const auto& [kind, size_class, group] = key;
    if (group > 0) {
      weights.push_back(weight_of_collective(family, kind, group, ranks));
    } else {
      weights.push_back(kind == "accesses"
                            ? weight_of_accesses(family)
                            : weight_of_messages(family, exchange, kind == "neighbours"));
    }
  }
  std::erase_if(weights, [](const record::Weight& weight) { return !(weight.repetitions > 0); });
  std::ranges::stable_sort(weights, std::greater(), &record::Weight::time_s);
  std::size_t kept = 0;
  for (double left_s = share_to_cover * profile.time_s();
       left_s > 0 && kept < std::min(weights.size(), most_cases);)
    left_s -= weights[kept++].time_s;
  weights.resize(kept);
  return weights;
}

void measure_like_profile(RunOptions& options) {
  const Results results = read_results(options.profile);
  if (results.profile() == nullptr) {
    throw UserError(options.profile +
                    " holds no profile. Name a file that 'hopmark profile' wrote.");
  }
  const ProfileResults& profile = *results.profile();
  LaunchOptions& launch = options.launch;
  if (!launch.ranks && !launch.ranks_per_host)
    launch.ranks = std::max(profile.header.ranks, LaunchOptions::default_ranks);
  const std::vector<record::Weight> weights = cases_like(profile, launch.rank_count());
  if (weights.empty()) {
    throw UserError(
        fmt::format("no benchmark stands for any call in {0}. 'hopmark show {0}' lists them.",
                    options.profile));
  }
  options.measure.request.selections = selections_for(weights);
  for (const record::Weight& weight : weights)
    options.measure.request.patterns.push_back(weight.benchmark);
  options.preface.emplace_back(record::Like{options.profile, profile.time_s()});
  options.preface.insert(options.preface.end(), weights.begin(), weights.end());
  if (const auto polls = weight_of_polling(profile); polls.time_s > 0)
    options.preface.emplace_back(polls);
  const auto note = [&](const std::string& text) {
    options.preface.emplace_back(record::Note{text});
    print_note(text);
  };
  if (launch.rank_count() != profile.header.ranks) {
    note(fmt::format(
        "the profile is of {} ranks, and this run has {}. Its figures hold for {} ranks only",
        profile.header.ranks, launch.rank_count(), launch.rank_count()));
  }
  if (!results.is_complete()) {
    note(
        fmt::format("the profile is incomplete, so these cases stand only for the calls in it. "
                    "'hopmark show {}' says why",
                    options.profile));
  }
}

}  // namespace hopmark
