#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "protocol/records.hpp"

namespace hopmark {

// Two of a scan's hosts, by their numbers, the lower first.
using HostPair = std::pair<std::uint32_t, std::uint32_t>;

inline HostPair pair_of(std::size_t a, std::size_t b) {
  return {static_cast<std::uint32_t>(std::min(a, b)), static_cast<std::uint32_t>(std::max(a, b))};
}

// What one launch of a scan measures: a row of steps, first the listed ones and then the pairings.
struct ScanTask {
  struct Step {
    std::vector<HostPair> pairs;  // disjoint, unless they are measured alone
    bool is_alone = false;
  };

  std::vector<Step> listed{};
  std::size_t first_pairing = 0;
  std::size_t end_pairing = 0;           // or the last that there is
  std::vector<std::uint32_t> without{};  // hosts that are left out, ascending
  std::size_t at_once = 0;               // 0 for as many pairs as have cores
  std::int64_t size = 0;
  int coordinator = 0;  // the rank that hands out the pairs and reports
  std::string memory = "host";
};

// Ways to split the hosts into disjoint pairs. Over all of them, each host meets each other once.
class Pairings {
 public:
  // The seed decides who meets whom first, so that a few pairings are a fair sample.
  Pairings(std::size_t hosts, std::uint64_t seed);

  [[nodiscard]] std::size_t count() const { return order_of_hosts_.size() - 1; }
  [[nodiscard]] std::vector<HostPair> pairing(std::size_t index) const;

  [[nodiscard]] std::size_t steps_in(const ScanTask& task) const;
  [[nodiscard]] ScanTask::Step step(const ScanTask& task, std::size_t index) const;

 private:
  std::size_t hosts_;
  std::vector<std::size_t> order_of_hosts_;  // an even number; who meets `hosts_` sits out
};

// The ends of a scan's links: the first rank of each host, in the natural order of their names. On
// a single host they are all its ranks.
struct Endpoint {
  std::string name;
  int rank;
};
std::vector<Endpoint> endpoints_of(const std::vector<record::Rank>& ranks);

}  // namespace hopmark
