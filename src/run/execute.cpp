#include "run/execute.hpp"

#include "analysis/summary.hpp"
#include "launch/interrupt.hpp"
#include "run/campaign.hpp"
#include "run/variants.hpp"
#include "store/own_input.hpp"

namespace hopmark {
namespace {

// Also what may name a file that a launcher or a library reads.
Words inputs_of(const RunOptions& options) {
  Words inputs{options.launch.host_file, options.launch.platform};
  for (const VariantOptions& variant : variants_of(options)) {
    for (const auto& [name, value] : variant.launch.environment) inputs.push_back(value);
    for (const std::string& word : split_command(variant.launch.launcher.value_or("")))
      inputs.push_back(word.substr(word.rfind('=') + 1));
  }
  for (const auto& [name, value] : tuning_variables(own_environment())) inputs.push_back(value);
  return inputs;
}

}  // namespace

Execution record_run(const RunOptions& options,
                     const std::function<void(Journal&, Progress&)>& work) {
  refuse_to_overwrite(inputs_of(options), options.output);
  catch_interrupts();
  ResultsWriter writer(options.output, options.force);
  Progress progress;
  Journal journal(writer, Redactor(own_environment()), progress);
  journal.add(record::Run{.hopmark = HOPMARK_VERSION,
                          .started = timestamp(),
                          .command = options.command,
                          .seed = options.measure.seed,
                          .oversubscribe = options.measure.oversubscribe,
                          .vary = options.vary ? std::optional(options.vary->key) : std::nullopt,
                          .may_stop_early = !options.launches,
                          .method = record::method_version});
  std::exception_ptr error;
  try {
    work(journal, progress);
    writer.close();
  } catch (const std::exception&) {
    const auto& scan = journal.results().scan;
    if (tally(journal.results()).ok == 0 && (!scan || scan->times.empty())) throw;
    error = std::current_exception();
  }
  return {journal.take_results(), writer.path(), error};
}

Execution execute(const RunOptions& options, const Installation& installation) {
  const Preparation prepared = prepare_run(options, installation);
  return record_run(options, [&](Journal& journal, Progress& progress) {
    run_campaign(options, prepared, journal, progress);
  });
}

}  // namespace hopmark
