#include "commands/check/check.hpp"

#include "campaign/gate_options.hpp"
#include "campaign/launch_options.hpp"
#include "commands/check/view.hpp"
#include "commands/commands.hpp"
#include "results/summary.hpp"
#include "store/reader.hpp"

namespace hopmark {
namespace {

struct CheckCommand {
  std::string path;
  CheckOptions options;
  Pooling pooling = Pooling::repeats;
  Format format = Format::table;
};

int run_check(const CheckCommand& command) {
  const Results results = read_cases(command.path, command.pooling);
  for (const std::string& note : results.notes) print_note(note);
  const CheckOutcome outcome = check(results, command.options);
  print_check(Terminal::standard_output(), command.format, results, outcome);
  if (outcome.without_interval > 0) {
    print_note(counted(outcome.without_interval, "case has", "cases have") +
               " only one launch, which is too few to judge. Measure with --launches 10, name a "
               "folder of repeated runs, or judge the plain figures with --tolerance PERCENT.");
  }
  const ExitStatus status = exit_status(results);
  if (!outcome.findings.empty() || status == exit_finding) return exit_finding;
  const bool lacks_intervals = !outcome.has_judged() && outcome.without_interval > 0;
  if (outcome.has_unjudged_limit || lacks_intervals) return exit_cannot_measure;
  return status == exit_ok && outcome.is_blocked() ? exit_unclear : status;
}

}  // namespace

void add_check_options(CLI::App& app, CheckOptions& options) {
  app.add_option(
         "--max-growth", options.max_growth,
         "how much an operation of rma.many may slow down as the\ncount grows, as a factor (2)")
      ->type_name("RATIO")
      ->check(number_between(1, 1e9, "a ratio of 1 or more"));
  app.add_option_function<Words>(
         "--limit,--limits",
         [&options](const Words& words) { options.limits = read_limits(words); },
         "a bound such as 'p2p.pingpong size=8 time<2us', or a file with\none on each line; "
         "repeatable")
      ->type_name("LIMIT")
      ->allow_extra_args(false);
  add_threshold_option(app, options.threshold);
}

Command add_check(CLI::App& parent) {
  const auto command = std::make_shared<CheckCommand>();
  CLI::App& app = *parent.add_subcommand(
      "check", "Test stored results for consistency, and against your limits");
  app.add_option("FILE", command->path, "a results file, OSU or IMB output, or a folder of them")
      ->type_name("")
      ->required();
  add_check_options(app, command->options);
  add_tolerance_option(app, command->options.threshold, command->options.is_plain);
  add_unclear_option(app, command->options.unclear);
  add_pool_option(app, command->pooling);
  add_format_option(app, command->format, {Format::junit, Format::markdown});
  app.footer(R"(Examples:
  hopmark check results.jsonl
  hopmark check results.jsonl --limit 'p2p.bandwidth size=1M rate>10GB/s' --limit limits.txt
  hopmark check nccl.log --limit 'all_reduce_perf size=1G bus>100GB/s' --tolerance 5

Exit status: 1 if a rule is broken or a case failed; 3 if a limit may be broken, or has no figure.)");
  return {&app, [command] { return run_check(*command); }};
}

}  // namespace hopmark
