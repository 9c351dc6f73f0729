#include <fmt/format.h>
#include <algorithm>
#include <csignal>
#include <fstream>
#include <iostream>
#include "base/environment.hpp"
#include "campaign/measuring.hpp"
#include "commands/commands.hpp"
#include "commands/profile/application.hpp"
#include "commands/profile/causes.hpp"
#include "commands/profile/gathering.hpp"
#include "commands/profile/rank_folder.hpp"
#include "commands/profile/view.hpp"
#include "store/own_input.hpp"

namespace hopmark {
namespace {

namespace fs = std::filesystem;

struct ProfileCommand : MeasuringCommand {
  using MeasuringCommand::MeasuringCommand;
  Words application;
  std::string folder_to_gather;
};

// The parser takes a word such as [a,b] for a list, and the application must get it as it is.
Words as_typed(const Words& application, const Words& command_line) {
  const auto mark = std::ranges::find(command_line, "--");
  const Words after(mark + (mark != command_line.end() ? 1 : 0), command_line.end());
  return !after.empty() && after.front() == application.front() ? after : application;
}

// Arguments may hold a password in any form, so only names are kept.
ProfiledCommand without_arguments(const ProfileCommand& command, const Worker& worker) {
  const Words& typed = command.options.command;
  const Words& application = command.application;
  const bool comes_last = application.size() < typed.size() &&
                          std::equal(application.rbegin(), application.rend(), typed.rbegin());
  Words own = comes_last ? Words(typed.begin(), typed.end() - std::ssize(application))
                         : Words{typed.front(), "profile", "--"};
  const std::string launcher = fs::path(application.front()).filename();
  own.push_back(launcher);
  return {{.hopmark = HOPMARK_VERSION,
           .started = timestamp(),
           .command = own,
           .labels = command.options.labels},
          {0, 0, std::nullopt, std::string(mpi_api.name), worker.library, Words{launcher},
           tuning_variables(own_environment())}};
}

void take_down(Journal& journal, const Gathered& gathered, ProfiledCommand command) {
  for (const std::string& program : gathered.programs) {
    if (std::ranges::count(command.setup.launcher, program) > 0) continue;
    command.run.command.push_back(program);
    command.setup.launcher.push_back(program);
  }
  journal.add(command.run);
  journal.add(command.setup);
  record::Profile header = gathered.header();
  header.command = journal.results().setups.front().launcher;
  header.status = command.status;
  record::Launch launch;
  launch.version = gathered.version;
  launch.ranks = header.ranks;
  journal.add(launch);
  journal.add(header);
  for (const auto& [key, calls] : gathered.calls) journal.add(calls);
  for (const auto& [pair, traffic] : gathered.traffic) journal.add(traffic);
  const std::string gap = why_incomplete(gathered, command);
  journal.add(
      record::End{gap.empty() ? "the application has ended" : gap, gap.empty(), command.elapsed_s});
}

// The file was opened before the application ran, and its name may since have gone to another.
void require_last_record(const std::string& path, const Record& record) {
  if (fs::exists(path) && !fs::is_regular_file(path)) return;
  const std::string written = encode(record) + "\n";
  std::string found(written.size(), '\0');
  std::ifstream file(path, std::ios::binary);
  file.seekg(-std::ssize(found), std::ios::end).read(found.data(), std::ssize(found));
  if (found != written)
    throw UserError(path + " was removed or replaced while the application ran.");
}

// Writes the profile and prints it, and returns whether it is complete. If it cannot be written, it
// is printed all the same before this throws.
bool store_and_print(ResultsWriter& writer, const Gathered& gathered,
                     const ProfiledCommand& profiled, Format format) {
  std::exception_ptr failure;
  const auto attempt = [&](const auto& step) {
    try {
      if (!failure) step();
    } catch (const UserError&) {
      failure = std::current_exception();
    }
  };
  Progress progress;
  Journal journal([&](const Record& record) { attempt([&] { writer.append(record); }); }, progress);
  take_down(journal, gathered, profiled);
  attempt([&] { writer.close(); });
  // A part of a profile would look like one, and would hold the space that the whole needs.
  if (std::error_code ignored; failure && fs::is_regular_file(writer.path(), ignored))
    fs::resize_file(writer.path(), 0, ignored);
  attempt([&] { require_last_record(writer.path(), journal.results().end.value()); });

  // Standard output is the application's, unless data is asked for.
  print_profile(format == Format::table ? Terminal(std::cerr, false) : Terminal::standard_output(),
                format, journal.results());
  if (failure) std::rethrow_exception(failure);
  require_output_written();
  print_note("the profile is in " + writer.path());
  return journal.results().is_complete();
}

int profile(const ProfileCommand& command) {
  const RunOptions& options = command.options;
  const Installation installation = Installation::beside_this_program();
  const Worker& worker = worker_for(command.application, options.launch.library, installation);
  refuse_to_overwrite(command.application, options.output);
  ResultsWriter writer(options.output, options.force);
  ProfiledCommand profiled = without_arguments(command, worker);
  const RankFolder folder(writer.path(), profiled);
  const double started_s = steady_seconds();
  try {
    profiled.status = run_profiled(command.application, worker, folder.path());
  } catch (const UserError&) {
    folder.remove();
    throw;
  }
  profiled.elapsed_s = steady_seconds() - started_s;
  folder.add_end(profiled);
  // A reader that has gone away must not end hopmark before it has cleaned up.
  std::signal(SIGPIPE, SIG_IGN);

  try {
    const Gathered gathered(folder.path());
    if (gathered.reported > 0) {
      store_and_print(writer, gathered, profiled, command.format);
    } else {
      print_note(why_no_profile(gathered, profiled, command.application));
    }
    if (!gathered.has_unread()) {
      folder.remove();
      return *profiled.status;
    }
  } catch (const std::exception& error) {
    print_note(error.what());
    // If standard output has failed, a last try to flush it must not change the status.
    std::cout.rdbuf(std::cerr.rdbuf());
  }
  if (std::error_code absent; fs::exists(folder.path(), absent)) {
    print_note(
        fmt::format("the ranks' files are kept. Make the profile from them with: {} -o FILE",
                    join_command({"hopmark", "profile", "--gather", folder.path().string()})));
  }
  return *profiled.status != 0 ? *profiled.status : exit_cannot_measure;
}

int gather_profile(const ProfileCommand& command) {
  const RunOptions& options = command.options;
  const std::string& folder = command.folder_to_gather;
  const Gathered gathered(folder);
  if (gathered.files.empty()) {
    const Words within = rank_folders_in(folder);
    throw UserError(fmt::format("{} holds no ranks' files. {}", folder,
                                within.empty()
                                    ? "Name the folder that 'hopmark profile' has left."
                                    : "Name a folder within it: " + listed(within, 10) + "."));
  }
  ProfiledCommand profiled = command_in(folder);
  if (gathered.reported == 0) throw UserError(why_no_profile(gathered, profiled, {}));
  if (auto labels = options.labels) {
    labels->merge(profiled.run.labels.value_or(Variables()));
    profiled.run.labels = labels;
  }
  refuse_to_overwrite(gathered.files, options.output);
  // A profile that failed leaves its results file empty.
  std::error_code absent;
  ResultsWriter writer(options.output, options.force || fs::file_size(options.output, absent) == 0);
  const bool is_complete = store_and_print(writer, gathered, profiled, command.format);
  if (!gathered.has_unread()) print_note(fmt::format("you can now remove {}", folder));
  return is_complete ? exit_ok : exit_finding;
}

int profile_or_gather(ProfileCommand& command) {
  if (command.application.empty() == command.folder_to_gather.empty()) {
    throw UserError(
        "give either the launcher and the program after --, or a folder with --gather.");
  }
  // A limit on the size of files must give an error. A handler, unlike SIG_IGN, is not inherited.
  if (std::signal(SIGXFSZ, [](int /*signal*/) {}) == SIG_IGN) std::signal(SIGXFSZ, SIG_IGN);
  if (command.application.empty()) return gather_profile(command);
  command.application = as_typed(command.application, command.options.command);
  return profile(command);
}

}  // namespace

Command add_profile(CLI::App& parent, const Words& command_line) {
  const auto command = std::make_shared<ProfileCommand>(command_line);
  CLI::App& app =
      *parent.add_subcommand("profile", "Run an application, and say where its time in MPI goes");
  app.add_option("COMMAND", command->application,
                 "after --: the launcher, the program and its arguments")
      ->type_name("");
  app.add_option("--mpi", command->options.launch.library,
                 "the program's library; default: that of its launcher, or\nof the mpirun on PATH")
      ->type_name("NAME");
  app.add_option("--gather", command->folder_to_gather,
                 "run nothing: make the profile from the ranks' files that\na failed one has left")
      ->type_name("FOLDER");
  add_output_options(app, *command);
  app.footer(R"(Example:
  hopmark profile -o app.jsonl -- mpirun -n 64 ./app input.txt
  hopmark run --like app.jsonl --vary mpi openmpi mpich

Exit status: that of the command, or 2 in place of 0 if the profile cannot be written.)");
  return {&app, [command] { return profile_or_gather(*command); }};
}

}  // namespace hopmark
