#include "commands/history/causes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/units.hpp"

namespace hopmark::history {

namespace {

// The files on either side of a change, by their order in the archive.
struct Sides {
  std::size_t last_before;
  std::size_t first_after;
  std::size_t runs_after;
};

Sides sides_of(const System& system, const Change& change) {
  constexpr std::size_t reach = 5;
  const bool is_slope = change.kind == Kind::drift;
  return {system.runs[change.before].order,
          system.runs[is_slope ? change.last : change.first].order,
          is_slope || change.kind == Kind::bad_run ? 1 : reach};
}

// The medians of the nearest few values on either side; nothing if a side has none.
std::optional<std::pair<double, double>> levels_around(const Sides& sides, const System& system,
                                                       const Series& series,
                                                       const std::vector<double>& values) {
  constexpr std::size_t runs_before = 5;
  std::deque<double> before;
  std::vector<double> after;
  for (std::size_t index = 0; index < values.size() && after.size() < sides.runs_after; ++index) {
    const std::size_t order = system.runs[series.runs[index]].order;
    if (std::isnan(values[index])) continue;
    if (order <= sides.last_before) before.push_back(values[index]);
    if (before.size() > runs_before) before.pop_front();
    if (order >= sides.first_after) after.push_back(values[index]);
  }
  if (before.empty() || after.empty()) return std::nullopt;
  return std::pair(median({before.begin(), before.end()}), median(after));
}

}  // namespace

void add_measured_ratios(Event& event, double threshold) {
  for (Change& change : event.changes) {
    const Series& series = event.system->series[change.id];
    std::vector<double> corrections(series.logs.size());
    for (std::size_t index = 0; index < corrections.size(); ++index)
      corrections[index] = std::log(series.times_s[index]) - series.logs[index];
    const auto levels =
        levels_around(sides_of(*event.system, change), *event.system, series, corrections);
    if (levels && change.kind != Kind::move && change.kind != Kind::failure &&
        std::abs(levels->second - levels->first) > std::log1p(threshold))
      change.measured_ratio = change.ratio * std::exp(levels->second - levels->first);
  }
}

std::string move_of_cores(const Event& event) {
  // Within one state, the time of a line varies by less.
  constexpr double least_factor = 1.3;
  const Change& change = event.changes.front();
  const Series& series = event.system->series[change.id];
  const auto lines_s =
      levels_around(sides_of(*event.system, change), *event.system, series, series.lines_s);
  if (!lines_s || std::abs(std::log(lines_s->second / lines_s->first)) < std::log(least_factor))
    return "";
  return fmt::format("the cores moved, and a cache line's time between them: {} -> {}",
                     format_time(lines_s->first), format_time(lines_s->second));
}

void mark_shared(Event& event, const std::deque<System>& systems) {
  if (event.system->is_ratio() || event.kind == Kind::failure) return;
  for (Change& change : event.changes) {
    const Run& run = event.system->runs[change.first];
    for (const System& ratios : systems) {
      const auto is_of_run = [&](const Run& other) {
        return other.order == run.order && (run.variant == 0 || other.variant == run.variant);
      };
      if (!ratios.is_ratio() || std::ranges::none_of(ratios.runs, is_of_run)) continue;
      const auto id = std::ranges::find(ratios.cases, event.system->cases[change.id]);
      if (id == ratios.cases.end()) continue;
      const Series& series = ratios.series[static_cast<std::size_t>(id - ratios.cases.begin())];
      const auto logs = levels_around(sides_of(*event.system, change), ratios, series, series.logs);
      change.is_shared = change.is_shared || (logs && 2 * std::abs(logs->second - logs->first) <
                                                          std::abs(std::log(change.ratio)));
    }
  }
}

}  // namespace hopmark::history
