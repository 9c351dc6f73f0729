#include <fmt/format.h>
#include <filesystem>

#include "campaign/gate_options.hpp"
#include "campaign/launch_options.hpp"
#include "commands/commands.hpp"
#include "commands/history/view.hpp"

namespace hopmark {

namespace {

struct HistoryCommand {
  Words paths;
  history::HistoryOptions options;
  Format format = Format::table;
};

int run_history(const HistoryCommand& command) {
  constexpr std::size_t most_notes = 20;
  const history::History found(command.paths, command.options);
  const Words& notes = found.archive.notes;
  for (std::size_t index = notes.size() - std::min(most_notes, notes.size()); index < notes.size();
       ++index)
    print_note(notes[index]);
  if (notes.size() > most_notes) {
    print_note(
        fmt::format("{} more notes are about damaged or failed runs; --format json lists all",
                    notes.size() - most_notes));
  }
  for (const std::string& note : found.archive.assumptions) print_note(note);
  if (found.files == 0) {
    throw UserError(listed(command.paths, 3) +
                    " holds no runs. Name files that 'hopmark run', 'hopmark scan', OSU or IMB "
                    "wrote, or folders of them.");
  }
  if (const Words& others = found.archive.other_files; !others.empty()) {
    print_note(fmt::format("left out {} of 'profile', 'tune' or 'switches', such as {}",
                           counted(others.size(), "file", "files"), others.front()));
  }
  const std::string& first = command.paths.front();
  history::print_history(Terminal::standard_output(), command.format, found,
                         std::filesystem::is_directory(first) ? first : "");
  return found.status();
}

}  // namespace

Command add_history(CLI::App& parent) {
  const auto command = std::make_shared<HistoryCommand>();
  CLI::App& app = *parent.add_subcommand(
      "history", "Say when each case changed over many runs, and what else did");
  app.add_option("FILE", command->paths,
                 "results files, OSU or IMB output, or folder trees of them")
      ->type_name("")
      ->required();
  app.add_option("--accept", command->options.accepted,
                 "take all up to this run as known; a file 'accepted' in the\nfolder may list such "
                 "runs too")
      ->type_name("RUN")
      ->allow_extra_args(false);
  app.add_flag(
      "--ratios-only", command->options.ratios_only,
      "of runs with --vary: only a change in the ratio between\nthe variants, or a failure, "
      "gives exit status 1");
  add_threshold_option(app, command->options.threshold);
  add_unclear_option(app, command->options.unclear);
  add_pool_option(app, command->options.pooling);
  add_format_option(app, command->format, {Format::junit, Format::markdown});
  app.footer(R"(Examples:
  hopmark history nightly/
  hopmark history nightly/ --accept 2026-03-07.jsonl --format junit > history.xml
Exit status: 1 if a slowdown or a failure lasts to the latest run; 3 if that run is damaged,
or cannot be judged.)");
  return {&app, [command] { return run_history(*command); }};
}

}  // namespace hopmark
