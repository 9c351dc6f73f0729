#pragma once

#include <vector>

#include "results/results.hpp"

namespace hopmark {

// Which hosts the ranks of a case were on.
class RankPlacement {
 public:
  explicit RankPlacement(const Results& results);

  struct Placed {
    std::vector<const record::Rank*> pair;  // for a case of two ranks, in its first launch
    std::optional<bool> share_host;         // none if that is unknown, or differs between launches
  };

  [[nodiscard]] Placed of(const Case& which, const Measurements& measurements) const;
  [[nodiscard]] bool spans_hosts() const { return spans_hosts_; }

 private:
  std::vector<std::vector<const record::Rank*>> by_launch_;
  bool spans_hosts_ = false;
};

}  // namespace hopmark
