#pragma once

#include <optional>

#include "core/measure_options.hpp"
#include "launch/setup.hpp"

namespace hopmark {

struct RunOptions {
  Words command;
  MeasureOptions measure;
  LaunchOptions launch;
  std::optional<std::size_t> launches;
  std::string output;  // empty for a name of hopmark's choosing
  bool force = false;
};

}  // namespace hopmark
