#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ranks/team.hpp"

// Which CPU each busy thread gets.
namespace hopmark {

// Equal for the ranks that share CPUs.
std::uint64_t machine_number();

// The order in which this host's ranks take `cpus`.
std::vector<int> placement_order(const std::vector<int>& cpus, bool near_network);

// A CPU for each thread, given those that each may use, best first; nothing if some must share.
std::optional<std::vector<int>> assign_cpus(const std::vector<std::vector<int>>& allowed);

// The CPUs of this rank's threads, where each rank of the team has `threads`; nothing, on all of
// them, if any must share.
std::optional<std::vector<int>> assign_team_cpus(Team& team, int threads);

// The scheduler may leave unbound ranks on one CPU while another is free. Their batch then times
// its time slices, not the library. All ranks call it, with the CPU that they were on and those
// that they may use. Returns whether any had to move.
bool part_ranks_on_one_cpu(Team& team, std::uint64_t machine, int cpu,
                           const std::vector<int>& allowed);

}  // namespace hopmark
