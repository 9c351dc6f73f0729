#include "commands/scan/failed_launches.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands/scan/network.hpp"

namespace hopmark {

std::vector<record::UnattributedFailure> FailedLaunches::unexplained(
    const ScanResults& scan) const {
  constexpr std::size_t most_named = 8;
  const auto bad_hosts = failing_hosts(scan);
  const auto is_bad = [&](const HostPair& pair) {
    return scan.failures.contains(pair) || bad_hosts.contains(pair.first) ||
           bad_hosts.contains(pair.second);
  };

  std::vector<record::UnattributedFailure> unattributed;
  for (const auto& [outcome, at_work] : all_) {
    if (at_work.empty() ? !scan.failures.empty() : std::ranges::any_of(at_work, is_bad)) continue;
    Words pairs;
    for (const auto& [a, b] : at_work)
      pairs.push_back(scan.header.hosts[a] + " - " + scan.header.hosts[b]);
    const std::string who =
        pairs.size() > most_named ? counted(pairs.size(), "pair", "pairs") : join(pairs, ", ");
    unattributed.push_back(
        {outcome.status(),
         fmt::format("with {} at work: {}", who.empty() ? "no pair" : who, outcome.detail)});
  }
  return unattributed;
}

}  // namespace hopmark
