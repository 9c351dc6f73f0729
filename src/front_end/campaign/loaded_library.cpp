#include "campaign/loaded_library.hpp"

#include <fmt/format.h>

#include "base/error.hpp"

namespace hopmark {
namespace {

// What both have loaded, where their variants were meant to differ in just that.
std::string shared_libraries(const std::string& varied, const record::Launch& a,
                             const record::Launch& b) {
  std::string path = a.library_path.value_or("");
  if (path.empty() || path != b.library_path) return "";
  if (varied == "mpi") return path;
  const bool varies_loading = varied == "env.LD_LIBRARY_PATH" || varied == "env.LD_PRELOAD";
  return varies_loading && a.loaded_digest == b.loaded_digest
             ? path + " and the same other libraries"
             : "";
}

}  // namespace

void require_intended_library(const Setup& setup, const record::Launch& launch,
                              const Results& so_far) {
  const std::string path = launch.library_path.value_or("");
  if (!setup.may_load_another && setup.worker.is_another_library(path)) {
    throw UserError(fmt::format(
        "the worker for {} loaded {}, but it was built for {}. Take that library out of "
        "LD_LIBRARY_PATH and LD_PRELOAD on the nodes, or ask for it with --env "
        "LD_LIBRARY_PATH=DIR.",
        setup.worker.library, path, setup.worker.linked_files.front().string()));
  }
  const Words labels = so_far.variant_labels();
  for (const record::Launch& earlier : so_far.launches) {
    const record::Setup& other = so_far.setups[earlier.setup];
    if (earlier.setup == launch.setup) return;
    // A value that is given twice compares a thing with itself on purpose.
    if (other.api != setup.record.api || lower_case(other.variant_name.value_or("")) ==
                                             lower_case(setup.record.variant_name.value_or(""))) {
      continue;
    }
    const std::string both = shared_libraries(so_far.run->vary.value_or(""), launch, earlier);
    if (both.empty()) continue;
    const auto [first, second] = std::minmax(other.variant, setup.record.variant);
    throw UserError(
        fmt::format("the variants '{}' and '{}' are the same thing: both load {}. Correct the one "
                    "that should load another library.",
                    labels[first], labels[second], both));
  }
}

}  // namespace hopmark
