#include "commands/commands.hpp"
#include "commands/compare/prediction.hpp"
#include "commands/profile/view.hpp"
#include "commands/scan/view.hpp"
#include "commands/switches/view.hpp"
#include "output/results.hpp"
#include "results/summary.hpp"
#include "store/reader.hpp"
#include "commands/tune/view.hpp"

namespace hopmark {
namespace {

struct ShowCommand {
  std::string path;
  Format format = Format::table;
};

int show(const ShowCommand& command) {
  const Results results = read_results(command.path);
  for (const std::string& note : results.notes) print_note(note);
  const Terminal terminal = Terminal::standard_output();
  if (results.profile() != nullptr) {
    print_profile(terminal, command.format, results);
    return results.is_complete() ? exit_ok : exit_finding;
  }
  if (results.tuning) return tune::print_tuning(terminal, command.format, results);
  if (results.scan() != nullptr) return print_scan(terminal, command.format, results);
  (results.search() != nullptr ? print_switches : print_results)(terminal, command.format, results);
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
  add_format_option(app, command->format);
  app.footer("Example:\n  hopmark show results.jsonl --format csv > results.csv");
  return {&app, [command] { return show(*command); }};
}

}  // namespace hopmark
