#include "commands/history/archive.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <atomic>
#include <boost/container_hash/hash.hpp>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <mutex>
#include <thread>
#include <unordered_map>

#include "base/environment.hpp"
#include "base/machine.hpp"
#include "commands/scan/view.hpp"
#include "results/provenance.hpp"
#include "results/summary.hpp"
#include "store/merge.hpp"
#include "store/reader.hpp"

namespace hopmark::history {

namespace {

namespace fs = std::filesystem;

struct File {
  std::string name;
  std::string path;
  std::vector<Run> runs{};
  std::string note{};
  bool is_other = false;
};

bool is_before(const std::string& a, const std::string& b) {
  return strverscmp(a.c_str(), b.c_str()) < 0;
}

void add_folder(const std::string& folder, bool reads_subfolders, std::vector<File>& files) {
  for (auto entry =
           fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied);
       entry != fs::recursive_directory_iterator(); ++entry) {
    const bool is_hidden = entry->path().filename().string().starts_with('.');
    if (is_hidden || !reads_subfolders) entry.disable_recursion_pending();
    std::error_code dangles;
    if (!is_hidden && entry->is_regular_file(dangles))
      files.push_back({entry->path().lexically_relative(folder), entry->path()});
  }
}

// A file counts once, under its own name rather than that of a link such as `latest`.
std::vector<File> files_under(const Words& paths, bool reads_subfolders) {
  std::vector<File> files;
  for (const std::string& path : paths) {
    if (fs::is_directory(path)) {
      add_folder(path, reads_subfolders, files);
    } else if (fs::exists(path)) {
      files.push_back({fs::path(path).filename(), path});
    } else {
      throw UserError(
          path + " does not exist. Name results files, OSU or IMB output, or folders of them.");
    }
  }
  std::stable_partition(files.begin(), files.end(),
                        [](const File& file) { return !fs::is_symlink(file.path); });
  std::set<fs::path> seen;
  std::erase_if(files, [&](const File& file) {
    return !seen.insert(fs::weakly_canonical(file.path)).second;
  });
  std::set<std::string> names;
  for (const File& file : files) names.insert(file.name);
  for (File& file : files) file.name = names.size() < files.size() ? file.path : file.name;
  return files;
}

// "Open MPI" of "Open MPI v4.1.4".
std::string family_of(const std::string& version) {
  Words words = split_at_blanks(version);
  const auto has_digit = [](const std::string& word) {
    return word.find_first_of("0123456789") != std::string::npos;
  };
  words.erase(std::find_if(words.begin() + (words.empty() ? 0 : 1), words.end(), has_digit),
              words.end());
  return join(words, " ");
}

void describe_run(const Results& results, Run& run) {
  const Provenance found = provenance_of(results, run.variant);
  std::set<std::string> hosts;
  for (const auto& [rank, names] : found.hosts_by_rank) hosts.insert(*names.begin());
  const std::string label = results.variant_labels()[run.variant];
  Words parts{results.is_imported ? found.method : family_of(found.main_version()), label};
  if (!hosts.empty()) {
    parts.push_back(fmt::format("{} ranks on {} ({})", found.ranks(),
                                counted(hosts.size(), "host", "hosts"), found.cpu()));
  }
  if (results.run->oversubscribe) parts.emplace_back("oversubscribed");
  if (!results.is_imported && results.run->method != record::method_version)
    parts.push_back(found.method);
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
  if (!has_time(measurements) || is_disturbed(measurements)) return point;
  const std::vector<LaunchTime> launches = launch_times(measurements);
  point.launches.reserve(launches.size());
  for (const LaunchTime& launch : launches) {
    point.launches.push_back(
        {static_cast<float>(launch.time_s), static_cast<float>(launch.line_s.value_or(NAN))});
  }
  return point;
}

// Several threads read at once, and share the list of cases.
class FileReader {
 public:
  explicit FileReader(std::vector<Case>& cases) : cases_(cases) {}

  void read(File& file) try {
    const Results results = read_results(file.path);
    file.is_other = results.profile() != nullptr || results.tuning || results.search() != nullptr;
    if (file.is_other) return;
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
    const std::vector<std::uint32_t> ids = ids_of(results.cases);
    for (std::size_t variant = 0; variant < results.variants.size(); ++variant) {
      Run run{file.name, file.path, results.run->started, variant};
      for (std::size_t id = 0; id < ids.size(); ++id) {
        const Measurements& measurements = results.variants[variant].cases[id];
        if (status_of(measurements)) run.points.push_back(point_of(ids[id], measurements));
      }
      if (run.points.empty()) continue;
      describe_run(results, run);
      file.runs.push_back(std::move(run));
    }
  } catch (const NoResults&) {
    return;
  } catch (const std::exception& error) {
    file.runs.clear();
    file.note = std::string("left out: ") + error.what();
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
  std::unordered_map<std::string, std::uint32_t> ids_;
  std::mutex mutex_;
};

}  // namespace

Archive::Archive(const Words& paths, bool reads_subfolders) {
  constexpr std::size_t most_threads = 8;
  std::vector<File> files = files_under(paths, reads_subfolders);
  FileReader reader(cases);
  std::atomic<std::size_t> next = 0;
  std::vector<std::thread> threads(std::min(most_threads, allowed_cpus().size()));
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (std::size_t index = 0; (index = next++) < files.size();) reader.read(files[index]);
    });
  }
  for (std::thread& thread : threads) thread.join();

  const auto start_of = [](const File& file) {
    return file.runs.empty() ? "" : file.runs.front().started;
  };
  std::ranges::sort(files, [&](const File& a, const File& b) {
    return start_of(a) != start_of(b) ? start_of(a) < start_of(b) : is_before(a.name, b.name);
  });
  for (std::size_t order = 0; File & file : files) {
    if (!file.note.empty()) notes.push_back(file.note);
    if (file.is_other) other_files.push_back(file.path);
    for (Run& run : file.runs) runs.emplace_back(std::move(run)).order = order;
    ++order;
  }
}

}  // namespace hopmark::history
