#include "commands/history/files.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <deque>
#include <filesystem>
#include <functional>
#include <regex>
#include <set>

#include "base/error.hpp"

namespace hopmark::history {

namespace {

namespace fs = std::filesystem;

// Links come last, so that a folder is read under its own name rather than as `latest`. One that
// leads above `root` would bring in other folders.
void add_folder(const fs::path& root, bool reads_subfolders, std::vector<NamedFile>& files,
                Words& notes) {
  const fs::path real_root = fs::canonical(root);
  std::set<fs::path> seen;
  for (std::deque<fs::path> open{root}; !open.empty();) {
    const fs::path folder = open.front();
    open.pop_front();
    const fs::path real = fs::canonical(folder);
    const bool holds_root = std::ranges::mismatch(real, real_root).in1 == real.end();
    if (!seen.insert(real).second || (holds_root && real != real_root)) continue;
    std::error_code failure;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, failure)) {
      if (entry.path().filename().string().starts_with('.')) continue;
      std::error_code broken;
      const fs::file_status status = entry.status(broken);
      if (fs::is_regular_file(status)) {
        files.push_back({entry.path().lexically_relative(root), entry.path()});
      } else if (fs::is_directory(status) && reads_subfolders) {
        open.insert(entry.is_symlink() ? open.end() : open.begin(), entry.path());
      } else if (broken) {
        notes.push_back(fmt::format("left out {}: {}", entry.path().string(), broken.message()));
      }
    }
    if (failure)
      notes.push_back(fmt::format("left out {}: {}", folder.string(), failure.message()));
  }
}

}  // namespace

std::vector<NamedFile> files_under(const Words& paths, bool reads_subfolders, Words& notes) {
  std::vector<NamedFile> files;
  for (const std::string& path : paths) {
    if (fs::is_directory(path)) {
      add_folder(path, reads_subfolders, files, notes);
    } else if (fs::exists(path)) {
      files.push_back({fs::path(path).filename(), path});
    } else {
      throw UserError(
          path + " does not exist. Name results files, OSU or IMB output, or folders of them.");
    }
  }
  std::stable_partition(files.begin(), files.end(),
                        [](const NamedFile& file) { return !fs::is_symlink(file.path); });
  std::set<fs::path> seen;
  std::erase_if(files, [&](const NamedFile& file) {
    return !seen.insert(fs::weakly_canonical(file.path)).second;
  });
  std::set<std::string> names;
  for (const NamedFile& file : files) names.insert(file.name);
  for (NamedFile& file : files) file.name = names.size() < files.size() ? file.path : file.name;
  return files;
}

std::string with_iso_dates(const std::string& name) {
  static const std::string months = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec";
  static const std::regex date(
      fmt::format(
          R"((?:(\d\d?)[-_. ]?({0})[a-z]*|({0})[a-z]*[-_. ]?(\d\d?)[-_., ]) *[-_.]?(\d{{4}}))",
          months),
      std::regex::icase);
  // The search is slow, and few names have a month.
  static const Words each_month = split(months, '|');
  const auto is_named = [lower = lower_case(name)](const std::string& month) {
    return lower.find(month) != std::string::npos;
  };
  std::smatch found;
  if (std::ranges::none_of(each_month, is_named) || !std::regex_search(name, found, date))
    return name;
  return fmt::format("{}{}-{:02}-{:0>2}{}", found.prefix().str(), found.str(5),
                     months.find(lower_case(found.str(2) + found.str(3))) / 4 + 1,
                     found.str(1) + found.str(4), found.suffix().str());
}

std::string stem_of(const std::string& name) {
  std::string stem = with_iso_dates(name.substr(0, name.size() - (name.ends_with(".gz") ? 3 : 0)));
  std::erase_if(stem, is_digit);
  return stem;
}

std::string serial_of(const std::string& name) {
  std::string numbers = with_iso_dates(name);
  std::ranges::replace_if(numbers, std::not_fn(is_digit), ' ');
  return join(split_at_blanks(numbers), " ");
}

}  // namespace hopmark::history
