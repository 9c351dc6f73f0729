#include "commands/history/history.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/line_reader.hpp"
#include "results/provenance.hpp"
#include "store/reader.hpp"

namespace hopmark::history {

namespace {

namespace fs = std::filesystem;

Words accepted_names(const Words& paths, Words names) {
  for (const std::string& path : paths) {
    if (std::error_code absent; !fs::is_regular_file(fs::path(path) / accepted_file, absent))
      continue;
    LineReader lines(fs::path(path) / accepted_file, "names of runs");
    while (const auto line = lines.next()) {
      const std::string_view name =
          trim(line->substr(0, line->starts_with('#') ? 0 : line->find(" #")));
      if (!name.empty()) names.emplace_back(name);
    }
  }
  return names;
}

// By its name or its path, gzipped since or not, or by a folder that holds it.
bool is_named(const Run& run, const std::string& name) {
  const std::string whole = "/" + lower_case(fs::absolute(run.path).lexically_normal().string());
  std::string part = "/" + lower_case(fs::path(name).lexically_normal().string());
  if (part.ends_with('/')) part.pop_back();
  return whole.ends_with(part) || whole.ends_with(part + ".gz") ||
         ("/" + lower_case(run.name)).find(part + "/") != std::string::npos;
}

// How many files are known. Old runs may have been removed, so a listed name need not be there.
std::size_t accepted_count(const Words& paths, const HistoryOptions& options, Archive& archive) {
  std::size_t count = 0;
  for (const std::string& name : accepted_names(paths, options.accepted)) {
    const auto run = std::find_if(archive.runs.rbegin(), archive.runs.rend(),
                                  [&](const Run& each) { return is_named(each, name); });
    if (run != archive.runs.rend()) {
      count = std::max(count, run->order + 1);
    } else if (std::ranges::count(options.accepted, name) > 0) {
      throw UserError(
          fmt::format("--accept {} names none of the runs. Give a file's name, such as {}.", name,
                      archive.runs.back().name));
    } else {
      archive.notes.push_back(
          fmt::format("the file '{}' lists {}, which is none of the runs", accepted_file, name));
    }
  }
  return count;
}

// The files are read again, since the placement of thousands of ranks in all of them would not fit.
Words differences_between(const Run& before, const Run& after) {
  const Results old_results = read_results(before.path);
  const Results new_results = read_results(after.path);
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

// A drift that goes on after the last accepted run counts again once it has grown enough.
bool is_accepted(const Event& event, std::size_t known_files, double threshold) {
  const std::vector<Run>& runs = event.system->runs;
  const auto known = static_cast<std::size_t>(
      std::ranges::lower_bound(runs, known_files, {}, &Run::order) - runs.begin());
  if (event.kind != Kind::drift) return event.first < known;
  const double share_since =
      1 - (static_cast<double>(known) - 1 - static_cast<double>(event.first)) /
              static_cast<double>(event.last - event.first);
  return known > event.first &&
         share_since * std::log(event.changes.front().ratio) <= std::log1p(threshold);
}

std::vector<RepeatedSuspect> repeated_suspects(const std::vector<Run>& scans,
                                               std::size_t known_files) {
  std::map<std::string, RepeatedSuspect> by_name;
  for (std::size_t scan = 0; scan < scans.size(); ++scan) {
    for (const auto& [name, complaint] : scans[scan].suspects) {
      RepeatedSuspect& suspect =
          by_name.try_emplace(name, RepeatedSuspect{name, {}, ""}).first->second;
      // One that had recovered is news again.
      const bool goes_on = !suspect.scans.empty() && suspect.scans.back() + 1 == scan;
      suspect.is_accepted = scans[scan].order < known_files || (suspect.is_accepted && goes_on);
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
    : archive(paths, options.reads_subfolders) {
  constexpr std::size_t most_explained = 100;
  if (archive.runs.empty()) return;
  for (const Run& run : archive.runs)
    files += &run == archive.runs.data() || run.order != std::prev(&run)->order ? 1U : 0U;
  latest = archive.runs.back().name;
  const std::size_t known_files = accepted_count(paths, options, archive);
  systems = systems_of(archive);
  for (const System& system : systems) {
    std::ranges::move(
        find_events(system, options.threshold, usual_risk / static_cast<double>(systems.size())),
        std::back_inserter(events));
  }
  std::size_t explained = 0;
  for (std::size_t index = events.size(); index-- > 0;) {
    Event& event = events[index];
    event.is_accepted = is_accepted(event, known_files, options.threshold);
    const std::vector<Run>& runs = event.system->runs;
    const std::size_t after = event.is_change_of_level() ? event.last : event.first;
    if (event.kind != Kind::bad_run || explained++ < most_explained)
      event.differs = differences_between(runs[event.before], runs[after]);
  }
  suspects = repeated_suspects(scans(), known_files);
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
