#include "results/rank_placement.hpp"

#include <algorithm>

#include "catalog/catalog.hpp"

namespace hopmark {

RankPlacement::RankPlacement(const Results& results) : by_launch_(results.launches.size()) {
  for (const record::Rank& rank : results.ranks) {
    by_launch_[rank.launch].push_back(&rank);
    spans_hosts_ = spans_hosts_ || rank.host != by_launch_[rank.launch].front()->host;
  }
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

  const std::vector<int> members = benchmark->members(which, static_cast<int>(ranks));
  const auto are_together = [&](const std::vector<const record::Rank*>& all) {
    return std::ranges::all_of(members, [&](int rank) {
      return all[static_cast<std::size_t>(rank)]->host == all.front()->host;
    });
  };
  Placed placed{{}, are_together(first)};
  if (members.size() == 2)
    placed.pair = {first.front(), first[static_cast<std::size_t>(members.back())]};
  const auto differs = [&](const VisitTime& visit) {
    return std::ssize(by_launch_[visit.launch]) != ranks ||
           are_together(by_launch_[visit.launch]) != placed.share_host;
  };
  if (spans_hosts_ && std::ranges::any_of(measurements.visits, differs)) placed.share_host.reset();
  return placed;
}

}  // namespace hopmark
