#include "analysis/provenance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "analysis/seating.hpp"
#include "analysis/summary.hpp"
#include "core/units.hpp"

namespace hopmark {
namespace {

// Different words in the order of their first coming, shortened to a few.
class Distinct {
 public:
  void add(const std::string& word) {
    if (!word.empty() && seen_.insert(word).second && words_.size() < most) words_.push_back(word);
  }
  [[nodiscard]] std::string joined(std::string_view separator) const {
    return join(words_, separator) +
           (seen_.size() > most ? fmt::format(" and {} more", seen_.size() - most) : "");
  }

 private:
  static constexpr std::size_t most = 6;
  std::set<std::string> seen_;
  Words words_;
};

// "MPICH Version:\t4.0.2\nMPICH Release date…" and "Open MPI v4.1.4, package: …" to their gist.
std::string short_version(const std::string& version) {
  Words words = split_at_blanks(
      version.substr(0, std::min(version.find_first_of(",\n"), version.find(". Copyright"))));
  std::erase(words, "Version:");
  std::erase(words, "Version");
  return join(words, " ");
}

}  // namespace

Provenance provenance_of(const Results& results, std::size_t variant) {
  const auto is_ours = [&](std::size_t setup) { return results.setups[setup].variant == variant; };
  Provenance provenance;
  Distinct launchers;
  bool has_setup = false;
  for (const record::Setup& setup : results.setups) {
    if (!is_ours(setup.id)) continue;
    launchers.add(join_command(setup.launcher));
    // A variant's first setup is that of MPI, if it has one.
    const bool is_first = !std::exchange(has_setup, true);
    for (const auto& [name, value] : setup.environment) {
      if (!provenance.environment.contains(name))
        provenance.environment[is_first ? name : "OpenSHMEM:" + name] = value;
    }
  }
  Distinct libraries;
  Distinct sizes;
  for (const record::Launch& launch : results.launches) {
    if (!is_ours(launch.setup)) continue;
    libraries.add(short_version(launch.version));
    if (launch.ranks > 0) sizes.add(std::to_string(launch.ranks));
  }
  Distinct hosts;
  Distinct cpus;
  std::map<int, Distinct> seats;
  const bool spans_hosts = Seating(results).spans_hosts();
  for (const record::Rank& rank : results.ranks) {
    if (!is_ours(results.launches[rank.launch].setup)) continue;
    hosts.add(rank.host);
    cpus.add(rank.cpu);
    seats[rank.rank].add(
        rank.cpus + (spans_hosts ? " of " + rank.host : "") +
        (rank.numa_node > 0 ? fmt::format(" (NUMA node {})", rank.numa_node) : ""));
  }
  Distinct bindings;
  for (const auto& [rank, seat] : seats) {
    bindings.add(fmt::format("rank {} on CPU {}", rank, seat.joined(" or ")));
  }
  provenance.library = libraries.joined(", ");
  provenance.launcher = launchers.joined("; ");
  provenance.ranks = sizes.joined(" or ");
  provenance.hosts = hosts.joined(", ");
  provenance.cpu = cpus.joined(", ");
  provenance.binding = bindings.joined(", ");
  return provenance;
}

std::map<std::string, std::pair<std::string, std::string>> settings_apart(const Results& results,
                                                                          std::size_t first,
                                                                          std::size_t second) {
  std::map<std::string, std::pair<std::string, std::string>> apart;
  // Of the cases that one side alone has.
  std::map<std::string, std::array<std::set<Value>, 2>> values;
  for (std::size_t id = 0; id < results.cases.size(); ++id) {
    const Measurements& a = results.variants[first].cases[id];
    const Measurements& b = results.variants[second].cases[id];
    if (std::min(a.working_set_bytes, b.working_set_bytes) > 0 &&
        a.working_set_bytes != b.working_set_bytes) {
      apart.try_emplace("working set", format_bytes(a.working_set_bytes),
                        format_bytes(b.working_set_bytes));
    }
    if (status_of(a).has_value() == status_of(b).has_value()) continue;
    for (const auto& [axis, value] : results.cases[id].axes) {
      values[axis].at(status_of(a) ? 0 : 1).insert(value);
    }
  }
  const auto listed = [](const std::set<Value>& side) {
    Distinct words;
    for (const Value& value : side) words.add(to_string(value));
    return words.joined(", ");
  };
  for (const auto& [axis, both] : values) {
    const auto& sides = both;
    const auto is_shared = [&](const Value& value) { return sides[1].contains(value); };
    if (sides[0].empty() || sides[1].empty() || std::ranges::any_of(sides[0], is_shared)) continue;
    apart.try_emplace(axis, listed(sides[0]), listed(sides[1]));
  }
  return apart;
}

}  // namespace hopmark
