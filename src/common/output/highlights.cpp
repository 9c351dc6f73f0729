#include "output/highlights.hpp"

#include <fmt/format.h>
#include <algorithm>

#include <set>
#include "base/units.hpp"
#include "output/layout.hpp"
#include "results/rank_placement.hpp"
#include "results/summary.hpp"

namespace hopmark {
namespace {

using Curve = std::vector<std::size_t>;

// The first curve of the benchmark, or of any for an empty name, without cases that have no time.
Curve first_curve(const std::vector<Curve>& curves, const Results& results, const Variant& variant,
                  std::string_view benchmark) {
  for (Curve curve : curves) {
    if (!benchmark.empty() && results.cases[curve[0]].benchmark != benchmark) continue;
    std::erase_if(curve, [&](std::size_t id) { return !has_time(variant.cases[id]); });
    if (!curve.empty()) return curve;
  }
  return {};
}

}  // namespace

std::vector<Highlight> highlights_of(const Results& results, std::size_t variant) {
  const Variant& measured = results.variants[variant];
  const std::vector<Curve> by_size = curves_along(axis::size, results.cases);
  const auto curve_of = [&](std::string_view benchmark) {
    return first_curve(by_size, results, measured, benchmark);
  };
  const auto bytes = [&](std::size_t id) {
    return bytes_moved(results.cases[id], measured.cases[id]);
  };

  std::vector<Highlight> found;
  const auto add = [&](const char* topic, std::size_t id, const auto& text_of) {
    const Summary summary = summarize(measured.cases[id]);
    const auto share = summary.uncertainty();
    std::string spread = share > 0 ? fmt::format(" ±{:.0f}%", std::ceil(100 * *share)) : "";
    if (share > 0.99) spread = fmt::format(", within a factor of {:.0f}", std::ceil(1 + *share));
    found.push_back({topic, fmt::format("{}{} ({})", text_of(summary.time_s.value()), spread,
                                        short_name(results.cases[id]))});
  };
  // Of a sweep's small messages, 8 B is the one that everybody quotes.
  const auto add_small = [&](const char* topic, const Curve& curve, const auto& text_of) {
    const auto eight = std::ranges::find(curve, 8, bytes);
    if (!curve.empty()) add(topic, eight != curve.end() ? *eight : curve.front(), text_of);
  };
  const auto add_peak = [&](const Curve& curve) {
    if (curve.size() < 2) return;
    const std::size_t best = std::ranges::max(
        curve, {}, [&](std::size_t id) { return bytes(id) / median_time_s(measured.cases[id]); });
    add("peak bandwidth", best, [&](double seconds) { return format_rate(bytes(best) / seconds); });
  };

  Curve both = curve_of("p2p.pingpong");
  const RankPlacement placement(results);
  std::set<Distance> distances;
  for (const Curve& curve : by_size) {
    const Curve timed = first_curve({curve}, results, measured, "p2p.pingpong");
    if (timed.empty()) continue;
    const auto distance = placement.of(results.cases[timed[0]], measured.cases[timed[0]]).distance;
    if (!distances.insert(distance.value_or(Distance::same_host)).second) continue;
    add_small("latency", timed, format_time);
    if (distance) found.back().text += ", " + to_string(*distance);
  }
  const Curve bursts = curve_of("p2p.bandwidth");
  both.insert(both.end(), bursts.begin(), bursts.end());
  add_peak(both);
  add_small("message rate", bursts,
            [](double seconds) { return format_figure(1e-6 / seconds) + " million/s"; });
  add_small("allreduce", curve_of("coll.allreduce"), format_time);
  if (const Curve epochs =
          first_curve(curves_along(axis::count, results.cases), results, measured, "rma.many");
      !epochs.empty()) {
    const auto count = static_cast<double>(results.cases[epochs.back()].number_or(axis::count, 1));
    add("many one-sided", epochs.back(), [&](double seconds) {
      return fmt::format("{} for each of {} operations", format_time(seconds / count), count);
    });
  }
  if (!found.empty()) return found;
  add_small("time", curve_of(""), format_time);
  add_peak(curve_of(""));
  return found;
}

}  // namespace hopmark
