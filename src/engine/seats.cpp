#include "engine/seats.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/machine.hpp"
#include "core/text.hpp"

namespace hopmark {

std::uint64_t machine_number() { return std::hash<std::string>()(machine_identity()); }

std::optional<std::vector<int>> seats_for(const std::vector<std::vector<int>>& allowed) {
  // Bindings are nested or apart (core, socket, host), and for those the narrowest may choose
  // first.
  std::vector<std::size_t> turns(allowed.size());
  std::iota(turns.begin(), turns.end(), 0);
  std::ranges::stable_sort(turns, {}, [&](std::size_t turn) { return allowed[turn].size(); });
  std::set<int> taken;
  std::vector<int> seats(allowed.size());
  for (const std::size_t turn : turns) {
    const auto free =
        std::ranges::find_if(allowed[turn], [&](int cpu) { return taken.insert(cpu).second; });
    if (free == allowed[turn].end()) return std::nullopt;
    seats[turn] = *free;
  }
  return seats;
}

std::optional<std::vector<int>> seats_in(Team& team, int threads) {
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
  const auto seats = seats_for(allowed);
  if (!team.first_text(seats ? "" : "too few").empty() || !seats) return std::nullopt;
  return std::vector(seats->begin() + first, seats->begin() + first + threads);
}

}  // namespace hopmark
