#include "protocol/scan_task.hpp"

#include <cstring>
#include <numeric>
#include <random>
#include <set>

namespace hopmark {

Pairings::Pairings(std::size_t hosts, std::uint64_t seed)
    : hosts_(hosts), order_of_hosts_(hosts + hosts % 2) {
  std::iota(order_of_hosts_.begin(), order_of_hosts_.end(), 0);
  std::shuffle(order_of_hosts_.begin(), order_of_hosts_.end(), std::mt19937_64(seed));
}

// The circle method: the last host stays, and the others turn.
std::vector<HostPair> Pairings::pairing(std::size_t index) const {
  std::vector<HostPair> pairs;
  for (std::size_t offset = 0; offset < order_of_hosts_.size() / 2; ++offset) {
    const std::size_t across = offset == 0 ? count() : (index + count() - offset) % count();
    const HostPair pair =
        pair_of(order_of_hosts_[(index + offset) % count()], order_of_hosts_[across]);
    if (pair.second < hosts_) pairs.push_back(pair);
  }
  return pairs;
}

std::size_t Pairings::steps_in(const ScanTask& task) const {
  return task.listed.size() + std::max(task.first_pairing, std::min(task.end_pairing, count())) -
         task.first_pairing;
}

ScanTask::Step Pairings::step(const ScanTask& task, std::size_t index) const {
  ScanTask::Step step =
      index < task.listed.size()
          ? task.listed[index]
          : ScanTask::Step{pairing(task.first_pairing + index - task.listed.size())};
  std::erase_if(step.pairs, [&](const HostPair& pair) {
    return std::ranges::binary_search(task.without, pair.first) ||
           std::ranges::binary_search(task.without, pair.second);
  });
  return step;
}

std::vector<Endpoint> endpoints_of(const std::vector<record::Rank>& ranks) {
  std::vector<Endpoint> endpoints;
  std::set<std::string> hosts;
  for (const record::Rank& rank : ranks) {
    if (hosts.insert(rank.host).second) endpoints.push_back({rank.host, rank.rank});
  }
  if (hosts.size() == 1) {
    endpoints.clear();
    for (const record::Rank& rank : ranks)
      endpoints.push_back({rank.host + ":" + std::to_string(rank.rank), rank.rank});
  }
  std::ranges::sort(endpoints, [](const Endpoint& a, const Endpoint& b) {
    return is_before_by_number(a.name, b.name);
  });
  return endpoints;
}

}  // namespace hopmark
