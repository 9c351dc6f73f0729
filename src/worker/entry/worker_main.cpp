#include "entry/worker_main.hpp"

#include <iostream>
#include <utility>

#include "base/error.hpp"
#include "entry/osu/drop_in.hpp"
#include "entry/standalone.hpp"
#include "entry/watchdog.hpp"
#include "jobs/launch.hpp"
#include "output/terminal.hpp"
#include "protocol/wire.hpp"

namespace hopmark {
namespace {

void serve(const Job& job, const Api& api, const LibraryStarter& start_library) {
  WireWriter wire;
  std::string unsent;
  const Plan* plan = nullptr;
  const auto send = [&](const Record& record) {
    unsent += wire.frame(record);
    // Each write wakes the launcher and the front end, so samples wait for the announcement that
    // follows them, and the phase is told only once the case stalls.
    if (std::holds_alternative<record::Visit>(record) ||
        std::holds_alternative<record::Stages>(record))
      return;
    if (const auto* working = std::get_if<record::Working>(&record);
        working != nullptr && plan != nullptr) {
      watchdog::report_phase_after(job.timeout_for(plan->at(working->case_id)) / 2,
                                   std::string(stall_mark), std::nullopt);
    } else if (std::holds_alternative<record::End>(record) ||
               std::holds_alternative<record::Waiting>(record)) {
      watchdog::stand_down();
    }
    std::cout << std::exchange(unsent, {}) << std::flush;
  };
  run_launch(job, api, start_library, {send, [&](const Plan& made) { plan = &made; }});
}

}  // namespace

int worker_main(const Words& command, const Api& api, const LibraryStarter& start_library) {
  try {
    if (const osu::Program* program = osu::find_program(command[0])) {
      return osu::run_drop_in(*program, command, start_library);
    }
    if (command.size() != 2 || !command[1].starts_with(job_option)) {
      return run_standalone(command, api, start_library);
    }
    serve(decode_job(command[1]), api, start_library);
    return exit_ok;
  } catch (const std::exception& error) {
    print_note(error.what());
    return exit_cannot_measure;
  }
}

}  // namespace hopmark
