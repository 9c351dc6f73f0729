#include "commands/history/systems.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <utility>

#include "commands/history/files.hpp"
#include "commands/history/levels.hpp"
#include "stats/clusters.hpp"
#include "stats/median.hpp"

namespace hopmark::history {

namespace {

std::string trait_of(const Run& run, const std::string& trait) {
  const auto found = run.traits.find(trait);
  return found == run.traits.end() ? "" : found->second;
}

// Few values that keep taking turns are systems side by side. Values that follow one another, or
// never come back, are one system that changes.
bool takes_turns(const std::vector<Run>& runs, const std::string& trait) {
  std::map<std::string, std::size_t> counts;
  std::size_t returns = 0;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const std::string value = trait_of(runs[index], trait);
    if (counts[value]++ > 0 && value != trait_of(runs[index - 1], trait)) ++returns;
  }
  constexpr std::size_t least_returns = 4;
  // A scheduler hands out other hosts every night, and some come back by chance.
  const std::size_t runs_for_each = trait == "hosts" ? 5 : 3;
  return returns >= std::max(least_returns, runs.size() / 5) &&
         counts.size() * runs_for_each <= runs.size();
}

void split_into(std::deque<System>& systems, System whole) {
  std::deque<System> open;
  open.push_back(std::move(whole));
  for (; !open.empty(); open.pop_front()) {
    System& system = open.front();
    std::set<std::string> traits;
    for (const Run& run : system.runs) {
      for (const auto& [trait, value] : run.traits) traits.insert(trait);
    }
    const auto trait = std::ranges::find_if(
        traits, [&](const std::string& each) { return takes_turns(system.runs, each); });
    if (trait == traits.end()) {
      systems.push_back(std::move(system));
      continue;
    }
    std::map<std::string, std::vector<Run>> parts;
    for (Run& run : system.runs) parts[trait_of(run, *trait)].push_back(std::move(run));
    for (auto& [value, runs] : parts) {
      open.push_back(
          {system.name + ", " + *trait + " " + (value.empty() ? "unset" : value), std::move(runs)});
    }
  }
}

// One launch of a case, among all those of its series.
struct Launch {
  std::size_t run;
  std::size_t placement;
  std::size_t state;
  double log_s;
  double line_s;
};

struct Gap {
  double log;
  std::size_t launches;  // that it rests on
};

struct Offset {
  double log = 0;
  double error = 0;
};

// What a state adds to the case's time, once for each time that the machine moved into it.
void add_gaps(const std::vector<Launch>& launches, std::size_t usual,
              std::vector<std::vector<Gap>>& gaps) {
  constexpr std::size_t reach = 5;
  std::vector<double> before;  // the latest launches in the usual state
  for (std::size_t index = 0; index < launches.size(); ++index) {
    const Launch& launch = launches[index];
    if (index > 0 && launches[index - 1].placement != launch.placement) before.clear();
    if (launch.state == usual) {
      if (before.size() == reach) before.erase(before.begin());
      before.push_back(launch.log_s);
    } else if (!before.empty() && launches[index - 1].state != launch.state) {
      std::vector<double> after;
      for (const Launch& next : std::span(launches).subspan(index)) {
        if (after.size() == reach || next.state != launch.state ||
            next.placement != launch.placement)
          break;
        after.push_back(next.log_s);
      }
      gaps[launch.state].push_back({median(after) - median(before), after.size()});
    }
  }
}

// The spread of the jump from one run to the next, where the state stays the same.
double spread_of_jumps(const std::vector<Launch>& launches) {
  constexpr double to_deviation = 1.4826;
  std::vector<double> jumps;
  for (std::size_t index = 1; index < launches.size(); ++index) {
    const Launch& last = launches[index - 1];
    if (launches[index].run != last.run && launches[index].state == last.state)
      jumps.push_back(std::abs(launches[index].log_s - last.log_s));
  }
  return jumps.empty() ? 0 : to_deviation * median(jumps);
}

// By state: what it adds to the case's time, over the state that is the most common. A real change
// may have come together with a single move, so few moves explain only about as much as they add to
// a cache line.
std::vector<Offset> state_offsets(const std::vector<Launch>& launches, const Clusters& states) {
  constexpr std::size_t enough_moves = 3;
  constexpr double leeway = 1.3;
  const auto& all = states.all();
  const auto usual = static_cast<std::size_t>(
      std::ranges::max_element(all, {}, &Clusters::Cluster::share) - all.begin());
  std::vector<std::vector<Gap>> gaps(all.size());
  add_gaps(launches, usual, gaps);
  add_gaps({launches.rbegin(), launches.rend()}, usual, gaps);
  const double jump = spread_of_jumps(launches);
  std::vector<Offset> offsets(all.size());
  for (std::size_t state = 0; state < all.size(); ++state) {
    if (gaps[state].empty()) continue;
    std::vector<double> logs;
    for (const Gap& gap : gaps[state]) logs.insert(logs.end(), gap.launches, gap.log);
    double log = median(logs);
    double squares = 0;
    for (const double each : logs) squares += std::pow(each - log, 2);
    const auto moves = static_cast<double>(gaps[state].size());
    // Few moves do not show their own spread.
    const double spread = std::max(std::sqrt(squares / static_cast<double>(logs.size())), jump);
    const double error = spread / std::sqrt(moves);
    const double most = leeway * std::log(all[state].centre / all[usual].centre);
    if (gaps[state].size() < enough_moves)
      log = std::clamp(log, std::min(0.0, most), std::max(0.0, most));
    offsets[state] = {log, error};
  }
  return offsets;
}

void fill_series(Series& series, const std::vector<Launch>& launches, const Clusters& states) {
  const std::vector<Offset> offsets =
      states.all().size() > 1 ? state_offsets(launches, states) : std::vector<Offset>(1);
  std::vector<double> raw;
  std::vector<double> adjusted;
  std::vector<double> errors;
  std::vector<double> lines_s;
  for (std::size_t index = 0; index < launches.size(); ++index) {
    const Launch& launch = launches[index];
    raw.push_back(std::exp(launch.log_s));
    adjusted.push_back(launch.log_s - offsets[launch.state].log);
    errors.push_back(offsets[launch.state].error);
    if (!std::isnan(launch.line_s)) lines_s.push_back(launch.line_s);
    if (index + 1 < launches.size() && launches[index + 1].run == launch.run) continue;
    series.lines_s.push_back(lines_s.empty() ? NAN : median(std::exchange(lines_s, {})));
    series.runs.push_back(launch.run);
    series.times_s.push_back(median(std::exchange(raw, {})));
    series.logs.push_back(median(std::exchange(adjusted, {})));
    series.doubts.push_back(median(std::exchange(errors, {})));
  }
}

Clusters states_of(const System& system) {
  Clusters::Histogram lines;
  for (const Run& run : system.runs) {
    for (const Point& point : run.points) {
      for (const Point::Launch& launch : point.launches) {
        if (!std::isnan(launch.line_s)) lines.add(launch.line_s);
      }
    }
  }
  return Clusters(lines);
}

// By run: how many nights came before it. Logs go by the numbers in their names.
std::vector<double> nights_of(const std::vector<Run>& runs) {
  std::set<std::string, decltype(&is_before_by_number)> serials(is_before_by_number);
  for (const Run& run : runs) serials.insert(serial_of(run.name));
  const Words ordered(serials.begin(), serials.end());
  std::vector<double> nights;
  nights.reserve(runs.size());
  for (const Run& run : runs) {
    nights.push_back(static_cast<double>(
        run.is_dated()
            ? std::ssize(nights)
            : std::ranges::lower_bound(ordered, serial_of(run.name), is_before_by_number) -
                  ordered.begin()));
  }
  return nights;
}

// A case is no longer current once it has missed as many turns as it had, or five. So one extra
// case is forgotten by the next night, and one short run hides nothing of the others. The order of
// logs is only a guess, which must not end a series that is long enough to judge.
void mark_current(System& system) {
  const std::vector<double> nights = nights_of(system.runs);
  const double latest = std::ranges::max(nights);
  std::vector<double> periods;  // by case; 0 where it has none
  std::vector<double> known;
  for (const Series& series : system.series) {
    std::vector<double> gaps;
    for (std::size_t index = 1; index < series.statuses.size(); ++index) {
      gaps.push_back(nights[series.statuses[index].first] -
                     nights[series.statuses[index - 1].first]);
    }
    periods.push_back(gaps.empty() ? 0 : std::max(1.0, median(gaps)));
    if (!gaps.empty()) known.push_back(periods.back());
  }
  const double usual = known.empty() ? HUGE_VAL : median(known);
  for (std::size_t id = 0; id < periods.size(); ++id) {
    Series& series = system.series[id];
    const std::size_t turns = std::min(series.statuses.size(), least_runs);
    series.is_current = (turns == least_runs && !system.runs.front().is_dated()) ||
                        latest - nights[series.statuses.back().first] <
                            static_cast<double>(turns) * (periods[id] > 0 ? periods[id] : usual);
  }
}

void gather_series(System& system, const std::vector<Case>& all_cases) {
  std::map<std::uint32_t, std::size_t> ids;
  std::vector<std::vector<std::pair<std::size_t, const Point*>>> points;  // by case
  for (std::size_t run = 0; run < system.runs.size(); ++run) {
    for (const Point& point : system.runs[run].points) {
      const auto [entry, is_new] = ids.try_emplace(point.case_id, points.size());
      if (is_new) system.cases.push_back(all_cases[point.case_id]);
      (is_new ? points.emplace_back() : points[entry->second]).emplace_back(run, &point);
    }
  }
  const Clusters states = states_of(system);
  for (const auto& its : points) {
    Series& series = system.series.emplace_back();
    std::vector<Launch> launches;
    for (const auto& [run, point] : its) {
      series.statuses.emplace_back(run, point->status);
      series.disturbed_latest_s = point->disturbed_s;
      series.rounding = std::max<double>(series.rounding, point->rounding);
      for (const auto& [time_s, line_s] : point->launches) {
        const bool has_state = states.all().size() > 1 && !std::isnan(line_s);
        launches.push_back({run, system.runs[run].placement,
                            has_state ? states.index_of(line_s) : 0, std::log(time_s), line_s});
      }
    }
    fill_series(series, launches, states);
  }
  for (Run& run : system.runs) run.points = {};
  mark_current(system);
}

}  // namespace

std::deque<System> systems_of(Archive& archive) {
  std::map<std::string, std::vector<Run>> by_kind;
  for (Run& run : archive.runs) {
    if (!run.is_scan) by_kind[std::string(run.kind)].push_back(std::move(run));
  }
  std::erase_if(archive.runs, [](const Run& run) { return !run.is_scan; });
  std::deque<System> systems;
  for (auto& [kind, runs] : by_kind) split_into(systems, {kind, std::move(runs)});
  for (System& system : systems) gather_series(system, archive.cases);
  return systems;
}

}  // namespace hopmark::history
