#include "results/summary.hpp"

#include <algorithm>
#include <cmath>

#include "catalog/catalog.hpp"
#include "stats/drift.hpp"

namespace hopmark {
namespace {

std::int64_t total_of(const std::map<double, std::int64_t>& counts) {
  std::int64_t total = 0;
  for (const auto& [seconds, count] : counts) total += count;
  return total;
}

TailSummary summarize_tail(const std::map<double, std::int64_t>& counts) {
  TailSummary tail{total_of(counts), {}};
  for (std::size_t i = 0; i < tail_quantiles.size(); ++i) {
    const double quantile = tail_quantiles.at(i);
    if (quantile < 1 && (1 - quantile) * static_cast<double>(tail.samples) < 0.999) continue;
    tail.seconds.at(i) = quantile_of(counts, quantile);
  }
  return tail;
}

// Intervals need positive values, so that of the overlap comes from one more than it.
std::optional<Overlap> summarize_overlap(Measurements measurements) {
  std::erase_if(measurements.visits,
                [](const VisitTime& each) { return std::isnan(each.overlap); });
  if (measurements.visits.empty()) return std::nullopt;
  for (VisitTime& visit : measurements.visits) visit.time_s = 1 + visit.overlap;
  std::vector<double> values;
  for (const LaunchTime& launch : launch_times(measurements)) values.push_back(launch.time_s);
  Overlap overlap{median(values) - 1, drifting_median_interval(values)};
  if (overlap.interval) {
    overlap.interval = {std::max(0.0, overlap.interval->low - 1),
                        std::min(1.0, overlap.interval->high - 1)};
  }
  return overlap;
}

// The rank that was slowest most often.
Slowest find_slowest(const std::map<int, std::vector<double>>& ratios, double time_s) {
  const auto most = std::max_element(
      ratios.begin(), ratios.end(),
      [](const auto& a, const auto& b) { return a.second.size() < b.second.size(); });
  return {most->first, time_s * median(most->second)};
}

}  // namespace

double quantile_of(const std::map<double, std::int64_t>& counts, double quantile) {
  const double wanted = quantile * static_cast<double>(total_of(counts));
  std::int64_t below = 0;
  for (const auto& [seconds, count] : counts) {
    if (static_cast<double>(below += count) >= wanted) return seconds;
  }
  return NAN;
}

std::vector<LaunchTime> launch_times(const Measurements& measurements) {
  std::vector<LaunchTime> launches;
  std::vector<double> times;
  std::vector<double> lines;
  const std::vector<VisitTime>& visits = measurements.visits;
  for (std::size_t i = 0; i < visits.size(); ++i) {
    times.push_back(visits[i].time_s);
    if (!std::isnan(visits[i].line_s)) lines.push_back(visits[i].line_s);
    if (i + 1 < visits.size() && visits[i + 1].launch == visits[i].launch) continue;
    launches.push_back({visits[i].launch, mean(times),
                        lines.empty() ? std::nullopt : std::optional(median(lines)),
                        std::span(visits).subspan(i + 1 - times.size(), times.size())});
    times.clear();
    lines.clear();
  }
  return launches;
}

std::optional<double> Summary::uncertainty() const {
  if (!time_s || !interval) return std::nullopt;
  return std::max(*time_s - interval->low, interval->high - *time_s) / *time_s;
}

std::optional<Status> status_of(const Measurements& measurements) {
  if (measurements.failure) return measurements.failure->status;
  if (measurements.visits.empty() && !measurements.soak && !measurements.is_below_precision)
    return std::nullopt;
  return Status::ok;
}

bool is_disturbed(const Measurements& measurements) {
  return has_time(measurements) && 4 * measurements.disturbed_visits > measurements.visits.size();
}

// Batches that lose their core are repeated, so up to four busy processes on two cores left the
// fastest visit within 2.5 times of an idle machine's. The factor allows four times as much.
double disturbance_factor(const Measurements& measurements) {
  constexpr double most_in_fastest_visit = 10;
  if (!is_disturbed(measurements)) return 1;
  return most_in_fastest_visit * median_time_s(measurements) /
         std::ranges::min(measurements.visits, {}, &VisitTime::time_s).time_s;
}

bool has_time(const Measurements& measurements) {
  return !measurements.failure && !measurements.visits.empty() && !measurements.is_below_precision;
}

bool has_failed(const Measurements& measurements) {
  return measurements.failure && measurements.failure->status != Status::unsupported;
}

Summary summarize(const Measurements& measurements) {
  Summary summary;
  summary.status = status_of(measurements);
  if (measurements.is_below_precision) summary.detail = "the figure is below the printed precision";
  if (is_disturbed(measurements)) summary.detail = disturbed_detail;
  if (measurements.failure) summary.detail = measurements.failure->detail;
  if (!has_time(measurements)) return summary;

  std::vector<double> times;
  for (const LaunchTime& launch : launch_times(measurements)) times.push_back(launch.time_s);
  summary.launches = times.size();
  summary.time_s = median(times);
  summary.interval = drifting_median_interval(times);
  if (measurements.is_exact && times.size() == 1) summary.interval = {times[0], times[0]};
  if (summary.interval) {
    summary.interval = {summary.interval->low / (1 + measurements.rounding),
                        summary.interval->high * (1 + measurements.rounding)};
  }

  std::vector<double> shares;
  for (const VisitTime& visit : measurements.visits) {
    if (!std::isnan(visit.issue_share)) shares.push_back(visit.issue_share);
  }
  if (!shares.empty()) summary.issue_share = median(shares);
  if (!std::isnan(measurements.visits.front().overlap)) {
    summary.overlap = summarize_overlap(measurements);
  }
  if (!measurements.slowest_ratios.empty()) {
    summary.slowest = find_slowest(measurements.slowest_ratios, *summary.time_s);
  }
  if (!measurements.tail.empty()) summary.tail = summarize_tail(measurements.tail);
  return summary;
}

double median_time_s(const Measurements& measurements) {
  if (!has_time(measurements)) return NAN;
  std::vector<double> times;
  for (const LaunchTime& launch : launch_times(measurements)) times.push_back(launch.time_s);
  return median(std::move(times));
}

Tally tally(const Results& results) {
  Tally counts;
  for (const Variant& variant : results.variants) {
    for (const Measurements& measurements : variant.cases) {
      const std::optional<Status> status = status_of(measurements);
      if (!status) {
        ++counts.unmeasured;
      } else if (status == Status::ok) {
        ++counts.ok;
        if (is_disturbed(measurements)) ++counts.disturbed;
      } else {
        ++(status == Status::unsupported ? counts.unsupported : counts.findings);
      }
    }
  }
  return counts;
}

bool spans_hosts(const Results& results) {
  std::map<std::size_t, const std::string*> first_hosts;  // by launch
  return std::ranges::any_of(results.ranks, [&](const record::Rank& rank) {
    return *first_hosts.try_emplace(rank.launch, &rank.host).first->second != rank.host;
  });
}

bool have_taken_turns(const Results& results) {
  return !results.why_no_turns && std::ranges::any_of(results.launches, [](const auto& launch) {
    return launch.group.has_value();
  });
}

ExitStatus exit_status(const Results& results) {
  const Tally counts = tally(results);
  if (counts.findings > 0 || results.cases.empty() || !results.is_complete() ||
      (results.search() != nullptr && results.search()->failure))
    return exit_finding;
  return counts.ok == 0 ? exit_cannot_measure : exit_ok;
}

bool is_timed_per_message(const Case& which, const Measurements& measurements) {
  const Benchmark* benchmark = find_benchmark(which.benchmark);
  return benchmark != nullptr ? benchmark->timing == Timing::per_message
                              : measurements.is_per_message;
}

double bytes_moved(const Case& which, const Measurements& measurements) {
  const Benchmark* benchmark = find_benchmark(which.benchmark);
  return benchmark != nullptr
             ? benchmark->bytes_moved(which)
             : static_cast<double>(which.number_or(axis::size, 0)) * measurements.messages;
}

double bus_bytes_moved(const Case& which, const Measurements& measurements) {
  return bus_bytes(which).value_or(measurements.bus_bytes);
}

double operations_done(const Case& which, const Measurements& measurements) {
  const Benchmark* benchmark = find_benchmark(which.benchmark);
  if (benchmark != nullptr && benchmark->timing == Timing::epoch)
    return benchmark->operations(which);
  return is_timed_per_message(which, measurements) ? 1 : 0;
}

}  // namespace hopmark
