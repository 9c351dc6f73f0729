#pragma once

#include <deque>
#include <string>
#include <vector>

#include "commands/history/archive.hpp"

namespace hopmark::history {

// A case over the runs of one system. Runs are numbered within the system.
struct Series {
  std::vector<std::size_t> runs;  // those in which it has a time
  std::vector<double> times_s;    // the median of each
  std::vector<double> logs;       // the same, as if the machine had always placed the ranks alike
  std::vector<double> doubts;     // the standard error of that correction
  std::vector<double> lines_s;    // a cache line's time between the ranks; NaN if unknown
  std::vector<std::pair<std::size_t, Status>> statuses;  // of all runs that have the case
  double rounding = 0;
  double disturbed_latest_s = 0;  // its time in the last of those, if other processes raised it
  bool is_current = true;         // or else the runs have ceased to measure it
};

// Runs that measure the same thing, one after the other.
struct System {
  std::string name;
  std::vector<Run> runs;
  std::vector<Case> cases{};
  std::vector<Series> series{};  // by case

  // Then its series hold ratios in place of times.
  [[nodiscard]] bool is_ratio() const { return runs.front().is_ratio; }
};

// Takes the archive's runs, apart from scans.
std::deque<System> systems_of(Archive& archive);

}  // namespace hopmark::history
