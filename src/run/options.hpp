#pragma once

#include <optional>

#include "analysis/comparison.hpp"
#include "core/measure_options.hpp"
#include "launch/setup.hpp"

namespace hopmark {

struct Variation {
  std::string key;  // "mpi", "launcher" or "env.NAME"
  Words values;
};

struct RunOptions {
  Words command;
  MeasureOptions measure;
  LaunchOptions launch;
  std::optional<Variation> vary;
  double threshold = CompareOptions().threshold;
  std::optional<std::size_t> launches;
  std::vector<std::int64_t> probes;  // as in an assignment
  bool stresses_all = false;
  std::string output;  // empty for a name of hopmark's choosing
  bool force = false;
};

}  // namespace hopmark
