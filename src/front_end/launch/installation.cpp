#include "launch/installation.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "base/error.hpp"

namespace hopmark {
namespace {

namespace fs = std::filesystem;

// The build writes a file beside each worker: its launcher's dialect, the launcher, and the files
// that it was linked with.
Worker read_worker(const fs::path& program, const Api& api) {
  std::ifstream file(program.string() + ".launcher");
  std::string dialect;
  Worker worker{program.parent_path().filename(), api, program, "", Dialect::plain};
  std::getline(file, dialect);
  std::getline(file, worker.launcher);
  for (std::string line; std::getline(file, line);) {
    if (!line.empty()) worker.linked_files.emplace_back(line);
  }
  if (dialect == "openmpi") worker.dialect = Dialect::openmpi;
  if (dialect == "simgrid") worker.dialect = Dialect::simgrid;
  if (dialect == "intel") worker.dialect = Dialect::intel;
  if (dialect == "hydra") worker.dialect = Dialect::hydra;
  return worker;
}

bool is_program(const fs::path& path) {
  std::error_code unreadable;
  return fs::is_regular_file(path, unreadable) && access(path.c_str(), X_OK) == 0;
}

}  // namespace

bool Worker::is_another_library(const fs::path& file) const {
  std::error_code absent;
  const auto is_other = [&](const fs::path& own) {
    return fs::exists(own, absent) && !fs::equivalent(own, file, absent);
  };
  return !file.empty() && !linked_files.empty() && std::ranges::all_of(linked_files, is_other);
}

Installation::Installation(const fs::path& directory) {
  std::error_code absent;
  for (const fs::directory_entry& library : fs::directory_iterator(directory, absent)) {
    for (const Api& api : apis) {
      const fs::path program = library.path() / ("hopmark-" + std::string(api.name));
      if (is_program(program)) workers_.push_back(read_worker(program, api));
    }
  }
  if (workers_.empty()) {
    throw UserError(
        fmt::format("there is no worker in {}. Keep bin and libexec together, or build hopmark "
                    "again with an MPI library installed.",
                    directory.string()));
  }
  std::stable_sort(workers_.begin(), workers_.end(),
                   [](const Worker& a, const Worker& b) { return a.library < b.library; });
}

Installation Installation::beside_this_program() {
  return Installation(fs::read_symlink("/proc/self/exe").parent_path().parent_path() /
                      "libexec/hopmark");
}

const Worker* Installation::find(const std::string& library, const Api& api) const {
  for (const Worker& worker : workers_) {
    if (worker.library == library && worker.api == api) return &worker;
  }
  return nullptr;
}

Words Installation::libraries() const {
  Words names;
  for (const Worker& worker : workers_) names.push_back(worker.library);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

std::string Installation::library_named(const std::string& name) const {
  const Words names = libraries();
  if (std::count(names.begin(), names.end(), name) > 0) return name;
  for (const std::string& known : names) {
    if (lower_case(known) == lower_case(name)) return known;
  }
  throw UserError(
      fmt::format("there is no worker for the library '{}'. {}This build has: {}. Add another with "
                  "hopmark-add-worker, or build with -DHOPMARK_MPI=NAME=/path/to/mpicxx.",
                  name, suggestion(name, names), join(names, ", ")));
}

std::string Installation::default_library() const {
  const auto mpirun = find_program("mpirun");
  for (const Worker& worker : workers_) {
    std::error_code absent;
    if (mpirun && fs::equivalent(*mpirun, worker.launcher, absent)) return worker.library;
  }
  Words real = libraries();
  std::erase(real, "simgrid");
  if (real.size() == 1) return real.front();
  throw UserError(fmt::format(
      "{}. Choose a library with --mpi: {}.",
      mpirun ? mpirun->string() + " belongs to a library that this build has no worker for"
             : "there is no mpirun on PATH to tell which library to measure",
      join(libraries(), ", ")));
}

std::string lack_of_worker(const std::string& library, const Api& api) {
  return fmt::format("this build has no {} for '{}'.", api.title, library);
}

std::optional<fs::path> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    return is_program(name) ? std::optional<fs::path>(name) : std::nullopt;
  }
  const char* path = std::getenv("PATH");
  for (const std::string& directory : split(path != nullptr ? path : "", ':')) {
    const fs::path candidate = fs::path(directory.empty() ? "." : directory) / name;
    if (is_program(candidate)) return candidate;
  }
  return std::nullopt;
}

}  // namespace hopmark
