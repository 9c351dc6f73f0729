#include "ranks/cpu_assignment.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/machine.hpp"
#include "base/text.hpp"

namespace hopmark {

std::uint64_t machine_number() { return std::hash<std::string>()(machine_identity()); }

std::optional<std::vector<int>> assign_cpus(const std::vector<std::vector<int>>& allowed) {
  // Bindings are nested or apart (core, socket, host), and for those the narrowest may choose
  // first.
  std::vector<std::size_t> turns(allowed.size());
  std::iota(turns.begin(), turns.end(), 0);
  std::ranges::stable_sort(turns, {}, [&](std::size_t turn) { return allowed[turn].size(); });
  std::set<int> taken;
  std::vector<int> assigned(allowed.size());
  for (const std::size_t turn : turns) {
    const auto free =
        std::ranges::find_if(allowed[turn], [&](int cpu) { return taken.insert(cpu).second; });
    if (free == allowed[turn].end()) return std::nullopt;
    assigned[turn] = *free;
  }
  return assigned;
}

std::optional<std::vector<int>> assign_team_cpus(Team& team, int threads) {
  const std::vector<std::uint64_t> machines = team.gather(machine_number());
  const Words cpus = team.gather_text(format_cpus(allowed_cpus()));
  const auto me = static_cast<std::size_t>(team.rank());
  std::vector<std::vector<int>> allowed;
  std::ptrdiff_t first = 0;
  for (std::size_t rank = 0; rank < machines.size(); ++rank) {
    if (rank == me) first = std::ssize(allowed);
    if (machines[rank] != machines[me]) continue;
    allowed.insert(allowed.end(), static_cast<std::size_t>(threads),
                   cores_first(parse_cpus(cpus[rank])));
  }
  const auto assigned = assign_cpus(allowed);
  if (!team.first_text(assigned ? "" : "too few").empty() || !assigned) return std::nullopt;
  return std::vector(assigned->begin() + first, assigned->begin() + first + threads);
}

}  // namespace hopmark
