#pragma once

#include <functional>

#include "options/options.hpp"

namespace hopmark {

// A subcommand, and what to do once it is parsed. The action returns the exit status.
struct Command {
  CLI::App* app;
  std::function<int()> action;
};

Command add_run(CLI::App& parent, const Words& command_line);
Command add_list(CLI::App& parent);
Command add_show(CLI::App& parent);
Command add_compare(CLI::App& parent);
Command add_check(CLI::App& parent);
Command add_history(CLI::App& parent);
Command add_switches(CLI::App& parent, const Words& command_line);
Command add_scan(CLI::App& parent, const Words& command_line);
Command add_tune(CLI::App& parent, const Words& command_line);
Command add_profile(CLI::App& parent, const Words& command_line);
Command add_report(CLI::App& parent);
Command add_doctor(CLI::App& parent);
Command add_manual(CLI::App& parent);
Command add_completion(CLI::App& parent);

// `tune` takes it too.
struct RunOptions;
void add_like_option(CLI::App& app, RunOptions& options);

// `report` takes them too.
struct CheckOptions;
void add_check_options(CLI::App& app, CheckOptions& options);

}  // namespace hopmark
