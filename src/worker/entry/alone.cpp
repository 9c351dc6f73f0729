#include "entry/alone.hpp"

#include <fmt/format.h>

#include "entry/watchdog.hpp"
#include "jobs/launch.hpp"
#include "output/terminal.hpp"
#include "results/summary.hpp"

namespace hopmark {

int run_alone(const Words& command, const Job& job, const Api& api,
              const LibraryStarter& start_library, const Presenter& presenter) {
  Results results;
  results.add(record::Run{.hopmark = HOPMARK_VERSION,
                          .started = timestamp(),
                          .command = command,
                          .seed = job.seed,
                          .oversubscribe = job.oversubscribe,
                          .method = record::method_version});
  record::Setup setup;
  setup.api = std::string(api.name);
  results.add(setup);

  int status = exit_ok;
  const auto finish = [&](int found) {
    constexpr double finalizing_s = 5;
    status = found;
    watchdog::end_after(finalizing_s,
                        "hopmark: the library hangs while finalizing; the results are still valid",
                        status);
  };
  const auto take = [&](const Record& record) {
    results.add(record);
    if (const auto* visit = std::get_if<record::Visit>(&record)) {
      presenter.on_visit(*visit);
    } else if (const auto* working = std::get_if<record::Working>(&record)) {
      presenter.on_progress(results, working->case_id);
      const Case& which = results.cases[working->case_id];
      const double seconds = job.timeout_for(which);
      watchdog::report_phase_after(
          seconds,
          fmt::format("hopmark: hang: {} made no progress for {:.3g} s", to_string(which), seconds),
          exit_finding);
    } else if (const auto* refusal = std::get_if<record::Refusal>(&record)) {
      print_note(refusal->reason);
      finish(exit_cannot_measure);
    } else if (results.end) {
      watchdog::stand_down();
      presenter.on_end(results);
      require_output_written();
      finish(exit_status(results));
    }
  };
  const auto take_plan = [&](const Plan& plan) {
    describe_plan(plan, [&](const Record& record) { results.add(record); });
  };
  run_launch(job, api, start_library, {take, take_plan});
  return status;
}

}  // namespace hopmark
