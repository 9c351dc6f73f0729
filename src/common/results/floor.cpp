#include "results/floor.hpp"

#include <cmath>

#include "catalog/catalog.hpp"
#include "catalog/memory.hpp"
#include "results/summary.hpp"

namespace hopmark {
namespace {

Clusters::Histogram line_times(const Results& results) {
  Clusters::Histogram histogram;
  for (const Variant& variant : results.variants) {
    for (const Measurements& measurements : variant.cases) {
      for (const VisitTime& visit : measurements.visits) {
        if (!std::isnan(visit.line_s)) histogram.add(visit.line_s);
      }
    }
  }
  return histogram;
}

}  // namespace

Floor::Floor(const Results& results) : states_(line_times(results)) {
  std::vector<double> rates;
  for (const record::Launch& launch : results.launches) {
    if (launch.memcpy_bytes_per_s > 0) rates.push_back(*launch.memcpy_bytes_per_s);
  }
  if (!rates.empty()) memcpy_bytes_per_s_ = median(rates);
}

std::optional<double> Floor::time_s(const Case& which, const Measurements& measurements) const {
  const Benchmark* benchmark = find_benchmark(which.benchmark);
  if (measurements.failure || benchmark == nullptr ||
      benchmark->timing != Timing::half_round_trip || !benchmark->api.has_messages)
    return std::nullopt;
  if (const std::vector<float>& copies = measurements.copies_s; lies_on_gpu(which))
    return copies.empty() ? std::nullopt : std::optional(median({copies.begin(), copies.end()}));
  std::vector<double> lines;
  for (const VisitTime& visit : measurements.visits) {
    if (!std::isnan(visit.line_s)) lines.push_back(visit.line_s);
  }
  if (lines.empty() || !memcpy_bytes_per_s_) return std::nullopt;
  return median(lines) + benchmark->bytes_moved(which) / *memcpy_bytes_per_s_;
}

std::vector<Floor::InState> Floor::by_state(const Measurements& measurements) const {
  if (states_.all().size() < 2) return {};
  std::vector<std::vector<double>> times(states_.all().size());
  for (const LaunchTime& launch : launch_times(measurements)) {
    if (launch.line_s && !measurements.failure)
      times[states_.index_of(*launch.line_s)].push_back(launch.time_s);
  }
  std::vector<InState> found;
  found.reserve(times.size());
  for (const std::vector<double>& each : times) {
    found.push_back(each.empty() ? InState{} : InState{each.size(), median(each)});
  }
  return found;
}

}  // namespace hopmark
