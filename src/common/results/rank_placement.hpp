#pragma once

#include <vector>

#include "results/distance.hpp"
#include "results/results.hpp"

namespace hopmark {

// Where the ranks of a case were.
class RankPlacement {
 public:
  explicit RankPlacement(const Results& results);

  struct Placed {
    std::vector<const record::Rank*> pair;  // for a case of two ranks, in its first launch
    // These are none if they are unknown, or differ between launches.
    std::optional<bool> share_host;
    std::optional<Distance> distance;  // the greatest between ranks that communicate
  };

  [[nodiscard]] Placed of(const Case& which, const Measurements& measurements) const;
  [[nodiscard]] bool spans_hosts() const { return spans_hosts_; }

 private:
  using Ranks = std::vector<const record::Rank*>;

  std::vector<Ranks> by_launch_;
  std::vector<std::size_t> first_alike_;  // by launch: the first one that placed its ranks alike
  bool spans_hosts_ = false;
};

}  // namespace hopmark
