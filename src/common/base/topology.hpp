#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace hopmark {

// What all of some CPUs have in common. Each part is named by its lowest CPU.
struct Location {
  std::optional<int> core;
  std::optional<int> cache;  // of the last level
  std::optional<int> socket;
};

// Cores, caches, sockets and network cards, as Linux lists them. hwloc would tell the same, but MPI
// libraries load their own version of it, and a process has room for only one.
class Topology {
 public:
  explicit Topology(std::filesystem::path sys = "/sys") : sys_(std::move(sys)) {}

  Location location_of(const std::vector<int>& cpus);
  std::size_t cores_among(const std::vector<int>& cpus);
  // The order in which ranks take `cpus`: the first two share a cache if any two can, and the rest
  // fill that cache, NUMA node and socket. Second hardware threads come last. It starts among
  // `preferred` if it can.
  std::vector<int> placement_order(const std::vector<int>& cpus,
                                   const std::vector<int>& preferred = {});
  // The CPUs nearest to the fastest card that is up, or to the first of `named`: a list of devices
  // as in UCX_NET_DEVICES. Empty if none is known.
  [[nodiscard]] std::vector<int> cpus_near_network(const std::string& named = "") const;

  // For a PCI address such as 0000:3B:00.0. Empty if it is not known.
  [[nodiscard]] std::vector<int> cpus_near_device(const std::string& address) const;

 private:
  enum class Level { core, cache, node, socket };
  int group_of(Level level, int cpu);
  [[nodiscard]] std::filesystem::path list_of(Level level, int cpu) const;
  int home_among(const std::vector<int>& cores, const std::vector<int>& preferred);

  std::filesystem::path sys_;
  std::map<std::pair<Level, int>, int> groups_;
};

}  // namespace hopmark
