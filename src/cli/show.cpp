#include "analysis/summary.hpp"
#include "cli/commands.hpp"
#include "report/results.hpp"
#include "store/reader.hpp"

namespace hopmark {
namespace {

struct ShowCommand {
  std::string path;
  Format format = Format::table;
};

int show(const ShowCommand& command) {
  const Results results = read_results(command.path);
  for (const std::string& note : results.notes) print_note(note);
  print_results(Terminal::standard_output(), command.format, results);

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
