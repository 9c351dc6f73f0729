#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ranks/team.hpp"

// Which CPU each busy thread gets.
namespace hopmark {

// Equal for the ranks that share CPUs.
std::uint64_t machine_number();

// A CPU for each thread, given those that each may use, best first; nothing if some must share.
std::optional<std::vector<int>> assign_cpus(const std::vector<std::vector<int>>& allowed);

// The CPUs of this rank's threads, where each rank of the team has `threads`; nothing, on all of
// them, if any must share.
std::optional<std::vector<int>> assign_team_cpus(Team& team, int threads);

}  // namespace hopmark
