#pragma once

#include <optional>
#include <string>

#include "campaign/execute.hpp"

namespace hopmark::tune {

struct TuneOptions {
  Words tries;
  bool only_tried = false;
  std::string folder;
  std::optional<double> threshold;
};

// Searches, proves and writes the settings. Throws UserError.
Execution tune_library(RunOptions options, const TuneOptions& tune,
                       const Installation& installation);

}  // namespace hopmark::tune
