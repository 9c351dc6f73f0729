#include "scan/mishaps.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/network.hpp"

namespace hopmark {

std::vector<record::Mishap> Mishaps::unexplained(const ScanResults& scan) const {
  constexpr std::size_t most_named = 8;
  std::set<std::size_t> bad_hosts;
  for (const Culprit& failure : failures_in(scan)) {
    if (failure.hosts.size() == 1) bad_hosts.insert(failure.hosts[0]);
  }
  const auto is_bad = [&](const HostPair& pair) {
    return scan.failures.contains(pair) || bad_hosts.contains(pair.first) ||
           bad_hosts.contains(pair.second);
  };

  std::vector<record::Mishap> mishaps;
  for (const auto& [outcome, at_work] : all_) {
    if (at_work.empty() ? !scan.failures.empty() : std::ranges::any_of(at_work, is_bad)) continue;
    Words pairs;
    for (const auto& [a, b] : at_work)
      pairs.push_back(scan.header.hosts[a] + " - " + scan.header.hosts[b]);
    const std::string who =
        pairs.size() > most_named ? counted(pairs.size(), "pair", "pairs") : join(pairs, ", ");
    mishaps.push_back(
        {outcome.status(),
         fmt::format("with {} at work: {}", who.empty() ? "no pair" : who, outcome.detail)});
  }
  return mishaps;
}

}  // namespace hopmark
