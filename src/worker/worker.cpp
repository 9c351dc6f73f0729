#include "worker/worker.hpp"

#include <iostream>
#include <utility>

#include "core/error.hpp"
#include "core/wire.hpp"
#include "report/output.hpp"
#include "worker/launch.hpp"
#include "worker/standalone.hpp"

namespace hopmark {
namespace {

void serve(const Assignment& assignment, Api api, const LibraryStarter& start_library) {
  WireWriter wire;
  std::string unsent;
  run_launch(assignment, api, start_library, {[&](const Record& record) {
               unsent += wire.frame(record);
               // Each write wakes the launcher and the front end, so samples wait for the
               // announcement that follows them.
               if (std::holds_alternative<record::Visit>(record)) return;
               std::cout << std::exchange(unsent, {}) << std::flush;
             }});
}

}  // namespace

int worker_main(const Words& command, Api api, const LibraryStarter& start_library) {
  try {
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
