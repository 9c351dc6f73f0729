#include "commands/commands.hpp"
#include "commands/history/files.hpp"
#include "commands/history/levels.hpp"
#include "commands/report/page.hpp"
#include "results/summary.hpp"
#include "store/counterparts.hpp"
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
  Pooling pooling = Pooling::repeats;
};

// A folder may hold an earlier page, which is no input.
Words inputs_of(const ReportCommand& command) {
  Words inputs = command.paths;
  if (Words notes; !is_page(command.output)) {
    for (const history::NamedFile& file : history::files_under(command.paths, true, notes))
      inputs.push_back(file.path);
  }
  for (const Limit& limit : command.check.limits) inputs.push_back(limit.file);
  return inputs;
}

// One folder of runs, or more files of one system than a plot has colours.
std::unique_ptr<history::History> history_in(const ReportCommand& command) {
  constexpr std::size_t least_named_runs = 8;
  const auto is_folder = [](const std::string& path) {
    return std::filesystem::is_directory(path);
  };
  const bool is_one_folder = command.paths.size() == 1 && is_folder(command.paths.front());
  if (!is_one_folder &&
      (command.paths.size() < least_named_runs || std::ranges::any_of(command.paths, is_folder)))
    return nullptr;
  auto found = std::make_unique<history::History>(
      command.paths,
      history::HistoryOptions{.threshold = command.check.threshold, .pooling = command.pooling});
  const bool is_long =
      is_one_folder ? found->longest_series() >= history::least_runs || found->scans().size() > 1
                    : std::max(found->longest_series(), found->scans().size()) >= least_named_runs;
  return is_long ? std::move(found) : nullptr;
}

// Then the steps that a history finds between its files may be those between their settings.
bool holds_unlike_logs(const ReportCommand& command, const history::History& found) try {
  const std::string& folder = command.paths.front();
  if (command.paths.size() > 1 || found.files > files_in(folder).size() || found.systems.empty() ||
      !found.systems.front().runs.front().started.empty())
    return false;
  return has_tables_apart(read_results(folder, command.pooling), Trait::file);
} catch (const UserError&) {
  return false;
}

// A folder of a few like runs, between which nothing has changed, is one measurement.
bool can_pool(const ReportCommand& command, const history::History& found) try {
  constexpr std::size_t most_repeats = 100;
  const std::string& folder = command.paths.front();
  if (command.paths.size() > 1 || found.files > std::min(most_repeats, files_in(folder).size()) ||
      !found.scans().empty() ||
      std::ranges::any_of(found.events, &history::Event::is_change_of_level))
    return false;
  read_results(folder, command.pooling);
  return true;
} catch (const UserError&) {
  return false;
}

// The files that hold the latest run of some case, and the latest scan.
Words latest_files(const history::History& found) {
  constexpr std::size_t most_files = 8;
  std::map<std::size_t, std::string, std::greater<>> by_order;
  for (const history::System& system : found.systems) {
    for (const history::Series& series : system.series) {
      const history::Run& run = system.runs[series.statuses.back().first];
      if (run.started.empty() || &run == &system.runs.back()) by_order[run.order] = run.path;
    }
  }
  if (!found.scans().empty()) by_order[found.scans().back().order] = found.scans().back().path;
  Words paths;
  for (const auto& [order, path] : by_order) paths.push_back(path);
  append(paths, found.archive.other_files);
  paths.resize(std::min(paths.size(), most_files));
  return paths;
}

int report(const ReportCommand& command) {
  refuse_to_overwrite(inputs_of(command), command.output);
  if (!command.force) require_replaceable(command.output);
  auto over_time = history_in(command);
  if (over_time && holds_unlike_logs(command, *over_time)) over_time.reset();
  const bool has_only_latest = over_time && !can_pool(command, *over_time);
  Collection collection(has_only_latest ? latest_files(*over_time) : command.paths,
                        command.check.threshold, command.pooling);
  collection.history = over_time.get();
  collection.has_only_latest = has_only_latest;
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
  add_pool_option(app, command->pooling);
  app.footer(R"(Examples:
  hopmark report results.jsonl switches.jsonl -o report.html
  hopmark report osu-before/ osu-after/ --title 'Before and after the upgrade' -o upgrade.html

Exit status: 1 if a file holds a failure, or a limit is broken. The page is written all the same.)");
  return {&app, [command] { return report(*command); }};
}

}  // namespace hopmark
