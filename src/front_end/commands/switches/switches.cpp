#include "commands/switches/switches.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "results/change.hpp"
#include "results/summary.hpp"
#include "stats/line_fit.hpp"

namespace hopmark {
namespace {

constexpr double risk_of_a_false_step = 0.01;

using BySize = std::map<std::int64_t, const Measurements*>;

// The sizes at which sends begin to wait, where all launches agree.
std::vector<std::int64_t> rendezvous_sizes(const Results& results) {
  std::map<std::int64_t, bool> waits;
  for (const record::Probe& probe : results.search()->probes) {
    // One send that completed alone settles it.
    waits.try_emplace(probe.size, true).first->second &= probe.waits;
  }
  std::vector<std::int64_t> sizes;
  for (const auto& [size, does] : waits) {
    const auto below = waits.find(size - 1);
    if (does && (below != waits.end() ? !below->second : size == 0)) sizes.push_back(size);
  }
  return sizes;
}

void add_switches(const Results& results, const BySize& curve, Switches& found) {
  std::map<std::int64_t, Switch> switches;
  for (const std::int64_t size : rendezvous_sizes(results)) {
    Switch& rendezvous = switches.emplace(size, Switch{size, true}).first->second;
    if (curve.contains(size)) rendezvous.after_s = median_time_s(*curve.at(size));
    const auto tuning =
        std::ranges::find(results.search()->variables, size, &record::TuningVariable::size);
    if (tuning != results.search()->variables.end()) rendezvous.tuning = *tuning;
  }

  const auto is_suspect = [&](const auto& point) { return curve.contains(point.first - 1); };
  const auto suspects = static_cast<double>(std::ranges::count_if(curve, is_suspect));
  for (const auto& point : curve) {
    const auto& [size, after] = point;
    if (!is_suspect(point)) continue;
    const Change step = change_between(results, *curve.at(size - 1), *after,
                                       {.risk = risk_of_a_false_step / suspects});
    const bool is_confirmed =
        (step.verdict == Verdict::slower || step.verdict == Verdict::faster) &&
        std::abs(std::log(step.ratio.value())) >= std::log1p(results.search()->threshold);
    if (!is_confirmed && !switches.contains(size)) {
      // The sweep itself starts with 0, 1 and 2.
      if (size > 2) ++found.unconfirmed;
      continue;
    }
    Switch& here = switches.emplace(size, Switch{size, false}).first->second;
    here.before_s = step.old_s;
    here.after_s = step.old_s.value() * step.ratio.value();
    here.ratio = step.interval;
  }
  for (auto& [size, each] : switches) found.switches.push_back(std::move(each));
}

Segment fit_segment(const std::vector<Point>& points, double least_growth) {
  const Line line = fit_line(points);
  Segment segment{std::llround(points.front().x), std::llround(points.back().x), line.intercept,
                  std::nullopt, line.worst_error};
  if (line.slope * (points.back().x - points.front().x) > least_growth * points.front().y) {
    segment.bytes_per_s = 1 / line.slope;
    return segment;
  }
  std::vector<Point> level = points;
  for (Point& point : level) point.x = 0;
  const Line flat = fit_line(level);
  segment.latency_s = flat.intercept;
  segment.worst_error = flat.worst_error;
  return segment;
}

std::optional<Peak> peak_of(const std::vector<Point>& points) {
  const auto rate = [](const Point& point) { return point.x / point.y; };
  const auto peak = std::ranges::max_element(points, {}, rate);
  if (peak == points.end() || peak->x == 0) return std::nullopt;
  const double half = rate(*peak) / 2;
  const auto above =
      std::ranges::find_if(points, [&](const Point& point) { return rate(point) >= half; });
  if (above == points.begin()) return Peak{std::llround(peak->x), rate(*peak), std::nullopt};
  // The time is taken to be linear between two sizes.
  const Point& below = *(above - 1);
  const double slope = (above->y - below.y) / (above->x - below.x);
  const double size =
      std::clamp(half * (below.y - slope * below.x) / (1 - half * slope), below.x + 1, above->x);
  return Peak{std::llround(peak->x), rate(*peak), std::llround(std::ceil(size))};
}

}  // namespace

Switches find_switches(const Results& results) {
  BySize curve;
  for (std::size_t id = 0; id < results.cases.size(); ++id) {
    const Measurements& measurements = results.variants.at(0).cases[id];
    if (has_time(measurements)) curve[results.cases[id].number_or(axis::size, 0)] = &measurements;
  }
  Switches found;
  add_switches(results, curve, found);

  std::vector<Point> points;
  std::vector<std::vector<Point>> parts;
  for (auto next = found.switches.begin(); const auto& [size, measurements] : curve) {
    bool starts_segment = parts.empty();
    for (; next != found.switches.end() && next->size <= size; ++next) starts_segment = true;
    if (starts_segment) parts.emplace_back();
    points.push_back({static_cast<double>(size), median_time_s(*measurements)});
    parts.back().push_back(points.back());
  }
  for (const std::vector<Point>& part : parts)
    found.segments.push_back(fit_segment(part, results.search()->threshold));
  found.peak = peak_of(points);
  return found;
}

}  // namespace hopmark
