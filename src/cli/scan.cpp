#include "analysis/summary.hpp"
#include "cli/commands.hpp"
#include "cli/launch_options.hpp"
#include "cli/measuring.hpp"
#include "core/units.hpp"
#include "report/results.hpp"
#include "scan/survey.hpp"

namespace hopmark {
namespace {

struct ScanCommand : MeasuringCommand {
  using MeasuringCommand::MeasuringCommand;
  ScanOptions scan;
};

std::int64_t parse_scan_size(const std::string& text) {
  const std::int64_t size = parse_number(text);
  if (size < kibi || size > gibi)
    throw UserError("--size " + text + " cannot measure a bandwidth. Give 1K to 1G.");
  return size;
}

int scan(const ScanCommand& command) {
  const Execution execution =
      scan_hosts(command.options, command.scan, Installation::beside_this_program());
  if (!execution.results.scan) return exit_cannot_measure;
  print_results(Terminal::standard_output(), command.format, execution.results);
  close_execution(execution);
  return exit_status(execution.results);
}

}  // namespace

Command add_scan(CLI::App& parent, const Words& command_line) {
  const auto command = std::make_shared<ScanCommand>(command_line);
  RunOptions& options = command->options;
  options.threshold = 0.4;

  CLI::App& app =
      *parent.add_subcommand("scan", "Measure every pair of hosts, and name the slow host or link");
  add_launch_options(app, options.launch);
  app.get_option("-n")->description("ranks (one on each host)");
  app.add_option("--at-once", command->scan.at_once,
                 "pairs measured at the same time; default: all that are\ndisjoint, or fewer if "
                 "they slow each other")
      ->type_name("N")
      ->check(number_between(1, 1e9, "1 pair or more"));
  app.add_option("--sample", command->scan.sample,
                 "measure only so many rounds; every host is still covered")
      ->type_name("ROUNDS")
      ->check(number_between(1, 1e9, "1 round or more"));
  app.add_option_function<std::string>(
         "--size",
         [&scan = command->scan](const std::string& text) { scan.size = parse_scan_size(text); },
         "of the messages that measure bandwidth (1M)")
      ->type_name("BYTES");
  add_threshold_option(app, options.threshold)
      ->check(number_between(1, 1e6, "a percentage of 1 or more"));
  add_guard_options(app, options.measure);
  add_output_options(app, *command);
  app.footer(R"(Examples:
  hopmark scan --hosts 'node[001-128]'
  salloc -N 2000 hopmark scan --sample 20
  hopmark scan --mpi simgrid -n 16

Exit status: 1 if there is a suspect.)");
  return {&app, [command] { return scan(*command); }};
}

}  // namespace hopmark
