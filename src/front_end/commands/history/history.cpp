#include "commands/history/history.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/error.hpp"
#include "commands/history/acceptance.hpp"
#include "commands/history/causes.hpp"
#include "results/excerpt.hpp"
#include "results/provenance.hpp"
#include "store/reader.hpp"

namespace hopmark::history {

namespace {

// The files are read again, since the placement of thousands of ranks in all of them would not fit.
Words differences_between(const Run& before, const Run& after) {
  const Results old_results = with_values_as_variants(read_results(before.path));
  const Results new_results = with_values_as_variants(read_results(after.path));
  std::vector<Contrast> found = differences(provenance_of(old_results, before.variant),
                                            provenance_of(new_results, after.variant));
  std::map<std::string, std::array<std::string, 2>> labels;
  for (const auto& [key, value] : old_results.labels()) labels[key] = {value, "unset"};
  for (const auto& [key, value] : new_results.labels())
    labels.try_emplace(key, std::array<std::string, 2>{"unset"}).first->second[1] = value;
  for (const auto& [key, both] : labels) {
    if (both[0] != both[1]) found.push_back({key, both[0], both[1]});
  }
  Words texts;
  for (const Contrast& contrast : found) texts.push_back(to_string(contrast));
  return texts;
}

std::vector<RepeatedSuspect> repeated_suspects(const std::vector<Run>& scans) {
  std::map<std::string, RepeatedSuspect> by_name;
  for (std::size_t scan = 0; scan < scans.size(); ++scan) {
    for (const auto& [name, complaint] : scans[scan].suspects) {
      RepeatedSuspect& suspect =
          by_name.try_emplace(name, RepeatedSuspect{name, {}, ""}).first->second;
      // One that had recovered is news again.
      const bool goes_on = !suspect.scans.empty() && suspect.scans.back() + 1 == scan;
      suspect.is_accepted = scans[scan].is_known || (suspect.is_accepted && goes_on);
      suspect.scans.push_back(scan);
      suspect.complaint = complaint;
      suspect.lasts = scan + 1 == scans.size();
    }
  }
  std::vector<RepeatedSuspect> repeated;
  for (auto& [name, suspect] : by_name) {
    if (suspect.scans.size() > 1) repeated.push_back(std::move(suspect));
  }
  std::ranges::stable_sort(repeated, std::greater(),
                           [](const RepeatedSuspect& each) { return each.scans.size(); });
  return repeated;
}

}  // namespace

History::History(const Words& paths, const HistoryOptions& options)
    : archive(paths, options.reads_subfolders, options.pooling) {
  constexpr std::size_t most_explained = 100;
  if (archive.runs.empty()) return;
  for (const Run& run : archive.runs)
    files += &run == archive.runs.data() || run.order != std::prev(&run)->order ? 1U : 0U;
  accept(paths, options.accepted, archive);
  if (options.ratios_only &&
      std::ranges::none_of(archive.runs, [](const Run& run) { return run.variant > 0; })) {
    throw UserError(
        "--ratios-only needs runs with two variants, and these have none. Measure with 'hopmark "
        "run --vary', with a frozen library as the baseline.");
  }
  systems = systems_of(archive);
  for (const System& system : systems) {
    std::ranges::move(
        find_events(system, options.threshold, usual_risk / static_cast<double>(systems.size())),
        std::back_inserter(events));
  }
  std::size_t explained = 0;
  for (std::size_t index = events.size(); index-- > 0;) {
    Event& event = events[index];
    for (Change& change : event.changes) {
      change.is_accepted = is_accepted(event, change, options.threshold);
      change.counts =
          !options.ratios_only || event.system->is_ratio() || event.kind == Kind::failure;
    }
    add_measured_ratios(event, options.threshold);
    mark_shared(event, systems);
    const std::vector<Run>& runs = event.system->runs;
    const std::size_t after = event.is_change_of_level() ? event.last : event.first;
    if (event.kind != Kind::bad_run || explained++ < most_explained)
      event.differs = differences_between(runs[event.before], runs[after]);
    if (std::string move = move_of_cores(event); !move.empty())
      event.differs.insert(event.differs.begin(), std::move(move));
  }
  suspects = repeated_suspects(scans());
  for (RepeatedSuspect& suspect : suspects) suspect.counts = !options.ratios_only;
  doubts = doubts_about_latest(archive, systems, options.ratios_only);
  is_blocked = !doubts.empty() && blocks(options.unclear, doubts.front().is_suspect);
}

ExitStatus History::status() const {
  if (open_findings() > 0) return exit_finding;
  return is_blocked ? exit_unclear : exit_ok;
}

// A dated run accepts all before it.
Words History::runs_to_accept() const {
  const Run* dated =
      std::ranges::any_of(suspects, &RepeatedSuspect::is_open) ? &scans().back() : nullptr;
  std::set<std::string> logs;
  for (const Event& event : events) {
    for (const Change& change : event.changes) {
      if (!change.is_open()) continue;
      const Run& run = event.system->runs[event.system->series[change.id].statuses.back().first];
      if (!run.is_dated()) logs.insert(run.name);
      if (run.is_dated() && (dated == nullptr || run.order > dated->order)) dated = &run;
    }
  }
  Words names(logs.begin(), logs.end());
  if (dated != nullptr) names.push_back(dated->name);
  return names;
}

std::size_t History::open_findings() const {
  return static_cast<std::size_t>(std::ranges::count_if(events, &Event::is_open) +
                                  std::ranges::count_if(suspects, &RepeatedSuspect::is_open));
}

std::size_t History::longest_series() const {
  std::size_t longest = 0;
  for (const System& system : systems) {
    for (const Series& series : system.series) longest = std::max(longest, series.logs.size());
  }
  return longest;
}

}  // namespace hopmark::history
