#include "worker/standalone.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <csignal>

#include "analysis/summary.hpp"
#include "cli/options.hpp"
#include "report/results.hpp"
#include "worker/launch.hpp"

namespace hopmark {
namespace {

// A watchdog thread would change the library's locking, so an alarm ends a rank that hangs.
class Watchdog {
 public:
  static void watch(const std::string& what, double seconds, int status) {
    alarm(0);
    last_words = "hopmark: " + what + "\n";
    exit_status = status;
    std::signal(SIGALRM, end_process);
    alarm(static_cast<unsigned>(std::ceil(std::min(seconds, 1e9))));
  }

 private:
  static void end_process(int /*signal*/) {
    [[maybe_unused]] const ssize_t written =
        write(STDERR_FILENO, last_words.data(), last_words.size());
    _exit(exit_status);
  }

  static inline std::string last_words;
  static inline int exit_status = exit_finding;
};

// Rank 0's part: it gathers the records as the front end would, and prints them at the end.
class Reporter {
 public:
  Reporter(const Words& command, const MeasureOptions& options, Format format, Api api)
      : options_(options), format_(format) {
    results_.add(record::Run{.hopmark = HOPMARK_VERSION,
                             .started = timestamp(),
                             .command = command,
                             .seed = options.seed,
                             .oversubscribe = options.oversubscribe});
    record::Setup setup;
    setup.api = to_string(api);
    results_.add(setup);
  }

  void take_plan(const Plan& plan) {
    describe_plan(plan, [this](const Record& record) { results_.add(record); });
  }

  void take(const Record& record) {
    results_.add(record);
    if (const auto* working = std::get_if<record::Working>(&record)) {
      const Case& which = results_.cases[working->case_id];
      const double seconds = options_.timeout_s.value_or(default_timeout_s(which));
      Watchdog::watch(
          fmt::format("hang: {} made no progress for {:g} s", to_string(which), seconds), seconds,
          exit_finding);
    } else if (const auto* refusal = std::get_if<record::Refusal>(&record)) {
      print_note(refusal->reason);
      finish(exit_cannot_measure);
    } else if (results_.end) {
      print_results(Terminal::standard_output(), format_, results_);
      require_output_written();
      finish(exit_status(results_));
    }
  }

  [[nodiscard]] int status() const { return status_; }

 private:
  void finish(int status) {
    constexpr double finalizing_s = 5;
    status_ = status;
    Watchdog::watch("the library hangs while finalizing; the results stand", finalizing_s, status);
  }

  const MeasureOptions& options_;
  Format format_;
  Results results_;
  int status_ = exit_ok;
};

std::vector<Selection> selections_of(const Request& request, Api api) {
  std::vector<Selection> selections = select(request);
  std::erase_if(selections, [&](const Selection& selection) {
    return find_benchmark(selection.benchmark)->api != api;
  });
  if (selections.empty()) {
    throw UserError(
        fmt::format("this worker runs only {} benchmarks. 'hopmark run' picks the right "
                    "worker for each.",
                    api == Api::mpi ? "MPI" : "OpenSHMEM"));
  }
  return selections;
}

}  // namespace

int run_standalone(const Words& command, Api api, const LibraryStarter& start_library) {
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

  Assignment assignment = assignment_for(options, selections_of(options.request, api));
  const Plan outline = outline_of(assignment.selections);
  if (options.verify_every) {
    assignment.soak_s =
        options.budget_s.value_or(default_soak_s) / static_cast<double>(outline.size());
  }
  assignment.time_limit_s = options.budget_s;

  Reporter reporter(command, options, format, api);
  run_launch(assignment, api, start_library,
             {[&](const Record& record) { reporter.take(record); },
              [&](const Plan& plan) { reporter.take_plan(plan); }});
  return reporter.status();
}

}  // namespace hopmark
