#include "results/rank_placement.hpp"

#include <algorithm>

#include <map>
#include <set>
#include <tuple>
#include "catalog/catalog.hpp"
#include "results/summary.hpp"

namespace hopmark {

namespace {

RankPlacement::Placed placed_in(const std::vector<const record::Rank*>& ranks,
                                const Members& members, Shape shape) {
  const auto member = [&](int place) { return ranks[static_cast<std::size_t>(members.at(place))]; };
  RankPlacement::Placed placed{{}, true, Distance::same_core};
  if (members.size() == 2) placed.pair = {member(0), member(1)};
  for (int place = 1; place < members.size(); ++place) {
    if (member(place)->host != member(0)->host) placed.share_host = false;
    const int partner = shape == Shape::pairs ? place - members.front : 0;
    if (partner >= 0) {
      placed.distance =
          std::max(*placed.distance, distance_between(*member(partner), *member(place)));
    }
  }
  return placed;
}

}  // namespace

RankPlacement::RankPlacement(const Results& results)
    : by_launch_(results.launches.size()), spans_hosts_(hopmark::spans_hosts(results)) {
  for (const record::Rank& rank : results.ranks) by_launch_[rank.launch].push_back(&rank);
  const auto is_before = [](const Ranks& a, const Ranks& b) {
    const auto place_of = [](const record::Rank* rank) {
      return std::tie(rank->host, rank->socket, rank->cache, rank->core);
    };
    return std::ranges::lexicographical_compare(a, b, {}, place_of, place_of);
  };
  std::map<Ranks, std::size_t, decltype(is_before)> firsts;
  for (const Ranks& ranks : by_launch_)
    first_alike_.push_back(firsts.try_emplace(ranks, first_alike_.size()).first->second);
}

RankPlacement::Placed RankPlacement::of(const Case& which, const Measurements& measurements) const {
  const Benchmark* benchmark = find_benchmark(which.benchmark);
  if (benchmark == nullptr || measurements.visits.empty()) return {};
  const auto& first = by_launch_[measurements.visits.front().launch];
  const auto ranks = std::ssize(first);
  // A file may say anything.
  const std::int64_t needed =
      std::max({std::min(which.number_or(axis::peer, 0), ranks) + 1,
                2 * std::clamp<std::int64_t>(which.number_or(axis::pairs, 0), 0, ranks),
                which.number_or(axis::ranks, 2)});
  const bool lacks_peer = benchmark->shape == Shape::pair && which.number_or(axis::peer, 0) < 1;
  if (needed > ranks || which.number_or(axis::ranks, 2) < 1 || lacks_peer) return {};

  const Members members = benchmark->members(which, static_cast<int>(ranks));
  Placed placed = placed_in(first, members, benchmark->shape);
  std::set seen{first_alike_[measurements.visits.front().launch]};
  for (const VisitTime& visit : measurements.visits) {
    if (!seen.insert(first_alike_[visit.launch]).second) continue;
    const Ranks& others = by_launch_[visit.launch];
    const Placed other =
        std::ssize(others) == ranks ? placed_in(others, members, benchmark->shape) : Placed{};
    if (spans_hosts_ && other.share_host != placed.share_host) placed.share_host.reset();
    if (other.distance != placed.distance) placed.distance.reset();
  }
  return placed;
}

}  // namespace hopmark
