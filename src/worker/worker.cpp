#include "worker/worker.hpp"

#include <iostream>
#include <utility>

#include "core/error.hpp"
#include "core/wire.hpp"
#include "osu/drop_in.hpp"
#include "report/output.hpp"
#include "worker/launch.hpp"
#include "worker/standalone.hpp"
#include "worker/watchdog.hpp"

namespace hopmark {
namespace {

void serve(const Assignment& assignment, const Api& api, const LibraryStarter& start_library) {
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
      watchdog::report_phase_after(assignment.timeout_for(plan->at(working->case_id)) / 2,
                                   std::string(stall_mark), std::nullopt);
    } else if (std::holds_alternative<record::End>(record)) {
      watchdog::stand_down();
    }
    std::cout << std::exchange(unsent, {}) << std::flush;
  };
  run_launch(assignment, api, start_library, {send, [&](const Plan& made) { plan = &made; }});
}

}  // namespace

int worker_main(const Words& command, const Api& api, const LibraryStarter& start_library) {
  try {
    if (const osu::Program* program = osu::find_program(command[0])) {
      return osu::run_drop_in(*program, command, start_library);
    }
    if (command.size() != 2 || !command[1].starts_with(assignment_option)) {
      return run_standalone(command, api, start_library);
    }
    serve(decode_assignment(command[1]), api, start_library);
    return exit_ok;
  } catch (const std::exception& error) {
    print_note(error.what());
    return exit_cannot_measure;
  }
}

}  // namespace hopmark
