#pragma once

#include <optional>
#include <string>

#include "core/records.hpp"
#include "launch/environment.hpp"
#include "launch/installation.hpp"

namespace hopmark {

// How the user wants ranks started.
struct LaunchOptions {
  std::string library;  // empty for the default
  std::optional<int> ranks;
  Words hosts;
  std::optional<std::string> launcher;
  Variables environment;
  std::string unset;  // a variable that the ranks are not to inherit

  static constexpr int default_ranks = 2;
};

// All that it takes to start one worker.
struct Setup {
  record::Setup record;
  Words command;          // lacks only the assignment
  Variables environment;  // the launcher's
  bool pins = false;
  std::optional<int> ranks;  // how many must come up
  Words notes;               // what hopmark has set unasked
};

// `symmetric_bytes` is what an OpenSHMEM worker will allocate. Throws UserError.
Setup make_setup(const Worker& worker, const LaunchOptions& options, bool oversubscribe,
                 std::int64_t symmetric_bytes);

}  // namespace hopmark
