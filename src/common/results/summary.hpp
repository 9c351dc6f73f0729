#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "results/results.hpp"
#include "stats/median.hpp"

namespace hopmark {

struct LaunchTime {
  std::size_t launch;
  double time_s;
  std::optional<double> line_s;
  std::span<const VisitTime> visits;
};

// A case's time in each launch that visited it, in their order.
std::vector<LaunchTime> launch_times(const Measurements& measurements);

constexpr std::array<double, 5> tail_quantiles{0.5, 0.9, 0.99, 0.999, 1};

struct TailSummary {
  std::int64_t samples;
  // A quantile that too few samples lie beyond is left out.
  std::array<std::optional<double>, tail_quantiles.size()> seconds;
};

// The least time that `quantile` of the counted operations stayed within.
double quantile_of(const std::map<double, std::int64_t>& counts, double quantile);

struct Slowest {
  int rank;
  double time_s;
};

struct Overlap {
  double share;
  std::optional<Interval> interval;
};

// The answer for one case in one variant. Only a case that is ok has times.
struct Summary {
  std::optional<Status> status;  // none if the run ended before reaching the case
  std::string detail;
  std::size_t launches = 0;
  std::optional<double> time_s;
  std::optional<Interval> interval;
  std::optional<double> issue_share;
  std::optional<Overlap> overlap;
  std::optional<Slowest> slowest;
  std::optional<TailSummary> tail;

  // How far the interval's farther end lies from the time, as a share of it.
  [[nodiscard]] std::optional<double> uncertainty() const;
};

Summary summarize(const Measurements& measurements);
// The summary's time alone, which is much quicker; NaN for none.
double median_time_s(const Measurements& measurements);

struct Tally {
  std::size_t ok = 0;
  std::size_t findings = 0;
  std::size_t unsupported = 0;
  std::size_t unmeasured = 0;
  std::size_t disturbed = 0;  // of those that are ok
};

constexpr auto disturbed_detail =
    "other processes used the ranks' cores, so the time may be too high";

std::optional<Status> status_of(const Measurements& measurements);
// Whether other work took the cores in so many visits that the median may be its doing.
bool is_disturbed(const Measurements& measurements);
// By how much that may have raised its time; 1 for a case that is not disturbed.
double disturbance_factor(const Measurements& measurements);
bool has_time(const Measurements& measurements);
// Wrong data, a hang or a crash.
bool has_failed(const Measurements& measurements);
Tally tally(const Results& results);
bool spans_hosts(const Results& results);
// Whether the variants stayed alive together to the end, and took turns at each visit.
bool have_taken_turns(const Results& results);
// Of results with cases.
ExitStatus exit_status(const Results& results);

bool is_timed_per_message(const Case& which, const Measurements& measurements);
// The payload that a case moves in its time.
double bytes_moved(const Case& which, const Measurements& measurements);
// What its bus bandwidth counts in that time, and its message rate; 0 where it has none.
double bus_bytes_moved(const Case& which, const Measurements& measurements);
double operations_done(const Case& which, const Measurements& measurements);

}  // namespace hopmark
