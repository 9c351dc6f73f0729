#include "campaign/launch_options.hpp"
#include "campaign/measuring.hpp"
#include "commands/commands.hpp"
#include "commands/switches/investigation.hpp"
#include "commands/switches/view.hpp"
#include "results/summary.hpp"

namespace hopmark {
namespace {

struct SwitchesCommand : MeasuringCommand {
  using MeasuringCommand::MeasuringCommand;

  double least_step = 0.1;
};

int switches(const SwitchesCommand& command) {
  const Execution execution = investigate_switches(command.options, command.least_step,
                                                   Installation::beside_this_program());
  if (execution.results.launches.empty()) return exit_cannot_measure;
  print_switches(Terminal::standard_output(), command.format, execution.results);
  close_execution(execution);
  return exit_status(execution.results);
}

}  // namespace

Command add_switches(CLI::App& parent, const Words& command_line) {
  const auto command = std::make_shared<SwitchesCommand>(command_line);
  RunOptions& options = command->options;

  CLI::App& app =
      *parent.add_subcommand("switches", "Find the sizes at which the library changes protocol");
  app.add_option("--sizes", options.measure.request.sizes,
                 "the range to search (0:4M, and up to 64M for a rendezvous)")
      ->type_name("FROM:TO")
      ->allow_extra_args(false);
  add_threshold_option(app, command->least_step)
      ->check(number_between(1, 1e6, "a percentage of 1 or more"));
  app.add_option("--launches", options.launches, "fresh launches that confirm a step (10)")
      ->type_name("N")
      ->check(number_between(5, 1e6, "5 launches or more, since fewer confirm nothing"));
  add_memory_options(app, options.measure.request, {axis::memory, axis::peer_memory});
  add_launch_options(app, options.launch);
  add_guard_options(app, options.measure);
  add_output_options(app, *command);
  app.footer(R"(Examples:
  hopmark switches
  hopmark switches --mpi mpich --env UCX_RNDV_THRESH=32K --format json
  hopmark switches --hosts node1,node2 --sizes 1K:256K)");
  return {&app, [command] { return switches(*command); }};
}

}  // namespace hopmark
