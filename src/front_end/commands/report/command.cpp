#include "commands/commands.hpp"
#include "commands/report/page.hpp"
#include "results/summary.hpp"
#include "store/own_input.hpp"
#include "store/reader.hpp"

namespace hopmark {
namespace {

struct ReportCommand {
  Words paths;
  std::string output = "hopmark-report.html";
  std::string title;
  bool force = false;
  CheckOptions check;
};

// A folder may hold an earlier page, which is no input.
Words inputs_of(const ReportCommand& command) {
  Words inputs = command.paths;
  for (const std::string& path : is_page(command.output) ? Words() : command.paths) {
    if (std::filesystem::is_directory(path)) append(inputs, files_in(path));
  }
  for (const Limit& limit : command.check.limits) inputs.push_back(limit.file);
  return inputs;
}

int report(const ReportCommand& command) {
  refuse_to_overwrite(inputs_of(command), command.output);
  if (!command.force) require_replaceable(command.output);
  const Collection collection(command.paths, command.check.threshold);
  const CheckOutcome checked = check(collection.merged, command.check);
  write_page(command.output, page_of(collection, checked, command.title,
                                     std::filesystem::path(command.output).stem()));
  print_note("the page is in " + command.output);

  const auto holds_finding = [](const Collection::Source& source) {
    if (source.network) return !source.network->is_sound() || !source.results.is_complete();
    if (source.results.profile() != nullptr) return !source.results.is_complete();
    return exit_status(source.results) == exit_finding;
  };
  const bool breaks_limit = checked.rules.back().broken > 0;
  return breaks_limit || std::ranges::any_of(collection.sources, holds_finding) ? exit_finding
                                                                                : exit_ok;
}

}  // namespace

Command add_report(CLI::App& parent) {
  const auto command = std::make_shared<ReportCommand>();
  CLI::App& app = *parent.add_subcommand("report", "Write one HTML page that works offline");
  app.add_option("FILE", command->paths, "results files, OSU or IMB output, or folders of them")
      ->type_name("")
      ->required();
  app.add_option("-o,--output", command->output, "the page (hopmark-report.html)")
      ->type_name("PAGE.html");
  app.add_flag("--force", command->force, "overwrite a file that is no earlier page");
  app.add_option("--title", command->title, "the page's heading")->type_name("TEXT");
  add_check_options(app, command->check);
  app.footer(R"(Examples:
  hopmark report results.jsonl switches.jsonl -o report.html
  hopmark report osu-before/ osu-after/ --title 'Before and after the upgrade' -o upgrade.html

Exit status: 1 if a file holds a failure, or a limit is broken. The page is written all the same.)");
  return {&app, [command] { return report(*command); }};
}

}  // namespace hopmark
