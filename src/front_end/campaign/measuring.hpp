#pragma once

#include "base/error.hpp"
#include "campaign/execute.hpp"
#include "options/options.hpp"

// What the commands that measure and store have in common.
namespace hopmark {

struct MeasuringCommand {
  explicit MeasuringCommand(const Words& command_line);

  RunOptions options;
  Format format = Format::table;
};

// -o, --force, --label and --format.
void add_output_options(CLI::App& app, MeasuringCommand& command,
                        const std::vector<Format>& more_formats = {});

// Says why the run ended and where its results are, once they are printed. Throws what ended it.
void close_execution(const Execution& execution);

}  // namespace hopmark
