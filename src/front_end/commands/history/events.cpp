#include "commands/history/events.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "commands/history/levels.hpp"

namespace hopmark::history {

namespace {

using Changes = std::vector<Change>;
using Logs = std::vector<double>;

// One for all cases, since few runs tell little of it for each.
double usual_correlation(const std::vector<Logs>& all) {
  constexpr double most = 0.8;
  std::vector<double> each;
  for (const Logs& logs : all) {
    if (logs.size() >= least_runs) each.push_back(correlation_of(logs));
  }
  return each.empty() ? 0 : std::clamp(median(each), 0.0, most);
}

// By case: its series without what most cases of each run have in common. That takes out the
// machine's own ups and downs, under which a step in a few cases would be lost.
std::vector<Logs> relative_logs(const System& system) {
  constexpr std::size_t least_cases = 5;
  std::vector<Logs> deviations(system.runs.size());
  for (const Series& series : system.series) {
    if (series.logs.empty()) continue;
    const double usual = median(series.logs);
    for (std::size_t index = 0; index < series.runs.size(); ++index)
      deviations[series.runs[index]].push_back(series.logs[index] - usual);
  }
  Logs common;
  for (const Logs& of_run : deviations)
    common.push_back(of_run.size() < least_cases ? 0 : median(of_run));
  std::vector<Logs> all;
  for (const Series& series : system.series) {
    Logs& logs = all.emplace_back(series.logs);
    for (std::size_t index = 0; index < logs.size(); ++index)
      logs[index] -= common[series.runs[index]];
  }
  return all;
}

void add_shifts(std::size_t id, const Series& series, const Levels& levels, double threshold,
                Changes& changes) {
  for (const Shift& shift : levels.shifts) {
    const double change = shift.after - shift.before;
    const double left = levels.shifts.back().after - shift.before;
    const double half_width = shift.half_width + 2 * series.rounding;
    changes.push_back({shift.is_gradual ? Kind::drift : Kind::step,
                       id,
                       series.runs[shift.first],
                       series.runs[shift.earliest - (shift.is_gradual ? 0 : 1)],
                       series.runs[shift.latest],
                       std::exp(change),
                       {std::exp(change - half_width), std::exp(change + half_width)},
                       Status::ok,
                       change > 0 && (&shift == &levels.shifts.back() ||
                                      left > std::max(threshold, half_width))});
  }
}

// What the plots show must be named, also where the machine's placement of the ranks explains it.
void add_moves(std::size_t id, const Series& series, const Levels& corrected,
               const Demands& demands, Changes& changes) {
  Logs measured;
  for (const double time_s : series.times_s) measured.push_back(std::log(time_s));
  const auto is_near = [&](double a, double b) { return std::abs(a - b) < demands.threshold; };
  if (std::ranges::equal(measured, series.logs, is_near)) return;
  Levels levels = find_levels(measured, Logs(measured.size()), demands);
  std::erase_if(levels.shifts, [&](const Shift& shift) {
    const auto is_it = [&](const Shift& other) {
      return other.earliest <= shift.latest && shift.earliest <= other.latest;
    };
    return shift.is_gradual || std::ranges::any_of(corrected.shifts, is_it);
  });
  const std::size_t first = changes.size();
  add_shifts(id, series, levels, demands.threshold, changes);
  for (Change& change : std::span(changes).subspan(first)) {
    change.kind = Kind::move;
    change.lasts = false;
  }
}

// A case that has worked and is then unsupported has failed too.
void add_failures(std::size_t id, const Series& series, Changes& changes) {
  bool has_worked = false;
  bool is_failing = false;
  for (std::size_t index = 0; index < series.statuses.size(); ++index) {
    const auto [run, status] = series.statuses[index];
    has_worked = has_worked || status == Status::ok;
    const bool fails = status != Status::ok && (status != Status::unsupported || has_worked);
    if (fails && !is_failing) {
      changes.push_back(
          {Kind::failure, id, run, series.statuses[index - (index > 0 ? 1 : 0)].first, run});
    }
    is_failing = fails;
    if (!fails) continue;
    changes.back().last = run;
    changes.back().status = status;
    changes.back().lasts = index + 1 == series.statuses.size();
  }
}

// Single runs that are far slower than their level. Noise has long tails, so the latest one counts
// as a slowdown only if it also dwarfs all that came before it, in any case.
void add_bad_runs(const System& system, const std::vector<Levels>& levels, double threshold,
                  Changes& changes) {
  constexpr double far = 6;
  constexpr double dwarfs = 1.5;
  const double least = std::max(threshold, std::log(least_bad_factor));
  double worst_before = 0;
  std::vector<std::pair<std::size_t, double>> of_latest;  // a change, and its size
  for (std::size_t id = 0; id < levels.size(); ++id) {
    const Series& series = system.series[id];
    for (std::size_t index = 0; index < levels[id].fitted.size(); ++index) {
      const double excess = series.logs[index] - levels[id].fitted[index];
      const std::size_t run = series.runs[index];
      const bool is_latest = run == series.statuses.back().first;
      if (!is_latest) worst_before = std::max(worst_before, std::abs(excess));
      if (excess < std::max(least, far * levels[id].noise)) continue;
      if (is_latest) of_latest.emplace_back(changes.size(), excess);
      const double half_width = 2 * levels[id].noise;
      changes.push_back({Kind::bad_run,
                         id,
                         run,
                         series.runs[index - (index > 0 ? 1 : 0)],
                         run,
                         std::exp(excess),
                         {std::exp(excess - half_width), std::exp(excess + half_width)}});
    }
  }
  for (const auto& [index, excess] : of_latest)
    changes[index].lasts = excess > dwarfs * worst_before;
}

double size_of(const Change& change) { return std::abs(std::log(change.ratio)); }

bool belongs_to(const Change& change, const Event& event) {
  const Change& leader = event.changes.front();
  if (change.kind != event.kind || (change.ratio > 1) != (leader.ratio > 1)) return false;
  if (event.kind == Kind::drift) return change.first <= event.last && event.first <= change.last;
  if (event.is_change_of_level()) return change.before < event.last && event.before < change.last;
  // Each program of OSU's may have a file of its own, so their runs interlock.
  return change.first == event.first ||
         (change.before < event.first && event.before < change.first);
}

}  // namespace

bool Event::lasts() const { return std::ranges::any_of(changes, &Change::lasts); }

bool Event::is_open() const { return std::ranges::any_of(changes, &Change::is_open); }

std::vector<Event> find_events(const System& system, double threshold, double risk) {
  // No machine repeats itself more closely, though a simulation does.
  constexpr double least_noise = 0.002;
  std::vector<Logs> plain;
  for (const Series& series : system.series) plain.push_back(series.logs);
  const std::vector<Logs> relative = relative_logs(system);
  const double plain_correlation = usual_correlation(plain);
  const double relative_correlation = usual_correlation(relative);
  Demands demands{std::log1p(threshold), risk / 2 / static_cast<double>(plain.size()), 0, 0,
                  system.is_ratio()};
  std::vector<Levels> levels;
  Changes changes;
  for (std::size_t id = 0; id < system.series.size(); ++id) {
    const Series& series = system.series[id];
    demands.least_noise = std::max(least_noise, series.rounding);
    demands.correlation = relative_correlation;
    const Levels own = find_levels(relative[id], series.doubts, demands);
    demands.correlation = plain_correlation;
    levels.push_back(find_levels(plain[id], series.doubts, demands, own.shifts));
    add_shifts(id, series, levels.back(), demands.threshold, changes);
    add_moves(id, series, levels.back(), demands, changes);
    add_failures(id, series, changes);
  }
  add_bad_runs(system, levels, demands.threshold, changes);
  for (Change& change : changes) change.lasts = change.lasts && system.series[change.id].is_current;

  // The step that is placed most closely decides where its event lies.
  std::ranges::stable_sort(changes, {}, [](const Change& change) {
    return std::pair(change.kind == Kind::step ? change.last - change.before : 0, -size_of(change));
  });
  std::vector<Event> events;
  for (Change& change : changes) {
    const auto event =
        std::ranges::find_if(events, [&](const Event& each) { return belongs_to(change, each); });
    if (event == events.end()) {
      events.push_back({&system, change.kind, change.first, change.before, change.last, {change}});
      continue;
    }
    const std::vector<std::size_t>& runs = system.series[change.id].runs;
    if (change.kind == Kind::step && std::ranges::binary_search(runs, event->first))
      change.first = event->first;
    event->changes.push_back(change);
  }
  for (Event& event : events) std::ranges::stable_sort(event.changes, std::greater(), size_of);
  std::ranges::stable_sort(events, {},
                           [](const Event& event) { return std::pair(event.first, event.kind); });
  return events;
}

}  // namespace hopmark::history
