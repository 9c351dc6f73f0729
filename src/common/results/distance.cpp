#include "results/distance.hpp"

#include <array>
#include <set>

namespace hopmark {

std::string to_string(Distance distance) {
  constexpr std::array names{"same core", "same cache",   "same socket",
                             "same host", "other socket", "other host"};
  return names.at(static_cast<std::size_t>(distance));
}

Distance distance_between(const record::Rank& a, const record::Rank& b) {
  if (a.host != b.host) return Distance::other_host;
  if (!a.socket || !b.socket) return Distance::same_host;
  if (a.socket != b.socket) return Distance::other_socket;
  if (a.core && a.core == b.core) return Distance::same_core;
  return a.cache && a.cache == b.cache ? Distance::same_cache : Distance::same_socket;
}

std::vector<std::int64_t> one_peer_at_each_distance(const std::vector<record::Rank>& ranks) {
  std::vector<std::int64_t> peers;
  std::set<Distance> seen;
  for (const record::Rank& rank : ranks) {
    if (rank.rank > 0 && seen.insert(distance_between(ranks.front(), rank)).second)
      peers.push_back(rank.rank);
  }
  return peers;
}

}  // namespace hopmark
