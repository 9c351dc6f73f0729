#include <fmt/format.h>

#include <future>

#include "campaign/launch_options.hpp"
#include "commands/commands.hpp"
#include "commands/compare/view.hpp"
#include "results/summary.hpp"
#include "store/merge.hpp"
#include "store/reader.hpp"

namespace hopmark {
namespace {

struct CompareCommand {
  Words paths;
  CompareOptions options;
  Format format = Format::table;
};

int report_comparison(const ComparisonSet& set, Format format) {
  for (const std::string& note : set.results.notes) print_note(note);
  print_comparison(Terminal::standard_output(), format, set);
  const ExitStatus status = exit_status(set.comparisons);
  if (status == exit_cannot_measure)
    print_note("no case has a time on both sides, so nothing could be compared");
  return set.results.is_complete() ? status : exit_finding;
}

int compare_variants(const CompareCommand& command) {
  const Results results = read_cases(command.paths[0]);
  if (results.variants.size() < 2) {
    throw UserError(
        command.paths[0] +
        " holds no variants to compare. Name two files, as in 'hopmark compare OLD NEW', or "
        "measure with 'hopmark run --vary'.");
  }
  const int status = report_comparison(compare_variants(results, command.options), command.format);
  // As for the run itself, a failure of the baseline is a finding too.
  return tally(results).findings > 0 ? exit_finding : status;
}

int compare_files(CompareCommand command) {
  std::future<Results> reading = std::async(std::launch::async, read_cases, command.paths[1]);
  Results before = read_cases(command.paths[0]);
  Results after = reading.get();
  const Words variants = before.variant_labels();
  if (variants != after.variant_labels() || variants.empty()) {
    throw UserError(
        "the two sides hold different variants, or nothing at all, so it is unclear what to "
        "compare. "
        "'hopmark compare FILE' compares the variants within one.");
  }
  Merger merger(std::move(before));
  merger.add_variants(std::move(after));
  const Results both = merger.take();

  std::vector<Sides> sides;
  for (std::size_t index = 0; index < variants.size(); ++index)
    sides.push_back({index, variants.size() + index});
  Words labels;
  for (const std::string& path : command.paths) {
    for (const std::string& variant : variants)
      labels.push_back(variant.empty() ? path : fmt::format("{} ({})", path, variant));
  }
  command.options.is_interleaved = false;
  return report_comparison({both, command.options, compare(both, sides, command.options), labels},
                           command.format);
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
  add_format_option(app, command->format);
  app.footer(R"(Examples:
  hopmark compare variants.jsonl
  hopmark compare monday.jsonl tuesday.jsonl --threshold 10
  hopmark compare osu-before/ osu-after/

Exit status: 1 if any case is slower or missing.)");
  return {&app, [command] {
            return command->paths.size() == 1 ? compare_variants(*command)
                                              : compare_files(*command);
          }};
}

}  // namespace hopmark
