#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/doctor/checks.hpp"
#include "launch/installation.hpp"
#include "launch/setup.hpp"

namespace hopmark {

// A worker's attempt at an 8-byte transfer.
struct Trial {
  Worker worker;
  std::string version;
  std::string launcher;
  std::string binding;
  std::optional<double> time_s;
  std::string failure;
  // The same in GPU memory, for a library with messages.
  std::optional<double> gpu_time_s{};
  std::string gpu_detail{};  // the GPU, or why it does not work
};

struct Examination {
  std::vector<Trial> trials;
  std::string default_library;  // empty if there is none
  std::vector<Concern> concerns;
};

// Tries the library that `launch` names, or else each.
Examination examine(const Installation& installation, const LaunchOptions& launch);

}  // namespace hopmark
