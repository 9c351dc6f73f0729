#pragma once

#include <set>

#include "launch/supervisor.hpp"
#include "results/results.hpp"

namespace hopmark {

// The launches of a scan that hung or crashed.
class FailedLaunches {
 public:
  void add(const LaunchOutcome& outcome, std::set<HostPair> at_work) {
    all_.push_back({outcome, std::move(at_work)});
  }

  // Those that no failed link accounts for.
  [[nodiscard]] std::vector<record::UnattributedFailure> unexplained(const ScanResults& scan) const;

 private:
  struct Entry {
    LaunchOutcome outcome;
    std::set<HostPair> at_work;
  };
  std::vector<Entry> all_;
};

}  // namespace hopmark
