#include "output/peer_labels.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <map>
#include <set>
#include "results/rank_placement.hpp"

namespace hopmark {

std::vector<Grid> with_distances(std::vector<Grid> grids, const Results& results,
                                 const record::Section& section) {
  std::map<std::string, std::size_t> case_by_peer;
  for (const std::size_t id : section.cases) {
    const Value* peer = results.cases[id].find(axis::peer.name);
    if (peer != nullptr && !results.variants.front().cases[id].visits.empty())
      case_by_peer.try_emplace(to_string(*peer), id);
  }
  if (case_by_peer.size() < 2) return grids;

  const RankPlacement placement(results);
  const auto labelled = [&](const std::string& peer) {
    const auto found = case_by_peer.find(peer);
    if (found == case_by_peer.end()) return peer;
    std::set<std::optional<Distance>> distances;
    for (const Variant& variant : results.variants) {
      distances.insert(
          placement.of(results.cases[found->second], variant.cases[found->second]).distance);
    }
    const std::optional<Distance> distance = *distances.begin();
    return distances.size() == 1 && distance ? fmt::format("{} ({})", peer, to_string(*distance))
                                             : peer;
  };
  for (Grid& grid : grids) {
    if (grid.row_axis == axis::peer.name)
      std::ranges::transform(grid.row_labels, grid.row_labels.begin(), labelled);
    if (grid.column_axis == axis::peer.name)
      std::ranges::transform(grid.column_labels, grid.column_labels.begin(), labelled);
    for (auto& [name, value] : grid.fixed) {
      if (name == axis::peer.name) value = labelled(to_string(value));
    }
  }
  return grids;
}

}  // namespace hopmark
