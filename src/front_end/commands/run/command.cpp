#include <fmt/format.h>

#include "campaign/execute.hpp"
#include "campaign/gate_options.hpp"
#include "campaign/launch_options.hpp"
#include "campaign/measuring.hpp"
#include "commands/commands.hpp"
#include "commands/compare/prediction.hpp"
#include "commands/compare/view.hpp"
#include "commands/run/like.hpp"
#include "commands/run/schedules.hpp"
#include "formats/results.hpp"
#include "results/summary.hpp"

namespace hopmark {
namespace {

struct RunCommand : MeasuringCommand {
  using MeasuringCommand::MeasuringCommand;

  CompareOptions comparing;
  std::optional<std::string> names;
};

ExitStatus print_outcome(const Results& results, const RunCommand& command) {
  const Terminal terminal = Terminal::standard_output();
  const ExitStatus status = exit_status(results);
  if (!command.options.varied() || command.options.measure.verify_every) {
    print_run(terminal, command.format, results);
    if (command.format == Format::table) print_weights(terminal, results);
    return status;
  }
  const ComparisonSet set = compare_variants(results, command.comparing);
  if (command.format == Format::prometheus) {
    print_run(terminal, command.format, results);
  } else {
    print_comparison(terminal, command.format, set, true);
  }
  return status == exit_ok ? exit_status(set.comparisons, set.options) : status;
}

void name_variants(RunOptions& options, const std::string& names) {
  if (!options.axis.name.empty()) {
    options.axis.labels = parse_names(names, options.axis.values.size());
    return;
  }
  const Words labels = parse_names(names, options.variants.size());
  for (std::size_t index = 0; index < labels.size(); ++index)
    options.variants[index].label = labels[index];
}

void take_variation(RunOptions& options, const Words& words) {
  if (!varies_axis(words)) {
    options.variants = parse_variation(words);
  } else if (options.axis = parse_varied_axis(words); !options.profile.empty()) {
    throw UserError("--like chooses every axis, so --vary set.AXIS cannot go with it. Drop one.");
  }
}

int run(RunCommand& command) {
  if (!command.options.profile.empty()) measure_like_profile(command.options);
  if (!command.options.axis.name.empty())
    select_values(command.options.axis, command.options.measure.request);
  if (command.names) name_variants(command.options, *command.names);
  PrecisionSchedule until_precise(command.options);
  VerdictSchedule until_clear(command.options, command.comparing.threshold);
  Schedule& schedule =
      command.options.varied() ? static_cast<Schedule&>(until_clear) : until_precise;
  const Execution execution =
      execute(command.options, schedule, Installation::beside_this_program());
  if (execution.results.launches.empty()) return exit_cannot_measure;
  const ExitStatus status = print_outcome(execution.results, command);
  close_execution(execution);
  if (status == exit_cannot_measure)
    print_note("nothing could be measured: every case is unsupported");
  return status;
}

}  // namespace

void add_like_option(CLI::App& app, RunOptions& options) {
  app.add_option("--like", options.profile,
                 "measure the cases that stand for an application's profile")
      ->type_name("FILE")
      ->excludes(app.get_option("PATTERN"), app.get_option("--sizes"), app.get_option("--set"));
}

Command add_run(CLI::App& parent, const Words& command_line) {
  const auto command = std::make_shared<RunCommand>(command_line);
  RunOptions& options = command->options;

  CLI::App& app = *parent.add_subcommand("run", "Measure, print the results and store them");
  add_measure_options(app, options.measure);
  add_launch_options(app, options.launch);
  add_like_option(app, options);
  CLI::Option* vary =
      app.add_option_function<Words>(
             "--vary", [&options](const Words& words) { take_variation(options, words); },
             "compare variants; KEY is mpi, launcher, env.NAME or\nset.AXIS, and A is the baseline")
          ->type_name("KEY A B");
  app.add_option("--names", command->names, "what to call the variants, in the order of --vary")
      ->type_name("A,B")
      ->needs(vary);
  add_schedule_option(app, options.takes_turns)->needs(vary);
  add_threshold_option(app, command->comparing.threshold)->needs(vary);
  add_unclear_option(app, command->comparing.unclear)->needs(vary);
  app.add_option("--launches", options.launches,
                 "exactly N launches of each variant; default: until intervals\nare within 5% or "
                 "verdicts clear, or for about 30 s")
      ->type_name("N")
      ->check(number_between(1, 1e6, "a number of launches from 1 to 1000000"));
  add_output_options(app, *command, {Format::junit, Format::markdown, Format::prometheus});
  app.footer(R"(Examples:
  hopmark run
  hopmark run p2p.pingpong --mpi mpich --sizes 1:4M --launches 10
  hopmark run p2p.pingpong --sizes 8,64K --set mode=all --set buffers=hot,cold
  hopmark run p2p.pingpong --vary mpi openmpi mpich
  hopmark run p2p.exchange --vary set.method nonblocking sendrecv neighbor
  hopmark run 'rma.*' --hosts node1,node2 --format json -o rma.jsonl
  hopmark run p2p.pingpong --launcher 'srun -N2 -n2' --env UCX_TLS=rc,self)");
  return {&app, [command] { return run(*command); }};
}

}  // namespace hopmark
