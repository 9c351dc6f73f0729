#include "launch/library_search.hpp"

#include <algorithm>

namespace hopmark {
namespace {

namespace fs = std::filesystem;

bool holds_only_another_library(const fs::path& directory, const Worker& worker) {
  std::error_code unreadable;
  bool holds_another = false;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory, unreadable)) {
    const std::string name = entry.path().filename();
    const std::string stem = name.substr(0, name.find(".so"));
    if (stem != "libmpi" && stem != "libmpich" && stem != "liboshmem" && stem != "libsma") continue;
    if (!worker.is_another_library(entry.path())) return false;
    holds_another = true;
  }
  return holds_another;
}

}  // namespace

Words hide_other_libraries(const Worker& worker, Variables& environment) {
  Words hidden;
  if (const auto path = environment.find("LD_LIBRARY_PATH"); path != environment.end()) {
    Words kept;
    for (const std::string& directory : split(path->second, ':')) {
      if (holds_only_another_library(directory, worker)) {
        hidden.push_back(directory + " in LD_LIBRARY_PATH");
      } else {
        kept.push_back(directory);
      }
    }
    path->second = join(kept, ":");
  }
  // Open MPI finds its components by this.
  if (const auto prefix = environment.find("OPAL_PREFIX");
      prefix != environment.end() &&
      holds_only_another_library(fs::path(prefix->second) / "lib", worker)) {
    hidden.push_back("OPAL_PREFIX=" + prefix->second);
    environment.erase(prefix);
  }
  return hidden;
}

}  // namespace hopmark
