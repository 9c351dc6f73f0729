#include <fmt/format.h>

#include <random>

#include "analysis/summary.hpp"
#include "cli/commands.hpp"
#include "launch/interrupt.hpp"
#include "report/results.hpp"
#include "run/campaign.hpp"

namespace hopmark {
namespace {

struct RunCommand {
  RunOptions options;
  Words variables;
  Format format = Format::table;
};

Words parse_hosts(const std::string& list) {
  Words hosts = split(list, ',');
  std::erase(hosts, "");
  const auto is_odd = [](const std::string& host) {
    return host.starts_with('-') || join_command({host}) != host ||
           host.find(':') != std::string::npos;
  };
  if (hosts.empty() || std::any_of(hosts.begin(), hosts.end(), is_odd)) {
    throw UserError(
        fmt::format("--hosts: '{}' is not a list of host names. Write --hosts A,B.", list));
  }
  return hosts;
}

void add_launch_options(CLI::App& app, LaunchOptions& launch, Words& variables) {
  app.add_option("--mpi", launch.library, "the library; default: that of the mpirun on PATH")
      ->type_name("NAME");
  app.add_option("-n", launch.ranks, "ranks (2)")
      ->type_name("N")
      ->check(number_between(2, 1e7, "2 ranks or more, since one rank cannot communicate"));
  CLI::Option* hosts =
      app.add_option_function<std::string>(
             "--hosts", [&launch](const std::string& list) { launch.hosts = parse_hosts(list); },
             "hosts, which take the ranks in turn")
          ->type_name("A,B");
  app.add_option("--launcher", launch.launcher, "the whole launch prefix, such as 'srun -N2 -n2'")
      ->type_name("COMMAND")
      ->excludes(hosts);
  app.add_option("--env", variables, "set a variable in every rank")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
}

int report(const Results& results, const RunCommand& command, const std::string& path) {
  if (results.launches.empty()) return exit_cannot_measure;
  print_results(Terminal::standard_output(), command.format, results);
  require_output_written();
  if (command.format != Format::table && !results.is_complete())
    print_note(incompleteness(results));
  if (results.is_complete()) {
    print_note(
        fmt::format("stopped after {:.1f} s: {}", results.end->elapsed_s, results.end->reason));
  }
  print_note("the results are in " + path);
  const ExitStatus status = exit_status(results);
  if (status == exit_cannot_measure)
    print_note("nothing could be measured: every case is unsupported");
  return status;
}

int run(RunCommand& command) {
  RunOptions& options = command.options;
  options.launch.environment = parse_variables(command.variables);
  const Preparation prepared = prepare_run(options, Installation::beside_this_program());

  catch_interrupts();
  ResultsWriter writer(options.output, options.force);
  Progress progress;
  Journal journal(writer, Redactor(own_environment()), progress);
  journal.add(record::Run{.hopmark = HOPMARK_VERSION,
                          .started = timestamp(),
                          .command = options.command,
                          .seed = options.measure.seed,
                          .oversubscribe = options.measure.oversubscribe});
  try {
    run_campaign(options, prepared, journal, progress);
    writer.close();
  } catch (const std::exception&) {
    progress.clear();
    if (tally(journal.results()).ok > 0) report(journal.results(), command, writer.path());
    throw;
  }
  progress.clear();
  return report(journal.results(), command, writer.path());
}

}  // namespace

Command add_run(CLI::App& parent, const Words& command_line) {
  const auto command = std::make_shared<RunCommand>();
  RunOptions& options = command->options;
  options.command = command_line;
  options.measure.seed = std::random_device()();

  CLI::App& app = *parent.add_subcommand("run", "Measure, print the results and store them");
  add_measure_options(app, options.measure);
  add_launch_options(app, options.launch, command->variables);
  app.add_option(
         "--launches", options.launches,
         "exactly N launches; default: until all intervals are within\n5%, or for about 30 s")
      ->type_name("N")
      ->check(number_between(1, 1e6, "a number of launches from 1 to 1000000"));
  app.add_option("-o,--output", options.output, "the results file (hopmark-DATE-TIME.jsonl)")
      ->type_name("FILE");
  app.add_flag("--force", options.force, "overwrite the results file");
  add_format_option(app, command->format);
  app.footer(R"(Examples:
  hopmark run
  hopmark run p2p.pingpong --mpi mpich --sizes 1:4M --launches 10
  hopmark run p2p.pingpong --sizes 8,64K --set mode=all --set buffers=hot,cold
  hopmark run 'rma.*' --hosts node1,node2 --format json -o rma.jsonl
  hopmark run p2p.pingpong --launcher 'srun -N2 -n2' --env UCX_TLS=rc,self)");
  return {&app, [command] { return run(*command); }};
}

}  // namespace hopmark
