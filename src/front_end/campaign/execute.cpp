#include "campaign/execute.hpp"

#include "campaign/campaign.hpp"
#include "launch/interrupt.hpp"
#include "results/summary.hpp"
#include "store/own_input.hpp"

namespace hopmark {
namespace {

// Also what may name a file that a launcher or a library reads.
Words inputs_of(const RunOptions& options) {
  Words inputs{options.launch.host_file, options.launch.platform};
  inputs.push_back(options.profile);
  for (const std::string& setting : options.measure.request.settings)
    append(inputs, split(setting.substr(setting.find('=') + 1), ','));
  for (const VariantSpec& variant : options.variants) {
    const LaunchOptions launch = variant.applied_to(options.launch);
    for (const auto& [name, value] : launch.environment) inputs.push_back(value);
    for (const std::string& word : split_command(launch.launcher.value_or("")))
      inputs.push_back(word.substr(word.rfind('=') + 1));
  }
  for (const auto& [name, value] : tuning_variables(own_environment())) inputs.push_back(value);
  return inputs;
}

}  // namespace

void begin_run(const RunOptions& options, Journal& journal) {
  journal.add(record::Run{
      .hopmark = HOPMARK_VERSION,
      .started = timestamp(),
      .command = options.command,
      .seed = options.measure.seed,
      .oversubscribe = options.measure.oversubscribe,
      .vary = options.varied(),
      .may_stop_early = !options.launches,
      .method = record::method_version,
      .labels = options.labels,
      .values = options.axis.name.empty() ? std::nullopt : std::optional(options.axis.values),
      .names = options.axis.labels});
  for (const Record& record : options.preface) journal.add(record);
}

Execution record_run(const RunOptions& options,
                     const std::function<void(Journal&, Progress&)>& work) {
  refuse_to_overwrite(inputs_of(options), options.output);
  catch_interrupts();
  ResultsWriter writer(options.output, options.force);
  Progress progress;
  Journal journal(writer, progress);
  begin_run(options, journal);

  std::exception_ptr error;
  try {
    work(journal, progress);
    writer.close();
  } catch (const std::exception&) {
    const ScanResults* scan = journal.results().scan();
    const bool has_times =
        tally(journal.results()).ok > 0 || (scan != nullptr && !scan->times.empty());
    if (!has_times || journal.holds()) throw;
    error = std::current_exception();
  }
  return {journal.take_results(), writer.path(), error};
}

Execution execute(const RunOptions& options, Schedule& schedule, const Installation& installation) {
  const Preparation prepared = prepare_run(options, installation);
  return record_run(options, [&](Journal& journal, Progress& progress) {
    run_campaign(options, prepared, schedule, journal, progress);
  });
}

}  // namespace hopmark
