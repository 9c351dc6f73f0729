#pragma once

#include <set>

#include "analysis/results.hpp"
#include "launch/supervisor.hpp"

namespace hopmark {

// The launches of a scan that hung or crashed.
class Mishaps {
 public:
  void add(const LaunchOutcome& outcome, std::set<HostPair> at_work) {
    all_.push_back({outcome, std::move(at_work)});
  }

  // Those that no failed link accounts for.
  [[nodiscard]] std::vector<record::Mishap> unexplained(const ScanResults& scan) const;

 private:
  struct Entry {
    LaunchOutcome outcome;
    std::set<HostPair> at_work;
  };
  std::vector<Entry> all_;
};

}  // namespace hopmark
