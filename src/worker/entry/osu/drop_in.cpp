#include "entry/osu/drop_in.hpp"

#include <fmt/format.h>

#include <iostream>

#include "base/error.hpp"
#include "catalog/datatype.hpp"
#include "catalog/memory.hpp"
#include "entry/alone.hpp"
#include "entry/osu/printer.hpp"
#include "output/terminal.hpp"

namespace hopmark::osu {

namespace {

// Where OSU's loop differs from that of hopmark's benchmark.
Axes osu_ways(const Program& program, const Flags& flags, const std::string& datatype) {
  if (program.benchmark != "rma.latency") {
    Axes ways{{axis::datatype, datatype}};
    if (program.is_collective() || program.has_pairs()) ways.emplace_back(axis::timing, "osu");
    return ways;
  }
  const std::string sync = flags.settings.contains(axis::sync) ? flags.settings.at(axis::sync) : "";
  if (sync == "fence" || sync == "pscw") return {{axis::direction, "both"}, {axis::turns, "on"}};
  return sync == "flush_local" ? Axes{{axis::pending, 0}} : Axes();
}

// One for each datatype that has a size to measure.
std::vector<Selection> selections_of(const Program& program, const Flags& flags,
                                     std::int64_t largest) {
  if (program.prints_startup()) return {{program.benchmark, {}}};
  std::vector<Selection> selections;
  for (const std::string& datatype : flags.datatypes) {
    const std::int64_t element = bytes_of(element_type_of({"", {{axis::datatype, datatype}}}));
    Words sizes;
    for (std::int64_t size = flags.smallest; size <= largest;
         size = std::max<std::int64_t>(1, 2 * size)) {
      const bool is_empty = size < element && (size > 0 || program.is_collective());
      if (!is_empty) sizes.push_back(std::to_string(size - size % element));
    }
    if (sizes.empty()) continue;
    selections.push_back(
        {program.benchmark, flags.settings, "", osu_ways(program, flags, datatype)});
    selections.back().settings[axis::size] = join(sizes, ",");
    choose_window_for_memory(selections.back());
  }
  if (selections.empty())
    throw UserError("no size holds an element of the datatype within the limit. Raise -m or -M.");
  return selections;
}

}  // namespace

int run_drop_in(const Program& program, const Words& command, const LibraryStarter& start_library) {
  const Flags flags = parse_flags(program, command);
  if (flags.wants_help || flags.wants_version) {
    std::cout << (flags.wants_help ? usage_of(program) : title_of(program));
    return exit_ok;
  }
  Job job{.task = MeasureTask{.selections = selections_of(program, flags, flags.largest),
                              .tail = !flags.percentiles.empty(),
                              .counts = flags.counts},
          .oversubscribe = flags.oversubscribe};
  const auto start_on_right_ranks = [&](bool with_threads) {
    std::unique_ptr<Library> library = start_library(with_threads);
    const int ranks = library->world().size();
    if (ranks > 2 && !program.is_collective() && !program.has_pairs() &&
        !program.prints_startup()) {
      throw UserError(fmt::format("{} needs exactly 2 ranks. Start it with -n 2.", program.name));
    }
    const std::int64_t fitting = flags.memory_limit / (program.has_blocks() ? ranks : 1);
    if (program.is_collective() && fitting < flags.largest) {
      std::get<MeasureTask>(job.task).selections = selections_of(program, flags, fitting);
      if (library->world().rank() == 0)
        print_note(fmt::format("sizes above {} bytes are left out; raise -M for them", fitting));
    }
    return library;
  };
  Printer printer(program, flags);
  return run_alone(
      command, job, mpi_api, start_on_right_ranks,
      {.on_visit = [&](const record::Visit& visit) { printer.keep(visit); },
       .on_progress = [&](const Results& results,
                          std::size_t id) { printer.print_up_to(results, id); },
       .on_end =
           [&](const Results& results) { printer.print_up_to(results, results.cases.size()); }});
}

}  // namespace hopmark::osu
