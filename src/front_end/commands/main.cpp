#include <iostream>

#include "base/error.hpp"
#include "commands/commands.hpp"
#include "launch/interrupt.hpp"

namespace hopmark {
namespace {

int dispatch(const Words& command_line) {
  CLI::App app("hopmark measures MPI and OpenSHMEM communication, with checked data and intervals.",
               "hopmark");
  app.set_version_flag("--version", "hopmark " HOPMARK_VERSION, "Print the version and exit");
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(34);
  const std::vector<Command> commands{add_run(app, command_line),
                                      add_list(app),
                                      add_show(app),
                                      add_compare(app),
                                      add_check(app),
                                      add_history(app),
                                      add_switches(app, command_line),
                                      add_tune(app, command_line),
                                      add_scan(app, command_line),
                                      add_profile(app, command_line),
                                      add_report(app),
                                      add_doctor(app),
                                      add_manual(app),
                                      add_completion(app)};
  app.footer(R"(Examples:
  hopmark run                               how does this machine communicate?
  hopmark run p2p.pingpong --sizes 1:4M     one sweep
  hopmark run --vary mpi openmpi mpich      which library is faster?
  hopmark tune --write tuned                which settings should I deploy?
  hopmark scan --hosts 'node[01-64]'        which host or link is slow?
  hopmark history nightly/                  when did it get slower?
  hopmark run --help                        the options of a command

Exit status: 0 nothing wrong, 1 a finding, 2 bad usage or a set-up that cannot measure.)");
  if (const auto status = parse_command(app, command_line)) return *status;

  for (const Command& command : commands) {
    if (command.app->parsed()) return command.action();
  }
  std::cerr << app.help();
  return exit_cannot_measure;
}

}  // namespace
}  // namespace hopmark

int main(int argc, char** argv) {
  int status = hopmark::exit_cannot_measure;
  try {
    std::ios::sync_with_stdio(false);
    const int outcome = hopmark::dispatch({argv, argv + argc});
    hopmark::require_output_written();
    status = outcome;
  } catch (const std::exception& error) {
    std::cout.flush();
    hopmark::print_note(error.what());
  }
  hopmark::pass_on_interrupt();
  return status;
}
