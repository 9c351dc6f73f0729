#include "commands/commands.hpp"
#include "commands/compare/prediction.hpp"
#include "commands/history/history.hpp"
#include "commands/profile/view.hpp"
#include "commands/scan/view.hpp"
#include "commands/switches/view.hpp"
#include "commands/tune/view.hpp"
#include "formats/results.hpp"
#include "results/summary.hpp"
#include "store/counterparts.hpp"
#include "store/reader.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>

namespace hopmark {
namespace {

struct ShowCommand {
  std::string path;
  Format format = Format::table;
  Pooling pooling = Pooling::repeats;
};

// The runs of a folder are pooled, which hides a change between them.
void warn_of_change(const std::string& folder, const Terminal& terminal, Format format) {
  const history::History found({folder}, {.reads_subfolders = false});
  const auto change = std::ranges::find_if(found.events, &history::Event::is_change_of_level);
  if (change == found.events.end()) return;
  const std::string text = fmt::format(
      "The runs in this folder are not alike, so their pooled figures describe none of them. The "
      "times changed at {}. See 'hopmark history {}'.",
      change->system->runs[change->first].name, join_command({folder}));
  if (format == Format::table) terminal.warning(text);
  print_note(text);
}

int show(const ShowCommand& command) {
  const Results results = read_results(command.path, command.pooling);
  for (const std::string& note : results.notes) print_note(note);
  const Terminal terminal = Terminal::standard_output();
  const bool is_for_other_tool =
      is_for_verdicts(command.format) || command.format == Format::prometheus;
  if (results.profile() != nullptr) {
    if (is_for_other_tool)
      throw UserError("a profile has no such format. Choose table, csv or json.");
    print_profile(terminal, command.format, results);
    return results.is_complete() ? exit_ok : exit_finding;
  }
  if (results.tuning && !is_for_other_tool)
    return tune::print_tuning(terminal, command.format, results);
  if (results.scan() != nullptr) return print_scan(terminal, command.format, results);
  if (std::filesystem::is_directory(command.path) && !has_tables_apart(results))
    warn_of_change(command.path, terminal, command.format);
  (results.search() != nullptr && !is_for_other_tool ? print_switches : print_run)(
      terminal, command.format, results);
  if (command.format == Format::table) print_weights(terminal, results);
  return exit_status(results);
}

}  // namespace

Command add_show(CLI::App& parent) {
  const auto command = std::make_shared<ShowCommand>();
  CLI::App& app = *parent.add_subcommand("show", "Print stored results, or OSU or IMB tables");
  app.add_option("FILE", command->path, "a results file, OSU or IMB output, or a folder of them")
      ->type_name("")
      ->required();
  add_format_option(app, command->format, {Format::junit, Format::markdown, Format::prometheus});
  add_pool_option(app, command->pooling);
  app.footer("Example:\n  hopmark show results.jsonl --format csv > results.csv");
  return {&app, [command] { return show(*command); }};
}

}  // namespace hopmark
