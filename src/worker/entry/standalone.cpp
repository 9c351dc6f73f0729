#include "entry/standalone.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "entry/alone.hpp"
#include "options/options.hpp"
#include "output/results.hpp"

namespace hopmark {
namespace {

bool needs_threads(const Selection& selection) {
  return find_benchmark(selection.benchmark)->needs_threads;
}

std::vector<Selection> selections_of(const Request& request, const Api& api) {
  std::vector<Selection> selections = select(request);
  std::erase_if(selections, [&](const Selection& selection) {
    return find_benchmark(selection.benchmark)->api != api;
  });
  if (selections.empty()) {
    throw UserError(
        fmt::format("this worker runs only {} benchmarks. 'hopmark run' picks the right "
                    "worker for each.",
                    api.title));
  }
  if (selections.size() > 1 && std::ranges::any_of(selections, needs_threads)) {
    throw UserError(
        "p2p.threads needs a launch of its own, since threads slow the other benchmarks down. Name "
        "it alone, or use 'hopmark run'.");
  }
  return selections;
}

}  // namespace

int run_standalone(const Words& command, const Api& api, const LibraryStarter& start_library) {
  CLI::App app(
      "Measures one launch and prints its results. 'hopmark run' makes several launches, "
      "gives intervals and stores the results.");
  app.footer("Example:\n  mpirun -n 2 " + command[0] + " p2p.pingpong --sizes 1:4M");
  MeasureOptions options;
  // Ranks that drew seeds of their own would disagree on the order of the cases.
  options.seed = 1;
  Format format = Format::table;
  add_measure_options(app, options);
  add_format_option(app, format);
  if (const auto status = parse_command(app, command)) return *status;

  MeasureTask task{.selections = selections_of(options.request, api),
                   .time_limit_s = options.budget_s,
                   .tail = options.tail};
  const Plan outline = outline_of(task.selections);
  if (options.verify_every)
    task.soak_s = options.budget_s.value_or(default_soak_s) / static_cast<double>(outline.size());
  task.threads = needs_threads(task.selections.front());
  const Job job = job_for(options, task);

  return run_alone(command, job, api, start_library, {.on_end = [&](const Results& results) {
                     print_results(Terminal::standard_output(), format, results);
                   }});
}

}  // namespace hopmark
