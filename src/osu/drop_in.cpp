#include "osu/drop_in.hpp"

#include <fmt/format.h>

#include <iostream>

#include "core/error.hpp"
#include "osu/printer.hpp"
#include "worker/alone.hpp"

namespace hopmark::osu {

int run_drop_in(const Program& program, const Words& command, const LibraryStarter& start_library) {
  const Flags flags = parse_flags(program, command);
  if (flags.wants_help) {
    std::cout << usage_of(program);
    return exit_ok;
  }
  const auto start_on_right_ranks = [&](bool with_threads) {
    std::unique_ptr<Library> library = start_library(with_threads);
    if (library->world().size() > 2 && !program.is_collective() && !program.prints_rate()) {
      throw UserError(fmt::format("{} needs exactly 2 ranks. Start it with -n 2.", program.name));
    }
    return library;
  };
  Printer printer(program, flags);
  return run_alone(
      command,
      {.selections = {{program.benchmark, flags.settings}},
       .oversubscribe = flags.oversubscribe,
       .tail = !flags.percentiles.empty(),
       .counts = flags.counts},
      Api::mpi, start_on_right_ranks,
      {.on_progress = [&](const Results& results,
                          std::size_t id) { printer.print_up_to(results, id); },
       .on_end =
           [&](const Results& results) { printer.print_up_to(results, results.cases.size()); }});
}

}  // namespace hopmark::osu
