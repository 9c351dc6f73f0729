#include <fmt/format.h>
#include <cstring>
#include <iostream>
#include "base/environment.hpp"
#include "campaign/measuring.hpp"
#include "commands/commands.hpp"
#include "commands/profile/application.hpp"
#include "commands/profile/gathering.hpp"
#include "commands/profile/view.hpp"
#include "store/own_input.hpp"

namespace hopmark {
namespace {

namespace fs = std::filesystem;

struct ProfileCommand : MeasuringCommand {
  using MeasuringCommand::MeasuringCommand;
  Words application;
};

// For the ranks' files. It lies beside the results, where all hosts are likely to reach it.
class SharedFolder {
 public:
  explicit SharedFolder(const std::string& results) {
    const fs::path beside =
        fs::is_character_file(results) ? fs::current_path() : fs::absolute(results).parent_path();
    path_ = beside / ".hopmark-profile-XXXXXX";
    if (mkdtemp(path_.data()) == nullptr) {
      throw UserError(fmt::format("cannot make a folder in {}: {}. Choose another with -o.",
                                  beside.string(), std::strerror(errno)));
    }
  }
  SharedFolder(const SharedFolder&) = delete;
  SharedFolder& operator=(const SharedFolder&) = delete;
  ~SharedFolder() {
    std::error_code gone;
    fs::remove_all(path_, gone);
  }

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

std::string why_nothing_came(const Gathered& gathered, const Worker& worker, int status) {
  if (!gathered.other_library.empty()) {
    return fmt::format(
        "there is no profile: the program uses another library ({}) than the profiler for '{}'. "
        "Name its library with --mpi.",
        join(split_at_blanks(gathered.other_library), " "), worker.library);
  }
  if (status != 0) {
    return fmt::format(
        "there is no profile: the command ended with status {} before any rank had reported",
        status);
  }
  return "there is no profile, because no rank reported. A program that is linked statically with "
         "MPI cannot be profiled: link it with the "
         "shared library. Also check that it calls MPI_Init, and that all nodes can write to the "
         "folder of -o.";
}

void take_down(Journal& journal, const Gathered& gathered, const Worker& worker,
               const Words& application, int status) {
  journal.add(record::Setup{0, 0, std::nullopt, std::string(mpi_api.name), worker.library,
                            application, tuning_variables(own_environment())});
  record::Launch launch;
  launch.version = gathered.processes.front().version;
  launch.ranks = gathered.ranks();
  journal.add(launch);
  record::Profile header{journal.results().setups.front().launcher, status, gathered.ranks(),
                         static_cast<int>(gathered.processes.size())};
  for (const record::Process& process : gathered.processes) header.run_s += process.run_s;
  journal.add(header);
  for (const auto& [key, calls] : gathered.calls) journal.add(calls);
  for (const auto& [pair, traffic] : gathered.traffic) journal.add(traffic);
  const std::string gap = gathered.gap();
  journal.end(gap.empty() ? "the application has ended" : gap, gap.empty());
}

int profile(const ProfileCommand& command) {
  const RunOptions& options = command.options;
  const Installation installation = Installation::beside_this_program();
  const Worker& worker = worker_for(command.application, options.launch.library, installation);
  refuse_to_overwrite(command.application, options.output);
  ResultsWriter writer(options.output, options.force);
  Progress progress;
  Journal journal(writer, progress);
  journal.add(record::Run{.hopmark = HOPMARK_VERSION,
                          .started = timestamp(),
                          .command = options.command,
                          .labels = options.labels});
  const SharedFolder folder(writer.path());

  const int status = run_profiled(command.application, worker, folder.path());
  // From here on, nothing may change the application's status.
  try {
    const Gathered gathered(folder.path());
    if (gathered.processes.empty()) throw UserError(why_nothing_came(gathered, worker, status));
    take_down(journal, gathered, worker, command.application, status);
    writer.close();
    // Standard output is the application's, unless data is asked for.
    print_profile(
        command.format == Format::table ? Terminal(std::cerr, false) : Terminal::standard_output(),
        command.format, journal.results());
    print_note("the profile is in " + writer.path());
  } catch (const std::exception& error) {
    print_note(error.what());
  }
  return status;
}

}  // namespace

Command add_profile(CLI::App& parent, const Words& command_line) {
  const auto command = std::make_shared<ProfileCommand>(command_line);
  CLI::App& app =
      *parent.add_subcommand("profile", "Run an application, and say where its time in MPI goes");
  app.add_option("COMMAND", command->application,
                 "after --: the launcher, the program and its arguments")
      ->type_name("")
      ->required();
  app.add_option("--mpi", command->options.launch.library,
                 "the program's library; default: that of its launcher, or\nof the mpirun on PATH")
      ->type_name("NAME");
  add_output_options(app, *command);
  app.footer(R"(Example:
  hopmark profile -o app.jsonl -- mpirun -n 64 ./app input.txt
  hopmark run --like app.jsonl --vary mpi openmpi mpich

Exit status: that of the command.)");
  return {&app, [command] { return profile(*command); }};
}

}  // namespace hopmark
