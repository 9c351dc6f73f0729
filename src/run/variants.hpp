#pragma once

#include <optional>
#include <string>
#include <vector>

#include "run/options.hpp"

namespace hopmark {

struct VariantOptions {
  std::optional<std::string> name;
  LaunchOptions launch;
};

// From the words after --vary. Throws UserError.
Variation parse_variation(const Words& words);

// The launch options of each variant; one nameless variant where nothing is varied.
std::vector<VariantOptions> variants_of(const RunOptions& options);

}  // namespace hopmark
