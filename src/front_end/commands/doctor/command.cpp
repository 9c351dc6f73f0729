#include <fmt/format.h>

#include "base/error.hpp"
#include "campaign/launch_options.hpp"
#include "commands/commands.hpp"
#include "commands/doctor/examination.hpp"
#include "output/data_table.hpp"
#include "output/sections.hpp"

namespace hopmark {
namespace {

struct DoctorCommand {
  LaunchOptions launch;
  Format format = Format::table;
};

void print_trial(const Terminal& terminal, const Trial& trial, bool is_default) {
  const Api& api = trial.worker.api;
  terminal.heading(fmt::format(
      "{}{}{}{}", trial.worker.library, api.is_optional ? fmt::format(", {}", api.title) : "",
      is_default ? " (the default)" : "", trial.version.empty() ? "" : ": " + trial.version));
  // Paths are for copying, so they are not wrapped.
  terminal.stream() << "  worker:   " << printable(trial.worker.program.string())
                    << "\n  launcher: " << printable(trial.launcher) << '\n';
  if (trial.time_s) {
    terminal.paragraph(fmt::format("  works: an 8 B {} takes {} µs, with {}", api.transfer,
                                   microseconds(*trial.time_s), trial.binding),
                       4);
  } else {
    terminal.warning("  fails: " + trial.failure, 4);
  }
  if (trial.gpu_time_s) {
    terminal.paragraph(fmt::format("  GPU memory: works, and takes {} µs on {}",
                                   microseconds(*trial.gpu_time_s), trial.gpu_detail),
                       4);
  } else if (!trial.gpu_detail.empty()) {
    terminal.paragraph("  GPU memory: no; " + trial.gpu_detail, 4);
  }
  terminal.stream() << '\n';
}

void print_examination(const Terminal& terminal, const Examination& found) {
  for (const Trial& trial : found.trials)
    print_trial(terminal, trial, trial.worker.library == found.default_library);
  if (found.concerns.empty()) {
    terminal.paragraph(
        "Binding, load, frequency governor, clock and tuning variables are all fine.");
  }
  for (const Concern& concern : found.concerns) {
    terminal.warning(concern.topic + ": " + concern.what, 2);
    terminal.paragraph("  " + concern.remedy, 2);
  }
}

void print_examination_data(std::ostream& out, Format format, const Examination& found) {
  const auto each_trial = [&](const auto& emit) {
    for (const Trial& trial : found.trials) {
      emit({{"library", trial.worker.library},
            {"api", std::string(trial.worker.api.name)},
            {"default", trial.worker.library == found.default_library},
            {"version", trial.version},
            {"worker", trial.worker.program.string()},
            {"launcher", trial.launcher},
            {"binding", trial.binding},
            {"works", trial.time_s.has_value()},
            {"time_s", figure_or_null(trial.time_s)},
            {"detail", trial.time_s ? Json() : Json(trial.failure)},
            {"takes_gpu_memory", trial.gpu_time_s.has_value()},
            {"gpu_detail", trial.gpu_detail}});
    }
  };
  const auto each_concern = [&](const auto& emit) {
    for (const Concern& concern : found.concerns)
      emit({{"topic", concern.topic}, {"detail", concern.what}, {"remedy", concern.remedy}});
  };
  print_data(out, format, {{"workers", each_trial}, {"concerns", each_concern}});
  if (format != Format::csv) return;
  for (const Concern& concern : found.concerns) print_note(concern.what + " " + concern.remedy);
}

int doctor(const DoctorCommand& command) {
  const Examination found = examine(Installation::beside_this_program(), command.launch);
  const Terminal terminal = Terminal::standard_output();
  if (command.format == Format::table) {
    print_examination(terminal, found);
  } else {
    print_examination_data(terminal.stream(), command.format, found);
  }
  const auto works = [](const Trial& trial) { return trial.time_s.has_value(); };
  if (std::none_of(found.trials.begin(), found.trials.end(), works)) return exit_cannot_measure;
  return std::all_of(found.trials.begin(), found.trials.end(), works) ? exit_ok : exit_finding;
}

}  // namespace

Command add_doctor(CLI::App& parent) {
  const auto command = std::make_shared<DoctorCommand>();
  CLI::App& app =
      *parent.add_subcommand("doctor", "Try each library, and say what would spoil a measurement");
  add_launch_options(app, command->launch);
  app.get_option("--mpi")->description("try only this library");
  add_format_option(app, command->format);
  app.footer("Example:\n  hopmark doctor --mpi mpich --launcher 'srun -n 2'");
  return {&app, [command] { return doctor(*command); }};
}

}  // namespace hopmark
