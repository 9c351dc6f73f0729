#include "commands/tune/settings_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>
#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cstring>
#include <fstream>

#include "base/error.hpp"
#include "base/line_reader.hpp"
#include "commands/tune/script.hpp"
#include "results/provenance.hpp"

namespace hopmark::tune {

namespace {

namespace fs = std::filesystem;

using Files = std::map<std::string, std::string>;  // their texts, by name

constexpr auto script_name = "env.sh";
constexpr auto parameters_name = "openmpi-mca-params.conf";

// A file comes before those that name it.
Words file_names() {
  Words names;
  for (const auto& [variable, name] : settings_file_names()) names.push_back(name);
  append(names, {parameters_name, script_name});
  return names;
}

[[noreturn]] void refuse_to_write(const fs::path& path, const std::string& cause) {
  throw UserError(
      fmt::format("cannot write {}: {}. Name another folder with --write.", path.string(), cause));
}

void write_files(const Files& files, const fs::path& folder) {
  std::error_code failure;
  if (!files.empty()) fs::create_directories(folder, failure);
  for (const auto& [name, text] : files) {
    std::ofstream file(folder / name);
    file << text;
    file.close();
    if (!file) refuse_to_write(folder / name, std::strerror(errno));
  }
}

// As they are when their files lie in `folder`.
std::pair<Variables, Files> placed_in(const fs::path& folder, const Settings& settings) {
  Variables variables = settings.variables;
  Files files;
  for (const auto& [variable, text] : settings.files) {
    const std::string& name = settings_file_names().at(variable);
    variables[variable] = folder / name;
    files[name] = text;
  }
  return {variables, files};
}

// A variable may name the folder's own rules, which are extended and not replaced.
void refuse_to_overwrite_input(const std::string& folder, const RunOptions& options) {
  Variables inputs = tuning_variables(own_environment());
  for (const auto& [variable, name] : settings_file_names()) inputs.erase(variable);
  inputs.insert(options.launch.environment.begin(), options.launch.environment.end());
  inputs.insert({{"--like", options.profile},
                 {"--hostfile", options.launch.host_file},
                 {"-o", options.output}});
  for (const std::string& name : file_names()) {
    std::error_code absent;
    const fs::path file = fs::path(folder) / name;
    for (const auto& [user, value] : inputs) {
      if (value.empty() || fs::weakly_canonical(fs::absolute(value), absent) !=
                               fs::weakly_canonical(fs::absolute(file), absent))
        continue;
      throw UserError(
          fmt::format("--write would overwrite {}, which {} names. Choose another folder.",
                      file.string(), user));
    }
    if (fs::exists(file, absent) && !options.force) {
      throw UserError(file.string() +
                      " exists. Choose another folder with --write, or overwrite it with --force.");
    }
  }
}

}  // namespace

SettingsFolder::SettingsFolder(const std::string& path, const RunOptions& options)
    : path_(fs::absolute(path).lexically_normal()),
      drafts_(path_ / fmt::format(".draft-{}", getpid())),
      is_new_(!fs::exists(path_)) {
  if (path.empty() || path.find('\n') != std::string::npos)
    throw UserError("--write needs the name of a folder, on one line.");
  refuse_to_overwrite_input(path, options);
  std::error_code failure;
  if (fs::create_directories(drafts_, failure); failure) refuse_to_write(path, failure.message());
  cleaner_.emplace(Words{"sh", "-c", R"(trap 'rm -rf "$0"' TERM; sleep infinity & wait)", drafts_},
                   own_environment());
  // Where a file system has no locks, the later tuning still backs up the earlier one's files.
  lock_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  if (flock(lock_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  close(lock_);
  fs::remove(drafts_, failure);
  throw UserError("another hopmark tune is writing to " + path +
                  ". Wait until it ends, or name another folder with --write.");
}

SettingsFolder::~SettingsFolder() {
  std::error_code stays;
  fs::remove_all(drafts_, stays);
  if (is_new_) fs::remove(path_, stays);  // if it is empty
  close(lock_);
}

bool SettingsFolder::has_settings() const {
  return std::ranges::any_of(file_names(), [&](const std::string& name) {
    return fs::exists(path_ / name) && (name != script_name || !set_by(path_ / name).empty());
  });
}

std::string SettingsFolder::heading(const Baseline& baseline) {
  const Provenance found = provenance_of(baseline.results, 0);
  const std::string others = join_command(as_assignments(found.environment));
  return as_comment(
      fmt::format("Written by hopmark tune on {}, for {}. Measured with {} ranks on {} ({}).{}",
                  timestamp().substr(0, 10), found.main_version(), found.ranks(), found.hosts(),
                  found.cpu(), others.empty() ? "" : " The baseline had set: " + others));
}

// Each has a name of its own, since other nodes may have cached the last one.
fs::path SettingsFolder::new_draft() { return drafts_ / std::to_string(++draft_count_); }

Variables SettingsFolder::draft(const Settings& settings) {
  const fs::path folder = new_draft();
  const auto [variables, files] = placed_in(folder, settings);
  write_files(files, folder);
  return variables;
}

Variables SettingsFolder::draft_with_script(const Settings& settings) {
  const Variables variables = draft(settings);
  const fs::path folder = new_draft();
  write_files({{script_name, script_of(variables)}}, folder);
  return sourced(folder / script_name, variables);
}

Variables SettingsFolder::earlier_settings_in(const Baseline& baseline) const {
  Variables kept = fs::exists(path_ / script_name) ? set_by(path_ / script_name) : Variables();
  std::erase_if(kept, [&](const auto& each) { return !baseline.has(each.first, each.second); });
  return kept;
}

std::string SettingsFolder::back_up() const {
  if (!has_settings()) return "";
  fs::path backup;
  for (int number = 1; backup.empty() || fs::exists(backup); ++number)
    backup = path_ / fmt::format("replaced-{}", number);
  Files copies;
  for (const std::string& name : file_names()) {
    if (!fs::exists(path_ / name)) continue;
    std::ifstream file(path_ / name);
    if (!file) refuse_unreadable(path_ / name, "settings");
    std::string& text = copies[name] = {std::istreambuf_iterator(file), {}};
    // The copies name each other, so that they still apply the earlier settings.
    for (const auto& [variable, named] : settings_file_names())
      boost::replace_all(text, "/" + named, "/" + (backup.filename() / named).string());
  }
  write_files(copies, backup);
  return backup.filename();
}

// All files are written before the first is replaced, and each is replaced whole, since jobs may
// be reading them. For the same reason, rules that are no longer named stay.
SettingsFolder::Published SettingsFolder::publish(const Settings& settings,
                                                  const Baseline& baseline) {
  auto [variables, files] = placed_in(path_, settings);
  variables.merge(earlier_settings_in(baseline));
  files[script_name] = heading(baseline) + script_of(variables);
  if (const std::string parameters = parameters_of(variables); !parameters.empty())
    files[parameters_name] = heading(baseline) + parameters;
  const fs::path staged = new_draft();
  write_files(files, staged);

  const std::string backup = back_up();
  std::error_code failure;
  if (!files.contains(parameters_name)) fs::remove(path_ / parameters_name, failure);
  for (const std::string& name : file_names()) {
    if (files.contains(name)) fs::rename(staged / name, path_ / name, failure);
    if (failure) refuse_to_write(path_ / name, failure.message());
  }
  return {variables, backup};
}

}  // namespace hopmark::tune
