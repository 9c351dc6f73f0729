#include "commands/history/acceptance.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/error.hpp"
#include "base/line_reader.hpp"
#include "commands/history/files.hpp"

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
bool is_named(const auto& file, const std::string& name) {
  const std::string whole = "/" + lower_case(fs::absolute(file.path).lexically_normal().string());
  std::string part = "/" + lower_case(fs::path(name).lexically_normal().string());
  if (part.ends_with('/')) part.pop_back();
  return whole.ends_with(part) || whole.ends_with(part + ".gz") ||
         ("/" + lower_case(file.name)).find(part + "/") != std::string::npos;
}

// A log has no date, so it stands only for itself and for the other logs of its night.
void accept_with(const Run& named, std::vector<Run>& runs) {
  const std::string serial = serial_of(named.name);
  for (Run& run : runs) {
    if (run.order > named.order || run.is_dated() != named.is_dated()) continue;
    run.is_known = run.is_known || run.is_dated() || &run == &named ||
                   (!serial.empty() && serial_of(run.name) == serial);
  }
}

}  // namespace

// Old runs may have been removed, so a listed name need not be there.
void accept(const Words& paths, const Words& names, Archive& archive) {
  for (const std::string& name : accepted_names(paths, names)) {
    bool is_found = std::erase_if(archive.spoilt_latest,
                                  [&](const Spoilt& file) { return is_named(file, name); }) > 0;
    for (const bool is_dated : {false, true}) {
      const auto last = std::find_if(
          archive.runs.rbegin(), archive.runs.rend(),
          [&](const Run& run) { return run.is_dated() == is_dated && is_named(run, name); });
      if (last == archive.runs.rend()) continue;
      is_found = true;
      accept_with(*last, archive.runs);
    }
    for (Run& run : archive.runs) run.is_known = run.is_known || is_named(run, name);
    if (is_found) continue;
    if (std::ranges::count(names, name) > 0) {
      throw UserError(
          fmt::format("--accept {} names none of the runs. Give a file's name, such as {}.", name,
                      archive.runs.back().name));
    }
    archive.notes.push_back(
        fmt::format("the file '{}' lists {}, which is none of the runs", accepted_file, name));
  }
}

// A drift that goes on after the last accepted run counts again once it has grown enough.
bool is_accepted(const Event& event, const Change& change, double threshold) {
  const std::vector<Run>& runs = event.system->runs;
  std::size_t known = 0;
  for (const auto& [run, status] : event.system->series[change.id].statuses) {
    if (runs[run].is_known) known = run + 1;
  }
  if (known <= change.first || event.kind != Kind::drift) return known > change.first;
  const double share_since = 1 - static_cast<double>(known - 1 - change.first) /
                                     static_cast<double>(change.last - change.first);
  return share_since * std::log(change.ratio) <= std::log1p(threshold);
}

}  // namespace hopmark::history
