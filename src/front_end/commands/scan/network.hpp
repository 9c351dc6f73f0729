#pragma once

#include <optional>
#include <vector>

#include "results/results.hpp"

namespace hopmark {

// A host or a link that is slower than comparable ones, or on which transfers failed.
struct Suspect {
  std::vector<std::size_t> hosts;  // one, or the two of a link
  Status status = Status::ok;      // ok for one that is only slow
  std::string detail{};            // of a failure
  bool is_latency = false;         // or else it is the time for each byte that is too high
  double cost = 0;
  double usual_cost = 0;

  [[nodiscard]] std::string kind() const { return hosts.size() == 1 ? "host" : "link"; }
  [[nodiscard]] double ratio() const { return cost / usual_cost; }
};

// Null if `links`, which ascend, lack the pair.
const LinkTime* find_link(const std::vector<LinkTime>& links, HostPair pair);

// Failed links, with those of a host that fails again and again joined.
std::vector<Suspect> failures_in(const ScanResults& scan);

// The hosts among those, ascending.
std::map<std::size_t, Status> failing_hosts(const ScanResults& scan);

// What a scan's measurements say. docs/clusters.md explains the rules.
class Network {
 public:
  explicit Network(const ScanResults& scan);

  // One for each pair that did not fail, ascending: its best measurement alone, or else its last.
  [[nodiscard]] const std::vector<LinkTime>& links() const { return links_; }
  // The failures, and then what stays slow when it is measured alone, the worst first.
  [[nodiscard]] const std::vector<Suspect>& suspects() const { return suspects_; }
  // Those that look slow, but still lack such measurements.
  [[nodiscard]] std::size_t unconfirmed() const { return unconfirmed_; }
  [[nodiscard]] bool is_sound() const {
    return suspects_.empty() && unconfirmed_ == 0 && scan_.unattributed.empty();
  }
  // The pairs to measure alone next, in this order, some of them several times.
  [[nodiscard]] const std::vector<HostPair>& wanted() const { return wanted_; }

 private:
  void weigh(std::vector<Suspect> candidates);
  void follow_up_failures();
  [[nodiscard]] bool can_measure(HostPair pair) const;
  [[nodiscard]] std::uint32_t times_alone(HostPair pair) const;

  const ScanResults& scan_;
  std::vector<LinkTime> links_;
  std::vector<Suspect> suspects_;
  std::vector<bool> is_out_;  // by host: it fails with all, or has no rank
  std::vector<HostPair> wanted_;
  std::size_t unconfirmed_ = 0;
};

}  // namespace hopmark
