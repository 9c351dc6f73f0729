#include "commands/history/words.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <span>

#include "commands/compare/view.hpp"
#include "commands/history/levels.hpp"
#include "output/layout.hpp"

namespace hopmark::history {

namespace {

constexpr std::size_t most_marks = 24;

// NaN stands for a failure, and an empty stretch for runs without a time.
std::string sparkline(const std::vector<std::vector<double>>& marks, bool shows_peaks) {
  constexpr std::array blocks{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto is_failure = [](double value) { return std::isnan(value); };
  std::vector<double> heights;
  double least = HUGE_VAL;
  double most = -HUGE_VAL;
  for (const std::vector<double>& values : marks) {
    const bool has_height = !values.empty() && std::ranges::none_of(values, is_failure);
    heights.push_back(NAN);
    if (has_height) heights.back() = shows_peaks ? std::ranges::max(values) : median(values);
    least = std::fmin(least, heights.back());
    most = std::fmax(most, heights.back());
  }
  std::string line;
  for (std::size_t mark = 0; mark < marks.size(); ++mark) {
    if (std::isnan(heights[mark])) {
      line += marks[mark].empty() ? "·" : "×";
    } else {
      // A span of at least a fifth keeps noise from looking like a trend.
      line += blocks.at(static_cast<std::size_t>(
          std::lround(7 * (heights[mark] - least) / std::max(most - least, 0.2))));
    }
  }
  return line;
}

std::string places_of(const Event& event) {
  constexpr std::size_t most_curves = 3;
  std::set<std::size_t> ids;
  for (const Change& change : event.changes) ids.insert(change.id);
  std::vector<SizeRanges> curves =
      size_ranges(event.system->cases, [&](std::size_t id) { return ids.contains(id); });
  std::stable_partition(curves.begin(), curves.end(), [&](const SizeRanges& each) {
    return std::ranges::count(each.ids, event.changes.front().id) > 0;
  });
  Words texts;
  for (const SizeRanges& each : std::span(curves).first(std::min(most_curves, curves.size())))
    texts.push_back(each.text);
  if (curves.size() > most_curves) texts.push_back(fmt::format("{} cases in all", ids.size()));
  return join(texts, "; ");
}

std::string factor_text(double ratio) {
  return fmt::format("{} times {}", ratio_text(ratio > 1 ? ratio : 1 / ratio),
                     ratio > 1 ? "slower" : "faster");
}

std::string factor_of(const Event& event) {
  const Change& largest = event.changes.front();
  const Interval interval = largest.ratio > 1
                                ? largest.interval
                                : Interval{1 / largest.interval.high, 1 / largest.interval.low};
  return fmt::format("{}{} ({})", event.changes.size() > 1 ? "up to " : "",
                     factor_text(largest.ratio), interval_text(interval));
}

// What the machine has to do with it.
std::string cause_of(const Event& event) {
  std::string text;
  if (event.kind == Kind::move) text = ". A move of the cores explains that";
  const auto size_as_measured = [](const Change& change) {
    return change.measured_ratio ? std::abs(std::log(*change.measured_ratio)) : -1;
  };
  if (const auto measured = std::ranges::max(event.changes, {}, size_as_measured).measured_ratio)
    text = ". That has a move of the cores taken out; with it, up to " + factor_text(*measured);
  if (event.changes.front().is_shared && event.kind != Kind::move) {
    text +=
        ". Both variants share this change, so it is the machine's, or that of software that both "
        "use";
  }
  return text;
}

std::string finding_of(const Event& event) {
  const std::vector<Run>& runs = event.system->runs;
  const std::string& first = runs[event.first].name;
  const std::string& last = runs[event.last].name;
  const std::string places = places_of(event);
  if (event.kind == Kind::failure) {
    return fmt::format("{}: began to fail ({}){}: {}", first,
                       to_string(event.changes.front().status),
                       event.lasts() ? "" : ", until " + last, places);
  }
  if (event.kind == Kind::drift)
    return fmt::format("{} to {}: a slow drift, {} in {}", first, last, factor_of(event), places);
  if (event.kind == Kind::bad_run)
    return fmt::format("{}: a single bad run, {} in {}", first, factor_of(event), places);
  const std::vector<std::size_t>& own = event.system->series[event.changes.front().id].runs;
  const bool is_placed =
      std::ranges::upper_bound(own, event.last) - std::ranges::upper_bound(own, event.before) <= 1;
  return fmt::format(
      "{}{}: {} in {}", first,
      is_placed ? ""
                : fmt::format(" (or another after {}, up to {})", runs[event.before].name, last),
      factor_of(event), places);
}

}  // namespace

std::string headline_of(const History& history) {
  const std::string runs = counted(history.files, "run", "runs");
  if (const std::size_t open = history.open_findings(); open > 0) {
    return fmt::format("{} still present in the latest of {}.",
                       counted(open, "slowdown or failure is", "slowdowns or failures are"), runs);
  }
  const bool is_short = !history.systems.empty() && history.longest_series() < least_runs;
  if (!history.doubts.empty() && history.doubts.front().is_suspect &&
      !(is_short && history.archive.spoilt_latest.empty())) {
    return "The latest run is unclear: " + history.doubts.front().text +
           (history.doubts.front().text.ends_with('.') ? "" : ".");
  }
  if (!std::ranges::all_of(history.events, &Event::is_past_bad_run) || !history.suspects.empty()) {
    const auto is_uncounted = [](const Event& event) {
      return event.lasts() && !event.changes.front().counts;
    };
    if (std::ranges::any_of(history.events, is_uncounted))
      return fmt::format("No ratio is slower in the latest of {}, though some times are.", runs);
    const bool has_accepted = std::ranges::any_of(history.events, &Event::lasts) ||
                              std::ranges::any_of(history.suspects, &RepeatedSuspect::lasts);
    return fmt::format("No {}slowdown or failure is present in the latest of {}.",
                       has_accepted ? "new " : "", runs);
  }
  if (is_short) {
    return fmt::format("Too few runs to tell: a case needs a time in {} runs of one system.",
                       least_runs);
  }
  return fmt::format("No change was found in {}.", runs);
}

std::string heading_of(const System& system) {
  const auto when = [](const Run& run) {
    return run.started.empty() ? run.name : run.started.substr(0, 10);
  };
  const std::string first = when(system.runs.front());
  const std::string last = when(system.runs.back());
  return fmt::format("{}: {}, {}", system.name, counted(system.runs.size(), "run", "runs"),
                     first == last ? first : "from " + first + " to " + last);
}

std::string text_of(const Event& event) { return finding_of(event) + cause_of(event); }

std::string text_of(const RepeatedSuspect& suspect, const std::vector<Run>& scans) {
  return fmt::format("{}: a suspect in {} of {} scans, from {} to {}; {}", suspect.name,
                     suspect.scans.size(), scans.size(), scans[suspect.scans.front()].name,
                     scans[suspect.scans.back()].name, suspect.complaint);
}

std::string state_of(const Event& event) {
  if (event.is_open()) return "lasts";
  if (event.lasts()) return event.changes.front().counts ? "accepted" : "lasts, and is no ratio";
  if (event.kind == Kind::move) return "";
  if (!event.system->series[event.changes.front().id].is_current) return "no longer measured";
  return event.kind == Kind::failure || event.changes.front().ratio > 1 ? "over" : "";
}

std::string sparkline_of(const Event& event) {
  const Series& series = event.system->series[event.changes.front().id];
  const std::size_t runs = series.statuses.size();
  std::vector<std::vector<double>> marks(std::min(runs, most_marks));
  for (std::size_t index = 0, timed = 0; index < runs; ++index) {
    const auto [run, status] = series.statuses[index];
    std::vector<double>& mark = marks[index * marks.size() / runs];
    if (status != Status::ok && event.kind == Kind::failure) mark.push_back(NAN);
    if (timed < series.runs.size() && series.runs[timed] == run)
      mark.push_back(std::log(series.times_s[timed++]));
  }
  return sparkline(marks, event.kind == Kind::bad_run);
}

std::string sparkline_of(const RepeatedSuspect& suspect, std::size_t scans) {
  std::vector<std::vector<double>> marks(std::min(scans, most_marks), {0});
  for (const std::size_t scan : suspect.scans) marks[scan * marks.size() / scans] = {NAN};
  return sparkline(marks, false);
}

}  // namespace hopmark::history
