#include "ranks/cpu_assignment.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include <cstdlib>
#include <map>
#include "base/machine.hpp"
#include "base/text.hpp"
#include "base/topology.hpp"

namespace hopmark {

std::uint64_t machine_number() { return std::hash<std::string>()(machine_identity()); }

std::vector<int> placement_order(const std::vector<int>& cpus, bool near_network) {
  Topology topology;
  if (!near_network) return topology.placement_order(cpus);
  const char* named = std::getenv("UCX_NET_DEVICES");
  return topology.placement_order(cpus, topology.cpus_near_network(named != nullptr ? named : ""));
}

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
  const Words orders = team.gather_text(format_cpus(placement_order(allowed_cpus(), false)));
  std::map<std::uint64_t, std::vector<std::size_t>> ranks_on;
  for (std::size_t rank = 0; rank < machines.size(); ++rank)
    ranks_on[machines[rank]].push_back(rank);
  Words answers(machines.size());
  for (const auto& [machine, ranks] : ranks_on) {
    std::vector<std::vector<int>> allowed;
    for (const std::size_t rank : ranks)
      allowed.insert(allowed.end(), static_cast<std::size_t>(threads), parse_cpus(orders[rank]));
    const auto assigned = assign_cpus(allowed);
    if (!assigned) continue;
    for (auto first = assigned->begin(); const std::size_t rank : ranks) {
      answers[rank] = format_cpus({first, first + threads});
      first += threads;
    }
  }
  const std::vector<int> mine = parse_cpus(team.scatter_text(answers));
  return team.any(mine.empty()) ? std::nullopt : std::optional(mine);
}

bool part_ranks_on_one_cpu(Team& team, std::uint64_t machine, int cpu,
                           const std::vector<int>& allowed) {
  struct Whereabouts {
    std::uint64_t machine;
    int cpu;
    int cpus_allowed;
  };
  const std::vector<Whereabouts> all =
      team.gather(Whereabouts{machine, cpu, static_cast<int>(allowed.size())});
  std::map<std::uint64_t, std::vector<int>> busy;
  for (const Whereabouts& rank : all) busy[rank.machine].push_back(rank.cpu);
  // A rank that must move hears which CPUs to avoid.
  Words answers;
  std::set<std::pair<std::uint64_t, int>> taken;
  for (const Whereabouts& rank : all) {
    const bool collides = !taken.emplace(rank.machine, rank.cpu).second;
    const bool must_move = collides && rank.cpus_allowed >= std::ssize(busy[rank.machine]);
    answers.push_back(must_move ? format_cpus(busy[rank.machine]) : "");
  }
  const std::vector<int> avoided = parse_cpus(team.scatter_text(answers));
  if (!avoided.empty()) {
    std::vector<int> free = allowed;
    for (const int each : avoided) std::erase(free, each);
    confine_to(free);
    confine_to(allowed);
  }
  return team.any(!avoided.empty());
}

}  // namespace hopmark
