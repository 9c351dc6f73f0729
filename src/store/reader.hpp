#pragma once

#include <string>

#include "analysis/results.hpp"

namespace hopmark {

// Throws UserError, with the line and the cause.
Results read_results(const std::string& path);

}  // namespace hopmark
