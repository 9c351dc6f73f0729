#include "base/topology.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>
#include <tuple>
#include "base/machine.hpp"
#include "base/text.hpp"

namespace hopmark {
namespace {

namespace fs = std::filesystem;

// In the order of their names; none if the folder is missing.
std::set<fs::path> entries_of(const fs::path& directory) {
  std::error_code absent;
  return {fs::directory_iterator(directory, absent), fs::directory_iterator()};
}

double leading_number(const fs::path& file) {
  return std::strtod(first_line(file).c_str(), nullptr);
}

}  // namespace

fs::path Topology::list_of(Level level, int cpu) const {
  const fs::path directory = sys_ / "devices/system/cpu" / ("cpu" + std::to_string(cpu));
  if (level == Level::core) return directory / "topology/thread_siblings_list";
  if (level == Level::socket) return directory / "topology/core_siblings_list";
  fs::path list;
  if (level == Level::node) {
    for (const fs::path& entry : entries_of(directory)) {
      if (entry.filename().string().starts_with("node")) list = entry / "cpulist";
    }
    return list;
  }
  double highest = 0;
  for (const fs::path& cache : entries_of(directory / "cache")) {
    if (const double height = leading_number(cache / "level"); height > highest) {
      highest = height;
      list = cache / "shared_cpu_list";
    }
  }
  return list;
}

// One list tells the group of all its CPUs, which spares most reads on a large machine.
int Topology::group_of(Level level, int cpu) {
  if (!groups_.contains({level, cpu})) {
    const std::vector<int> members = parse_cpus(first_line(list_of(level, cpu)));
    for (const int member : members) groups_.try_emplace({level, member}, members.front());
    // Where Linux does not tell, a CPU has its core and cache to itself, in one node and socket.
    groups_.try_emplace({level, cpu}, level <= Level::cache ? cpu : 0);
  }
  return groups_[{level, cpu}];
}

Location Topology::location_of(const std::vector<int>& cpus) {
  const auto shared = [&](Level level) -> std::optional<int> {
    const int first = group_of(level, cpus.front());
    const auto is_other = [&](int cpu) { return group_of(level, cpu) != first; };
    return std::ranges::any_of(cpus, is_other) ? std::nullopt : std::optional(first);
  };
  return {shared(Level::core), shared(Level::cache), shared(Level::socket)};
}

std::size_t Topology::cores_among(const std::vector<int>& cpus) {
  std::set<int> cores;
  for (const int cpu : cpus) cores.insert(group_of(Level::core, cpu));
  return cores.size();
}

// The first core with the nearest neighbour.
int Topology::home_among(const std::vector<int>& cores, const std::vector<int>& preferred) {
  std::map<std::pair<int, int>, int> in_cache;
  std::map<int, int> in_socket;
  const auto cache_of = [&](int cpu) {
    return std::pair(group_of(Level::cache, cpu), group_of(Level::node, cpu));
  };
  for (const int cpu : cores) {
    ++in_cache[cache_of(cpu)];
    ++in_socket[group_of(Level::socket, cpu)];
  }
  return std::ranges::min(cores, {}, [&](int cpu) {
    return std::tuple(!std::ranges::binary_search(preferred, cpu), in_cache[cache_of(cpu)] < 2,
                      in_socket[group_of(Level::socket, cpu)] < 2);
  });
}

std::vector<int> Topology::placement_order(const std::vector<int>& cpus,
                                           const std::vector<int>& preferred) {
  std::map<int, int> threads_of_core;
  std::map<int, int> thread_numbers;
  std::vector<int> cores;
  for (const int cpu : cpus) {
    thread_numbers[cpu] = threads_of_core[group_of(Level::core, cpu)]++;
    if (thread_numbers[cpu] == 0) cores.push_back(cpu);
  }
  const int home = home_among(cores, preferred);
  const auto group_after_home = [&](Level level, int cpu) {
    return group_of(level, cpu) == group_of(level, home) ? -1 : group_of(level, cpu);
  };
  std::vector<int> ordered = cpus;
  std::ranges::stable_sort(ordered, {}, [&](int cpu) {
    return std::tuple(thread_numbers[cpu], group_after_home(Level::socket, cpu),
                      group_after_home(Level::node, cpu), group_after_home(Level::cache, cpu));
  });
  return ordered;
}

std::vector<int> Topology::cpus_near_device(const std::string& address) const {
  return parse_cpus(first_line(sys_ / "bus/pci/devices" / lower_case(address) / "local_cpulist"));
}

std::vector<int> Topology::cpus_near_network(const std::string& named) const {
  const std::string wanted = named.substr(0, named.find_first_of(":,"));
  std::vector<int> nearest;
  std::tuple<bool, bool, double> best;
  const auto offer = [&](const fs::path& card, bool is_fabric, double speed) {
    const std::vector<int> cpus = parse_cpus(first_line(card / "device/local_cpulist"));
    const std::tuple merit(card.filename() == wanted, is_fabric, speed);
    if (cpus.empty() || (!nearest.empty() && merit <= best)) return;
    nearest = cpus;
    best = merit;
  };
  // Omni-Path, RoCE and EFA are listed as InfiniBand too. Slingshot's cards are cxi.
  for (const fs::path& card : entries_of(sys_ / "class/infiniband")) {
    for (const fs::path& port : entries_of(card / "ports")) {
      if (first_line(port / "state").ends_with("ACTIVE"))
        offer(card, true, leading_number(port / "rate"));
    }
  }
  for (const fs::path& card : entries_of(sys_ / "class/cxi")) offer(card, true, HUGE_VAL);
  for (const fs::path& card : entries_of(sys_ / "class/net")) {
    if (first_line(card / "operstate") == "up") offer(card, false, leading_number(card / "speed"));
  }
  return nearest;
}

}  // namespace hopmark
