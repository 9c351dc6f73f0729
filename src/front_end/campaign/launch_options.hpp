#pragma once

#include "launch/setup.hpp"
#include "options/options.hpp"

namespace hopmark {

void add_launch_options(CLI::App& app, LaunchOptions& launch);

// For a command that measures ping-pongs in one kind of memory: --memory, and --set for `axes`.
void add_memory_options(CLI::App& app, Request& request, const Words& axes);

CLI::Option* add_schedule_option(CLI::App& app, std::optional<bool>& takes_turns);

// In percent on the command line, and as a share in `threshold`.
CLI::Option* add_threshold_option(CLI::App& app, double& threshold);

}  // namespace hopmark
