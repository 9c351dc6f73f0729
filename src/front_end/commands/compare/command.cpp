#include <fmt/format.h>

#include <future>

#include "campaign/gate_options.hpp"
#include "campaign/launch_options.hpp"
#include "commands/commands.hpp"
#include "commands/compare/view.hpp"
#include "results/excerpt.hpp"
#include "results/summary.hpp"
#include "store/reader.hpp"

namespace hopmark {
namespace {

struct CompareCommand {
  Words paths;
  CompareOptions options;
  Pooling pooling = Pooling::repeats;
  Format format = Format::table;
};

ComparisonSet read_and_compare(const CompareCommand& command) {
  const Words& paths = command.paths;
  if (paths.size() == 2) {
    std::future<Results> after =
        std::async(std::launch::async, read_cases, paths[1], command.pooling);
    Results before = read_cases(paths[0], command.pooling);
    return compare_files(std::move(before), after.get(), paths, command.options);
  }
  Results results = read_cases(paths[0], command.pooling);
  if (results.variants.size() > 1 || !varied_axis(results).empty())
    return compare_variants(std::move(results), command.options);
  throw UserError(paths[0] +
                  " holds no variants to compare. Name two files, as in 'hopmark compare OLD NEW', "
                  "or measure with 'hopmark run --vary'.");
}

int run_compare(const CompareCommand& command) {
  const ComparisonSet set = read_and_compare(command);
  for (const std::string& note : set.results.notes) print_note(note);
  print_comparison(Terminal::standard_output(), command.format, set);
  const ExitStatus status = exit_status(set.comparisons, set.options);
  if (status == exit_cannot_measure)
    print_note("no case has a time on both sides, so nothing could be compared");
  // As for the run itself, a failure of its baseline is a finding too.
  const bool has_failure = set.options.is_interleaved && tally(set.results).findings > 0;
  return has_failure || !set.results.is_complete() ? exit_finding : status;
}

}  // namespace

Command add_compare(CLI::App& parent) {
  const auto command = std::make_shared<CompareCommand>();
  CLI::App& app =
      *parent.add_subcommand("compare", "Say whether one set of results is slower than another");
  app.add_option("FILE", command->paths,
                 "one file of 'run --vary'; or OLD and NEW, each a results\nfile, OSU or IMB "
                 "output, or a folder of them")
      ->type_name("")
      ->expected(1, 2)
      ->required();
  add_threshold_option(app, command->options.threshold);
  add_tolerance_option(app, command->options.threshold, command->options.is_plain);
  add_unclear_option(app, command->options.unclear);
  add_pool_option(app, command->pooling);
  add_format_option(app, command->format, {Format::junit, Format::markdown});
  app.footer(R"(Examples:
  hopmark compare variants.jsonl
  hopmark compare monday.jsonl tuesday.jsonl --threshold 10
  hopmark compare osu-before/ osu-after/
  hopmark compare before.log after.log --tolerance 20

Exit status: 1 if any case is slower or missing; 3 if one may be slower, or none has a verdict.)");
  return {&app, [command] { return run_compare(*command); }};
}

}  // namespace hopmark
