#include "campaign/launch_options.hpp"
#include "campaign/measuring.hpp"
#include "commands/commands.hpp"
#include "commands/compare/comparison.hpp"
#include "commands/tune/tuner.hpp"
#include "commands/tune/view.hpp"

namespace hopmark {

namespace {

struct TuneCommand : MeasuringCommand {
  using MeasuringCommand::MeasuringCommand;
  tune::TuneOptions tune;
  double threshold = CompareOptions().threshold;
};

int run_tune(TuneCommand& command, bool has_threshold) {
  const RunOptions& options = command.options;
  if (has_threshold) command.tune.threshold = command.threshold;
  if (!command.tune.tries.empty() && options.measure.request.patterns.empty() &&
      options.profile.empty())
    command.tune.only_tried = true;
  const Execution execution =
      tune::tune_library(options, command.tune, Installation::beside_this_program());
  if (!execution.results.tuning) {
    close_execution(execution);
    return exit_cannot_measure;
  }
  const ExitStatus status =
      tune::print_tuning(Terminal::standard_output(), command.format, execution.results);
  close_execution(execution);
  return status;
}

}  // namespace

Command add_tune(CLI::App& parent, const Words& command_line) {
  const auto command = std::make_shared<TuneCommand>(command_line);
  RunOptions& options = command->options;
  CLI::App& app = *parent.add_subcommand(
      "tune", "Find faster settings of the library, prove them and write them");
  add_measure_options(app, options.measure);
  app.get_option("PATTERN")->description(
      "benchmarks, by name or glob; default: the ping-pong,\nbandwidth, puts, allreduce, bcast and "
      "alltoall");
  app.get_option("--budget")->description("time to spend at most (120)");
  app.remove_option(app.get_option("--tail"));
  app.remove_option(app.get_option("--verify"));
  app.add_option("--write", command->tune.folder,
                 "the folder for env.sh and the library's own files")
      ->type_name("DIR")
      ->required();
  CLI::Option* tries = app.add_option("--try", command->tune.tries,
                                      "also try these values of a variable; without PATTERN "
                                      "or\n--like, try nothing else; repeatable")
                           ->type_name("NAME=A,B")
                           ->allow_extra_args(false);
  app.add_flag("--only", command->tune.only_tried, "try nothing but what --try names")
      ->needs(tries);
  add_like_option(app, options);
  const CLI::Option* threshold = add_threshold_option(app, command->threshold)
                                     ->check(number_between(0, 90, "a percentage from 0 to 90"));
  add_schedule_option(app, options.takes_turns);
  add_launch_options(app, options.launch);
  add_output_options(app, *command);
  app.get_option("--force")->description(
      "overwrite the results file, and replace earlier settings\nonce new ones are proven");
  app.footer(R"(Examples:
  hopmark tune --write tuned
  hopmark tune coll.allreduce -n 64 --set ranks=16,64 --budget 600 --write tuned
  hopmark tune --like app.jsonl --write tuned
  hopmark tune --try UCX_RNDV_THRESH=4K,16K,64K --write tuned
Exit status: 1 if data arrived wrong, the baseline failed, or the budget was too small.)");
  return {&app, [command, threshold] { return run_tune(*command, threshold->count() > 0); }};
}

}  // namespace hopmark
