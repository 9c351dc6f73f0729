#include "results/provenance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/units.hpp"
#include "results/summary.hpp"

namespace hopmark {
namespace {

// The first few different items, in their order.
std::string shortlist(const auto& items, std::string_view separator, const auto& to_text) {
  constexpr std::size_t most = 6;
  std::set<std::string> seen;
  Words shown;
  for (const auto& item : items) {
    const std::string text = to_text(item);
    if (!text.empty() && seen.insert(text).second && shown.size() < most) shown.push_back(text);
  }
  return join(shown, separator) +
         (seen.size() > most ? fmt::format(" and {} more", seen.size() - most) : "");
}

std::string shortlist(const auto& items, std::string_view separator) {
  return shortlist(items, separator, [](const auto& item) { return fmt::to_string(item); });
}

// "MPICH Version:\t4.0.2\nMPICH Release date…" and "Open MPI v4.1.4, package: …" to their gist.
std::string short_version(const std::string& version) {
  Words words = split_at_blanks(
      version.substr(0, std::min(version.find_first_of(",\n"), version.find(". Copyright"))));
  std::erase(words, "Version:");
  std::erase(words, "Version");
  return join(words, " ");
}

// Only the ranks that are not placed alike, so that a long list does not hide them.
std::pair<Provenance, Provenance> apart_in_placement(Provenance a, Provenance b) {
  for (const auto& [rank, cpus] : std::map(a.cpus_by_rank)) {
    if (a.cpus_by_rank.size() <= 2 || b.cpus_by_rank.size() <= 2) break;
    if (!b.cpus_by_rank.contains(rank) || b.cpus_by_rank[rank] != cpus ||
        b.hosts_by_rank[rank] != a.hosts_by_rank[rank]) {
      continue;
    }
    for (Provenance* side : {&a, &b}) {
      side->cpus_by_rank.erase(rank);
      side->hosts_by_rank.erase(rank);
    }
  }
  return {std::move(a), std::move(b)};
}

void add_setups(const Results& results, std::size_t variant, Provenance& found) {
  bool has_setup = false;
  for (const record::Setup& setup : results.setups) {
    if (setup.variant != variant) continue;
    if (!setup.launcher.empty()) found.launchers.insert(setup.launcher);
    // A variant's first setup is that of MPI, if it has one.
    const bool is_first = !std::exchange(has_setup, true);
    for (const auto& [name, value] : setup.environment) {
      if (!found.environment.contains(name))
        (is_first ? found.environment : found.shmem_environment)[name] = value;
    }
  }
}

}  // namespace

std::map<std::string, std::string> Provenance::all_variables() const {
  auto all = environment;
  for (const auto& [name, value] : shmem_environment) all["OpenSHMEM:" + name] = value;
  return all;
}

std::string Provenance::library() const { return shortlist(versions, ", "); }
std::string Provenance::library_path() const { return shortlist(library_paths, ", "); }
std::string Provenance::launcher() const { return shortlist(launchers, "; ", join_command); }
std::string Provenance::ranks() const { return shortlist(rank_counts, " or "); }
std::string Provenance::cpu() const { return shortlist(cpu_models, ", "); }

std::string Provenance::gpu() const {
  return shortlist(gpus, ", ") + (shares_gpu ? ", shared by several ranks" : "");
}

std::string Provenance::hosts() const {
  Words all;
  for (const auto& [rank, names] : hosts_by_rank) all.insert(all.end(), names.begin(), names.end());
  return shortlist(all, ", ");
}

std::string Provenance::binding() const {
  const bool spans_hosts = std::ranges::any_of(hosts_by_rank, [&](const auto& entry) {
    return entry.second != hosts_by_rank.begin()->second;
  });
  return shortlist(cpus_by_rank, ", ", [&](const auto& entry) {
    const auto& [rank, cpus] = entry;
    const std::set<int>& nodes = numa_nodes_by_rank.at(rank);
    return fmt::format("rank {} on CPU {}{}{}", rank, shortlist(cpus, " or "),
                       spans_hosts ? " of " + shortlist(hosts_by_rank.at(rank), " or ") : "",
                       *nodes.rbegin() > 0 ? " (NUMA node " + shortlist(nodes, " or ") + ")" : "");
  });
}

Provenance provenance_of(const Results& results, std::size_t variant) {
  const auto is_ours = [&](std::size_t setup) { return results.setups[setup].variant == variant; };
  Provenance found;
  found.method = results.variants[variant].method;
  add_setups(results, variant, found);
  for (const record::Launch& launch : results.launches) {
    if (!is_ours(launch.setup)) continue;
    const std::string version = short_version(launch.version);
    if (std::ranges::count(found.versions, version) == 0) found.versions.push_back(version);
    if (launch.library_path > "") found.library_paths.insert(*launch.library_path);
    if (launch.kernel) found.kernels.insert(*launch.kernel);
    if (launch.ranks > 0) found.rank_counts.insert(launch.ranks);
  }
  std::set<std::pair<std::size_t, std::string>> taken_gpus;  // in each launch
  for (const record::Rank& rank : results.ranks) {
    if (!is_ours(results.launches[rank.launch].setup)) continue;
    found.hosts_by_rank[rank.rank].insert(rank.host);
    found.cpus_by_rank[rank.rank].insert(rank.cpus);
    found.numa_nodes_by_rank[rank.rank].insert(rank.numa_node);
    found.cpu_models.insert(rank.cpu);
    if (!rank.gpu) continue;
    found.gpus.insert(fmt::format("{} ({})", *rank.gpu, rank.gpu_driver.value_or("")));
    if (!taken_gpus.emplace(rank.launch, rank.gpu_id.value_or("")).second) found.shares_gpu = true;
  }
  return found;
}

std::string to_string(const Contrast& contrast) {
  return fmt::format("{}: {} -> {}", contrast.what, contrast.before, contrast.after);
}

std::vector<Contrast> differences(const Provenance& a, const Provenance& b) {
  std::vector<Contrast> found;
  const auto add = [&](bool differs, const std::string& what, const std::string& before,
                       const std::string& after, const char* absent = "unknown") {
    if (differs)
      found.push_back({what, before.empty() ? absent : before, after.empty() ? absent : after});
  };
  add(a.method != b.method, "method", a.method, b.method);
  add(a.versions != b.versions, "library", a.library(), b.library());
  const bool know_paths = !a.library_paths.empty() && !b.library_paths.empty();
  add(know_paths && a.library_paths != b.library_paths, "library file", a.library_path(),
      b.library_path());
  add(a.rank_counts != b.rank_counts, "ranks", a.ranks(), b.ranks());
  const auto [a_apart, b_apart] = apart_in_placement(a, b);
  const bool has_other_hosts = a.hosts_by_rank != b.hosts_by_rank;
  add(has_other_hosts && a_apart.hosts() != b_apart.hosts(), "hosts", a_apart.hosts(),
      b_apart.hosts());
  add(a.cpu_models != b.cpu_models, "CPU", a.cpu(), b.cpu());
  add(!a.gpus.empty() && !b.gpus.empty() && a.gpu() != b.gpu(), "GPU", a.gpu(), b.gpu());
  add(a.cpus_by_rank != b.cpus_by_rank || (has_other_hosts && a_apart.hosts() == b_apart.hosts()),
      "binding", a_apart.binding(), b_apart.binding());
  add(!a.kernels.empty() && !b.kernels.empty() && a.kernels != b.kernels, "kernel",
      shortlist(a.kernels, ", "), shortlist(b.kernels, ", "));
  add(a.launchers != b.launchers, "launcher", a.launcher(), b.launcher());

  std::map<std::string, std::array<std::string, 2>> values;
  for (const auto& [name, value] : a.all_variables()) values[name][0] = value;
  for (const auto& [name, value] : b.all_variables()) values[name][1] = value;
  for (const auto& [name, both] : values) add(both[0] != both[1], name, both[0], both[1], "unset");
  return found;
}

std::vector<Contrast> settings_apart(const Results& results, std::size_t first,
                                     std::size_t second) {
  std::vector<Contrast> apart;
  // Of the cases that one side alone has.
  std::map<std::string, std::array<std::set<Value>, 2>> values;
  for (std::size_t id = 0; id < results.cases.size(); ++id) {
    const Measurements& a = results.variants[first].cases[id];
    const Measurements& b = results.variants[second].cases[id];
    if (apart.empty() && std::min(a.working_set_bytes, b.working_set_bytes) > 0 &&
        a.working_set_bytes != b.working_set_bytes) {
      apart.push_back(
          {"working set", format_bytes(a.working_set_bytes), format_bytes(b.working_set_bytes)});
    }
    if (status_of(a).has_value() == status_of(b).has_value()) continue;
    const std::size_t side = status_of(a) ? 0 : 1;
    values["benchmark"].at(side).insert(results.cases[id].benchmark);
    for (const auto& [axis, value] : results.cases[id].axes) values[axis].at(side).insert(value);
  }
  const auto text_of = [](const std::set<Value>& side) {
    return shortlist(side, ", ", [](const Value& value) { return to_string(value); });
  };
  for (const auto& [axis, both] : values) {
    const auto& sides = both;
    const auto is_shared = [&](const Value& value) { return sides[1].contains(value); };
    if (sides[0].empty() || sides[1].empty() || std::ranges::any_of(sides[0], is_shared)) continue;
    apart.push_back({axis, text_of(sides[0]), text_of(sides[1])});
  }
  return apart;
}

}  // namespace hopmark
