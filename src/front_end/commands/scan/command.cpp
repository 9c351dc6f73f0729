#include "base/units.hpp"
#include "campaign/launch_options.hpp"
#include "campaign/measuring.hpp"
#include "commands/commands.hpp"
#include "commands/scan/scan.hpp"
#include "commands/scan/view.hpp"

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
  if (execution.results.scan() == nullptr) return exit_cannot_measure;
  const ExitStatus status =
      print_scan(Terminal::standard_output(), command.format, execution.results);
  close_execution(execution);
  return status;
}

}  // namespace

Command add_scan(CLI::App& parent, const Words& command_line) {
  const auto command = std::make_shared<ScanCommand>(command_line);
  RunOptions& options = command->options;

  CLI::App& app =
      *parent.add_subcommand("scan", "Measure every pair of hosts, and name the slow host or link");
  add_launch_options(app, options.launch);
  app.get_option("-n")->description("ranks (one on each host)");
  app.remove_option(app.get_option("--ranks-per-host"));
  app.add_option("--at-once", command->scan.at_once,
                 "pairs measured at the same time; default: all that are\ndisjoint, or fewer if "
                 "they slow each other")
      ->type_name("N")
      ->check(number_between(1, 1e9, "1 pair or more"));
  app.add_option("--sample", command->scan.sample, "measure each host with only so many partners")
      ->type_name("N")
      ->check(number_between(1, 1e9, "1 partner or more"));
  app.add_option_function<std::string>(
         "--size",
         [&scan = command->scan](const std::string& text) { scan.size = parse_scan_size(text); },
         "of the messages that measure bandwidth (1M)")
      ->type_name("BYTES");
  add_threshold_option(app, command->scan.threshold)
      ->check(number_between(1, 1e6, "a percentage of 1 or more"));
  add_memory_options(app, options.measure.request, {axis::memory});
  add_guard_options(app, options.measure);
  add_output_options(app, *command, {Format::junit, Format::markdown, Format::prometheus});
  app.footer(R"(Examples:
  hopmark scan --hosts 'node[001-128]'
  salloc -N 2000 hopmark scan --sample 20
  hopmark scan --mpi simgrid -n 16

Exit status: 1 if there is a suspect.)");
  return {&app, [command] { return scan(*command); }};
}

}  // namespace hopmark
