#pragma once

#include "launch/setup.hpp"
#include "options/options.hpp"

namespace hopmark {

void add_launch_options(CLI::App& app, LaunchOptions& launch);

// In percent on the command line, and as a share in `threshold`.
CLI::Option* add_threshold_option(CLI::App& app, double& threshold);

}  // namespace hopmark
