#pragma once

#include <vector>

#include "analysis/results.hpp"

namespace hopmark {

// Which hosts the ranks of a case were on.
class Seating {
 public:
  explicit Seating(const Results& results);

  struct Seats {
    std::vector<const record::Rank*> pair;  // for a case of two ranks, in its first launch
    std::optional<bool> share_host;         // none if that is unknown, or differs between launches
  };

  [[nodiscard]] Seats of(const Case& which, const Measurements& measurements) const;
  [[nodiscard]] bool spans_hosts() const { return spans_hosts_; }

 private:
  std::vector<std::vector<const record::Rank*>> by_launch_;
  bool spans_hosts_ = false;
};

}  // namespace hopmark
