#include "campaign/measuring.hpp"

#include <fmt/format.h>

#include <random>

namespace hopmark {

MeasuringCommand::MeasuringCommand(const Words& command_line) {
  options.command = command_line;
  options.measure.seed = std::random_device()();
}

void add_output_options(CLI::App& app, MeasuringCommand& command) {
  app.add_option("-o,--output", command.options.output,
                 "the results file (hopmark-DATE-TIME.jsonl)")
      ->type_name("FILE");
  app.add_flag("--force", command.options.force, "overwrite the results file");
  add_format_option(app, command.format);
}

void close_execution(const Execution& execution) {
  require_output_written();
  if (const auto& end = execution.results.end; end && end->complete) {
    print_note(fmt::format("stopped after {:.1f} s: {}", end->elapsed_s, end->reason));
  }
  if (execution.error) std::rethrow_exception(execution.error);
  print_note("the results are in " + execution.path);
}

}  // namespace hopmark
