#include "commands/history/archive.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <atomic>
#include <boost/container_hash/hash.hpp>
#include <cmath>
#include <filesystem>
#include <mutex>
#include <numeric>
#include <thread>
#include <unordered_map>

#include "base/environment.hpp"
#include "base/machine.hpp"
#include "commands/history/files.hpp"
#include "commands/history/levels.hpp"
#include "commands/scan/view.hpp"
#include "results/change.hpp"
#include "results/excerpt.hpp"
#include "results/method.hpp"
#include "results/provenance.hpp"
#include "results/summary.hpp"
#include "store/counterparts.hpp"
#include "store/counts.hpp"
#include "store/import/file_names.hpp"
#include "store/merge.hpp"
#include "store/reader.hpp"

namespace hopmark::history {

namespace {

namespace fs = std::filesystem;

// The cases of a log. All logs wait to be matched, so what differs only in size is stored once.
struct Curves {
  std::vector<Case> without_sizes;
  std::vector<std::shared_ptr<const Marks>> marks;
  std::vector<std::pair<std::size_t, std::int64_t>> cases;  // a curve, and a size or -1

  Curves() = default;
  explicit Curves(const Results& results) {
    std::map<std::pair<std::string, Axes>, std::size_t> places;
    for (const Case& which : results.cases) {
      Case curve = which.without(axis::size);
      const auto [entry, is_new] = places.try_emplace({curve.benchmark, curve.axes}, places.size());
      if (is_new) {
        without_sizes.push_back(std::move(curve));
        marks.push_back(results.marks[cases.size()]);
      }
      cases.emplace_back(entry->second, which.number_or(axis::size, -1));
    }
  }

  [[nodiscard]] std::vector<Case> with_sizes() const {
    std::vector<Case> whole;
    for (const auto& [curve, size] : cases) {
      Axes& axes = whole.emplace_back(without_sizes[curve]).axes;
      if (size >= 0) axes.emplace(axes.begin(), axis::size, size);
    }
    return whole;
  }
};

struct File {
  std::string name;
  std::string path;
  std::string key = with_iso_dates(name);  // for ordering
  std::vector<Run> runs{};
  std::string note{};  // why it is no whole run
  Words failures{};    // that a whole log reports
  bool is_other = false;
  bool has_no_results = false;
  std::string started{};  // empty if the file does not tell
  Curves curves{};  // only of a log. Its points count their cases until match_logs has seen it
};

// "Open MPI" of "Open MPI v4.1.4".
std::string family_of(const std::string& version) {
  Words words = split_at_blanks(version);
  const auto has_digit = [](const std::string& word) {
    return std::ranges::any_of(word, is_digit);
  };
  words.erase(std::find_if(words.begin() + (words.empty() ? 0 : 1), words.end(), has_digit),
              words.end());
  return join(words, " ");
}

// All its figures have moved since, so such runs are another system.
bool has_first_method(const Results& results) {
  return results.run.value().method.value_or(1) == 1;
}

void describe_run(const Results& results, Run& run) {
  const Provenance found = provenance_of(results, run.variant);
  std::set<std::string> hosts;
  for (const auto& [rank, names] : found.hosts_by_rank) hosts.insert(*names.begin());
  const Words labels = results.variant_labels();
  Words parts{results.is_imported ? found.method : family_of(found.main_version()),
              run.is_ratio ? "the ratio of " + labels[run.variant] + " to " + labels[0]
                           : labels[run.variant]};
  if (!hosts.empty()) {
    parts.push_back(fmt::format("{} ranks on {} ({})", found.ranks(),
                                counted(hosts.size(), "host", "hosts"), found.cpu()));
  }
  if (results.run->oversubscribe) parts.emplace_back("oversubscribed");
  if (!results.is_imported && has_first_method(results)) parts.push_back(found.method);
  std::erase(parts, "");
  run.kind = join(parts, ", ");
  run.traits = {{"library", found.main_version()},
                {"hosts", found.hosts()},
                {"variables", join(as_assignments(found.environment), " ")},
                {"folder", fs::path(run.path).parent_path()}};
  if (results.is_imported) run.traits["launcher"] = found.launcher();
  for (const auto& [key, value] : results.labels()) run.traits["label " + key] = value;
  run.placement = boost::hash_value(std::pair(found.hosts_by_rank, found.cpus_by_rank));
}

Point point_of(std::uint32_t case_id, const Measurements& measurements) {
  Point point{
      case_id, status_of(measurements).value(), static_cast<float>(measurements.rounding), {}};
  if (is_disturbed(measurements))
    point.disturbed_s = static_cast<float>(median_time_s(measurements));
  if (!has_time(measurements) || is_disturbed(measurements)) return point;
  const std::vector<LaunchTime> launches = launch_times(measurements);
  point.launches.reserve(launches.size());
  for (const LaunchTime& launch : launches) {
    point.launches.push_back(
        {static_cast<float>(launch.time_s), static_cast<float>(launch.line_s.value_or(NAN))});
  }
  return point;
}

void add_ratios(const Results& results, const std::vector<std::uint32_t>& ids, Run& run) {
  const Standard standard{.states = states_to_match(results, 0, run.variant)};
  for (std::size_t id = 0; id < ids.size(); ++id) {
    const Measurements& before = results.variants[0].cases[id];
    const Measurements& after = results.variants[run.variant].cases[id];
    if (!has_time(before) || !has_time(after) || is_disturbed(before) || is_disturbed(after))
      continue;
    const double ratio = change_between(results, before, after, standard).ratio.value();
    run.points.push_back({ids[id], Status::ok, 0, {{static_cast<float>(ratio), NAN}}});
  }
}

// A case whose figures have moved since its method is another case.
std::vector<Case> cases_by_method(const Results& results) {
  std::vector<Case> cases = results.cases;
  if (has_first_method(results)) return cases;
  const std::string own = method_name(results.run->method.value());
  const bool crosses_hosts = spans_hosts(results);
  for (Case& which : cases) {
    if (methods_differ(own, method_name(record::method_version), which, crosses_hosts))
      which.axes.emplace_back("timed_by", own);
  }
  return cases;
}

// One for each variant, and one for its ratio to the first.
void add_runs(const Results& results, const std::vector<std::uint32_t>& ids, File& file) {
  for (std::size_t variant = 0; variant < results.variants.size(); ++variant) {
    Run run{file.name, file.path, results.run->started, variant};
    for (std::size_t id = 0; id < ids.size(); ++id) {
      const Measurements& measurements = results.variants[variant].cases[id];
      if (status_of(measurements)) run.points.push_back(point_of(ids[id], measurements));
    }
    Run ratios{.name = run.name,
               .path = run.path,
               .started = run.started,
               .variant = variant,
               .is_ratio = true};
    if (variant > 0) add_ratios(results, ids, ratios);
    for (Run* each : {&run, &ratios}) {
      if (each->points.empty()) continue;
      describe_run(results, *each);
      file.runs.push_back(std::move(*each));
    }
  }
}

// Several threads read at once, and share the list of cases.
class FileReader {
 public:
  FileReader(std::vector<Case>& cases, Pooling pooling) : cases_(cases), pooling_(pooling) {}

  void read(File& file) try {
    const Results results = with_values_as_variants(read_results(file.path, pooling_));
    file.is_other = results.profile() != nullptr || results.tuning || results.search() != nullptr;
    if (file.is_other) return;
    file.failures = results.reported_failures;
    if (results.run) file.started = results.run->started;
    if (!results.is_complete()) {
      file.note =
          fmt::format("{} is incomplete: {}", file.path,
                      results.end ? results.end->reason : "it was killed, or is still going");
    }
    if (const ScanResults* scan = results.scan()) {
      Run& run = file.runs.emplace_back(Run{
          .name = file.name, .path = file.path, .started = results.run->started, .is_scan = true});
      const Network network(*scan);
      for (const Suspect& suspect : network.suspects()) {
        run.suspects[name_of(*scan, suspect) +
                     (scan->header.memory ? " in " + *scan->header.memory + " memory" : "")] =
            complaint_of(suspect);
      }
      return;
    }
    std::vector<std::uint32_t> ids(results.cases.size());
    if (results.is_imported) {
      std::iota(ids.begin(), ids.end(), 0);
      file.curves = Curves(results);
    } else {
      ids = ids_of(cases_by_method(results));
    }
    add_runs(results, ids, file);
  } catch (const NoResults&) {
    file.has_no_results = true;
  } catch (const std::exception& error) {
    file.runs.clear();
    file.note = std::string("left out: ") + error.what();
  }

  // In the order of the nights, so that each series of tables meets that of the night before.
  void match_logs(std::vector<File>& files) {
    Counterparts counterparts;
    std::map<std::uint32_t, std::vector<Run*>> runs_by_first_case;
    for (File& file : files) {
      if (file.curves.cases.empty() || file.runs.empty()) continue;
      counterparts.rename(file.curves.without_sizes, file.curves.marks);
      const std::vector<std::uint32_t> ids = ids_of(std::exchange(file.curves, {}).with_sizes());
      for (Point& point : file.runs.front().points) point.case_id = ids[point.case_id];
      runs_by_first_case[ids.front()].push_back(&file.runs.front());
    }
    // Such as rc.log and tcp.log in the folder of each night.
    for (const auto& [id, runs] : runs_by_first_case) {
      Words paths;
      for (const Run* run : runs) paths.push_back(run->path);
      const Words names = names_without_serials(paths);
      if (std::ranges::count(names, names.front()) == std::ssize(names)) continue;
      for (std::size_t index = 0; Run * run : runs) run->traits["file"] = names[index++];
    }
  }

 private:
  std::vector<std::uint32_t> ids_of(const std::vector<Case>& cases) {
    Words keys;
    std::ranges::transform(cases, std::back_inserter(keys), key_of);
    std::vector<std::uint32_t> ids;
    const std::lock_guard lock(mutex_);
    for (const std::string& key : keys) {
      const auto [entry, is_new] = ids_.try_emplace(key, static_cast<std::uint32_t>(cases_.size()));
      if (is_new) cases_.push_back(cases[ids.size()]);
      ids.push_back(entry->second);
    }
    return ids;
  }

  std::vector<Case>& cases_;
  Pooling pooling_;
  std::unordered_map<std::string, std::uint32_t> ids_;
  std::mutex mutex_;
};

// Tells whether a file that is no whole run would have been the latest.
class Timeline {
 public:
  // `files` are in their order.
  explicit Timeline(const std::vector<File>& files) {
    for (const File& file : files) {
      if (file.runs.empty()) continue;
      latest_by_stem_[stem_of(file.name)] = &file;
      latest_ = &file;
      if (file.started.empty()) nights_.insert(serial_of(file.name));
      last_written_ = std::max(last_written_, written(file));
    }
  }

  [[nodiscard]] bool has_runs_like(const File& file) const {
    return latest_by_stem_.contains(stem_of(file.name));
  }

  // By its date, or else by its name among those like it, or else by when it was written.
  [[nodiscard]] bool is_latest(const File& file) const {
    if (latest_ == nullptr) return true;
    if (!file.started.empty()) return file.started >= latest_->started;
    const auto like = latest_by_stem_.find(stem_of(file.name));
    if (like != latest_by_stem_.end() && (like->second->started.empty() || like->second == latest_))
      return !is_before_by_number(file.key, like->second->key) && nights_after(file) < least_runs;
    return written(file) >= last_written_;
  }

 private:
  [[nodiscard]] std::size_t nights_after(const File& file) const {
    return static_cast<std::size_t>(
        std::distance(nights_.upper_bound(serial_of(file.name)), nights_.end()));
  }

  static fs::file_time_type written(const File& file) {
    std::error_code gone;
    return fs::last_write_time(file.path, gone);
  }

  std::map<std::string, const File*> latest_by_stem_;
  std::set<std::string, decltype(&is_before_by_number)> nights_{is_before_by_number};  // of logs
  const File* latest_ = nullptr;
  fs::file_time_type last_written_ = fs::file_time_type::min();
};

// It may hold the words of a crash, or what looks like figures.
bool is_script(const File& file) {
  return file.runs.empty() && is_among(lower_case(fs::path(file.name).extension().string()),
                                       ".py .ipynb .sh .sbatch .pl .r .gp .c .cpp");
}

// A folder may hold files about something else. But one that is named like the runs, or like a
// results file, is what a full disk or a failed launch has left of a run.
void find_spoilt(std::vector<File>& files, std::vector<Spoilt>& latest) {
  const Timeline timeline(files);
  for (File& file : files) {
    const bool is_named_as_run =
        timeline.has_runs_like(file) || stem_of(file.name).ends_with(".jsonl");
    if (file.has_no_results && is_named_as_run) file.note = file.path + " holds no results";
    if (!file.note.empty() && !is_script(file) && timeline.is_latest(file))
      latest.push_back({file.name, file.path, file.note});
  }
}

}  // namespace

Archive::Archive(const Words& paths, bool reads_subfolders, Pooling pooling) {
  constexpr std::size_t most_threads = 8;
  std::vector<File> files;
  for (const auto& [name, path] : files_under(paths, reads_subfolders, notes))
    files.push_back({name, path});
  FileReader reader(cases, pooling);
  std::atomic<std::size_t> next = 0;
  std::vector<std::thread> threads(std::min(most_threads, allowed_cpus().size()));
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (std::size_t index = 0; (index = next++) < files.size();) reader.read(files[index]);
    });
  }
  for (std::thread& thread : threads) thread.join();

  std::ranges::sort(files, [&](const File& a, const File& b) {
    return a.started != b.started ? a.started < b.started : is_before_by_number(a.key, b.key);
  });
  std::vector<LoggedCases> logs;
  logs.reserve(files.size());
  for (File& file : files) logs.push_back({&file.curves.without_sizes, &file.curves.marks});
  assumptions = assume_rank_counts(logs);
  if (pooling == Pooling::repeats) name_node_counts(logs);
  reader.match_logs(files);
  find_spoilt(files, spoilt_latest);
  for (std::size_t order = 0; File & file : files) {
    if (!file.note.empty()) notes.push_back(file.note);
    append(notes, file.failures);
    if (file.is_other) other_files.push_back(file.path);
    for (Run& run : file.runs) runs.emplace_back(std::move(run)).order = order;
    ++order;
  }
}

}  // namespace hopmark::history
