#include "commands/history/latest.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "commands/compare/view.hpp"
#include "commands/history/events.hpp"
#include "commands/history/files.hpp"
#include "commands/history/levels.hpp"
#include "output/layout.hpp"

namespace hopmark::history {

namespace {

// How the cases of one file have fared, over its variants.
struct Latest {
  const Run* run = nullptr;
  std::size_t judged = 0;
  std::size_t too_short = 0;
  std::size_t without_time = 0;
};

void count_cases(const System& system, Latest& latest) {
  for (const Series& series : system.series) {
    const auto [run, status] = series.statuses.back();
    if (system.runs[run].order != latest.run->order) continue;
    if (series.runs.empty() || series.runs.back() != run) {
      ++latest.without_time;
    } else {
      ++(series.runs.size() < least_runs ? latest.too_short : latest.judged);
    }
  }
}

// A disturbance can only have raised a time, so only a high one is in doubt.
void add_disturbed(const System& system, std::vector<Doubt>& doubts) {
  for (std::size_t id = 0; id < system.series.size(); ++id) {
    const Series& series = system.series[id];
    const Run& run = system.runs[series.statuses.back().first];
    if (!series.is_current || run.is_known || series.times_s.empty()) continue;
    const auto recent = static_cast<std::ptrdiff_t>(std::min(least_runs, series.times_s.size()));
    const double ratio =
        series.disturbed_latest_s / median({series.times_s.end() - recent, series.times_s.end()});
    if (ratio <= least_bad_factor) continue;
    doubts.push_back({fmt::format("{} took {} times as long as before in {}, while other processes "
                                  "used the ranks' cores",
                                  short_name(system.cases[id]), ratio_text(ratio), run.name),
                      true});
  }
}

// A log that is cut between two rows or tables looks whole. Only its like on other nights tells.
void add_missing(const System& system, std::vector<Doubt>& doubts) {
  if (system.runs.front().is_dated()) return;
  // By run: the latest that has one of its cases, and the latest such that is accepted.
  std::vector<std::size_t> latest(system.runs.size());
  std::vector<std::size_t> known(system.runs.size());
  for (const Series& series : system.series) {
    std::size_t last_known = 0;
    for (const auto& [run, status] : series.statuses)
      last_known = system.runs[run].is_known ? run : last_known;
    for (const auto& [run, status] : series.statuses) {
      latest[run] = std::max(latest[run], series.statuses.back().first);
      known[run] = std::max(known[run], last_known);
    }
  }
  std::map<std::size_t, std::size_t> missing;  // by run
  for (const Series& series : system.series) {
    const std::size_t last = series.statuses.back().first;
    if (series.is_current && series.statuses.size() > 1 && latest[last] > last &&
        known[last] <= last &&
        stem_of(system.runs[last].name) == stem_of(system.runs[latest[last]].name))
      ++missing[latest[last]];
  }
  for (const auto& [run, count] : missing) {
    doubts.push_back({fmt::format("{} lacks {} that earlier logs have", system.runs[run].name,
                                  counted(count, "case", "cases")),
                      true});
  }
}

}  // namespace

std::vector<Doubt> doubts_about_latest(const Archive& archive, const std::deque<System>& systems,
                                       bool of_ratios) {
  std::vector<Doubt> doubts;
  for (const Spoilt& file : archive.spoilt_latest) doubts.push_back({file.note, true});
  std::map<bool, Latest> by_clock;
  for (const System& system : systems) {
    if (!of_ratios) add_disturbed(system, doubts);
    add_missing(system, doubts);
    const Run& last = system.runs.back();
    const Run*& latest = by_clock[last.is_dated()].run;
    if (latest == nullptr || last.order > latest->order) latest = &last;
  }
  for (const System& system : systems) {
    if (system.is_ratio() == of_ratios)
      count_cases(system, by_clock[system.runs.back().is_dated()]);
  }
  const bool has_judged =
      std::ranges::any_of(by_clock, [](const auto& each) { return each.second.judged > 0; });
  for (const auto& [is_dated, latest] : by_clock) {
    if (latest.run->is_known) continue;
    const std::string& name = latest.run->name;
    // One stray log or run among those of the other kind is no cause to fail.
    const bool is_suspect = latest.judged == 0 && (!has_judged || latest.too_short == 0);
    if (of_ratios && is_dated && latest.judged + latest.too_short == 0)
      doubts.push_back({name + " has no ratio that can be trusted", true});
    if (latest.too_short > 0) {
      doubts.push_back({fmt::format("{} of {} a time in fewer than {} runs of one system",
                                    counted(latest.too_short, "case", "cases"),
                                    name + (latest.too_short == 1 ? " has" : " have"), least_runs),
                        is_suspect});
    }
    if (latest.without_time > 0) {
      doubts.push_back({fmt::format("{} has no time that can be trusted in {}", name,
                                    counted(latest.without_time, "case", "cases")),
                        is_suspect});
    }
  }
  std::ranges::stable_sort(doubts, std::greater(), &Doubt::is_suspect);
  return doubts;
}

}  // namespace hopmark::history
