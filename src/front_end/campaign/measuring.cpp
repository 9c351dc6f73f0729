#include "campaign/measuring.hpp"

#include <fmt/format.h>

#include <random>

namespace hopmark {

namespace {

// A key becomes a column in CSV and a label in Prometheus.
std::map<std::string, std::string> parse_labels(const Words& words) {
  constexpr std::size_t longest = 4096;
  std::map<std::string, std::string> labels;
  for (const std::string& word : words) {
    const std::string key(trim(word.substr(0, word.find('='))));
    if (key.empty() || word.find('=') == std::string::npos)
      throw UserError("--label needs a key and a value, as in --label commit=1a2b3c.");
    if (word.size() > longest) {
      throw UserError(
          fmt::format("a --label is longer than the limit of {} bytes. Shorten it.", longest));
    }
    if (!labels.try_emplace(key, word.substr(word.find('=') + 1)).second)
      throw UserError(fmt::format("--label {} is given twice. Give each key once.", key));
  }
  return labels;
}

}  // namespace

MeasuringCommand::MeasuringCommand(const Words& command_line) {
  options.command = command_line;
  options.measure.seed = std::random_device()();
}

void add_output_options(CLI::App& app, MeasuringCommand& command,
                        const std::vector<Format>& more_formats) {
  app.add_option("-o,--output", command.options.output,
                 "the results file (hopmark-DATE-TIME.jsonl)")
      ->type_name("FILE");
  app.add_flag("--force", command.options.force, "overwrite the results file");
  app.add_option_function<Words>(
         "--label",
         [&command](const Words& words) { command.options.labels = parse_labels(words); },
         "store a commit, a build or a note with the run; repeatable")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  add_format_option(app, command.format, more_formats);
}

void close_execution(const Execution& execution) {
  require_output_written();
  if (const auto& end = execution.results.end; end && end->complete) {
    print_note(fmt::format("stopped after {:.1f} s: {}", end->elapsed_s, end->reason));
  }
  if (execution.error) std::rethrow_exception(execution.error);
  print_note("the results are in " + execution.path);
}

}  // namespace hopmark
