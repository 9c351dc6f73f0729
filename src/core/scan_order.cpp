#include "core/scan_order.hpp"

#include <cstring>
#include <numeric>
#include <random>
#include <set>

namespace hopmark {

Tournament::Tournament(std::size_t hosts, std::uint64_t seed)
    : hosts_(hosts), seats_(hosts + hosts % 2) {
  std::iota(seats_.begin(), seats_.end(), 0);
  std::shuffle(seats_.begin(), seats_.end(), std::mt19937_64(seed));
}

// The circle method: the last seat stays, and the others turn.
std::vector<HostPair> Tournament::round(std::size_t index) const {
  std::vector<HostPair> pairs;
  for (std::size_t offset = 0; offset < seats_.size() / 2; ++offset) {
    const std::size_t across = offset == 0 ? rounds() : (index + rounds() - offset) % rounds();
    const HostPair pair = pair_of(seats_[(index + offset) % rounds()], seats_[across]);
    if (pair.second < hosts_) pairs.push_back(pair);
  }
  return pairs;
}

std::size_t Tournament::steps_in(const ScanOrder& order) const {
  return order.listed.size() + std::max(order.first_round, std::min(order.end_round, rounds())) -
         order.first_round;
}

ScanOrder::Step Tournament::step(const ScanOrder& order, std::size_t index) const {
  ScanOrder::Step step =
      index < order.listed.size()
          ? order.listed[index]
          : ScanOrder::Step{round(order.first_round + index - order.listed.size())};
  std::erase_if(step.pairs, [&](const HostPair& pair) {
    return std::ranges::binary_search(order.without, pair.first) ||
           std::ranges::binary_search(order.without, pair.second);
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
    return strverscmp(a.name.c_str(), b.name.c_str()) < 0;
  });
  return endpoints;
}

}  // namespace hopmark
