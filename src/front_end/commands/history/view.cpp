#include "commands/history/view.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>
#include <span>

#include "commands/history/acceptance.hpp"
#include "commands/history/levels.hpp"
#include "commands/history/words.hpp"
#include "formats/results.hpp"
#include "output/data_table.hpp"
#include "output/layout.hpp"

namespace hopmark::history {

namespace {

void print_line(const Terminal& terminal, const std::string& sparkline, const std::string& text,
                const std::string& state, const Words& differs) {
  constexpr std::size_t most_differences = 8;
  const std::size_t indent = 4 + text_width(sparkline);
  std::string lines = wrapped(
      std::string(indent, ' ') + printable(text + (state.empty() ? "" : " [" + state + "]")),
      indent);
  lines.replace(2, indent - 4, sparkline).pop_back();
  terminal.stream() << (state == "lasts" ? terminal.alarming(lines) : lines) << '\n';
  for (const std::string& difference :
       std::span(differs).first(std::min(most_differences, differs.size())))
    terminal.paragraph(std::string(indent + 2, ' ') + difference, indent + 4);
  if (differs.size() > most_differences) {
    terminal.paragraph(
        fmt::format("{:{}}… and {} more", "", indent + 2, differs.size() - most_differences));
  }
}

void print_system(const Terminal& terminal, const History& history, const System& system) {
  constexpr std::ptrdiff_t most_bad_runs = 3;
  const auto is_old_bad_run = [&](const Event& event) {
    return event.system == &system && event.is_past_bad_run();
  };
  const std::ptrdiff_t hidden =
      std::ranges::count_if(history.events, is_old_bad_run) - most_bad_runs;
  terminal.stream() << '\n';
  terminal.heading(heading_of(system));
  bool has_event = false;
  for (std::ptrdiff_t bad_runs = 0; const Event& event : history.events) {
    if (event.system != &system || (is_old_bad_run(event) && bad_runs++ < hidden)) continue;
    print_line(terminal, sparkline_of(event), text_of(event), state_of(event), event.differs);
    has_event = true;
  }
  if (hidden > 0) {
    terminal.paragraph(
        fmt::format("  {} earlier bad runs are left out; --format csv lists all.", hidden));
  }
  if (has_event) return;
  const auto judged = std::ranges::count_if(
      system.series, [](const Series& series) { return series.logs.size() >= least_runs; });
  terminal.paragraph(judged == 0 ? "  Too few runs to tell."
                                 : "  No change in " + counted(static_cast<std::size_t>(judged),
                                                               "case.", "cases."));
}

std::string state_of(const RepeatedSuspect& suspect) {
  if (!suspect.lasts) return "over";
  return suspect.is_accepted ? "accepted" : "lasts";
}

void print_history_table(const Terminal& terminal, const History& history,
                         const std::string& folder) {
  terminal.heading(headline_of(history));
  for (const System& system : history.systems) print_system(terminal, history, system);
  if (!history.scans().empty()) {
    terminal.stream() << '\n';
    terminal.heading(counted(history.scans().size(), "scan", "scans"));
    if (history.suspects.empty()) terminal.paragraph("  No host or link was a suspect twice.");
  }
  for (const RepeatedSuspect& suspect : history.suspects) {
    print_line(terminal, sparkline_of(suspect, history.scans().size()),
               text_of(suspect, history.scans()), state_of(suspect), {});
  }
  constexpr std::size_t most_doubts = 10;
  if (history.is_blocked) {
    terminal.stream() << '\n';
    for (const Doubt& doubt :
         std::span(history.doubts).first(std::min(most_doubts, history.doubts.size())))
      terminal.paragraph("unclear: " + doubt.text, 4);
  }
  const Words names = history.runs_to_accept();
  if (names.empty()) return;
  const std::string list = join_command({std::filesystem::path(folder) / accepted_file});
  Words steps;
  for (const std::string& name : names) {
    steps.push_back(folder.empty() ? "--accept " + join_command({name})
                                   : fmt::format("echo {} >> {}", join_command({name}), list));
  }
  terminal.stream() << "\nTo accept all of this as known: "
                    << printable(folder.empty() ? "add " + join(steps, " ") : join(steps, "; "))
                    << '\n';
}

Json change_object(const History& history, const Event& event, const Change& change) {
  constexpr std::array kinds{"failure", "step", "drift", "bad run", "move"};
  const Case& which = event.system->cases[change.id];
  const std::vector<Run>& runs = event.system->runs;
  const auto figure = [&](double value) {
    return change.kind == Kind::failure ? Json() : figure_or_null(value);
  };
  return {{"benchmark", which.benchmark},
          {"axes", axes_to_json(which.axes)},
          {"first", runs[change.first].name},
          {"ratio", figure(change.ratio)},
          {"low", figure(change.interval.low)},
          {"high", figure(change.interval.high)},
          {"differs", event.differs},
          {"kind", kinds.at(static_cast<std::size_t>(change.kind))},
          {"status", to_string(change.status)},
          {"date", runs[change.first].started},
          {"before", runs[change.before].name},
          {"last", runs[change.last].name},
          {"lasts", change.lasts},
          {"accepted", change.is_accepted},
          {"event", &event - history.events.data()},
          {"system", event.system->name},
          {"of", event.system->is_ratio() ? "ratio" : "time"},
          {"shared", change.is_shared},
          {"measured_ratio", figure(change.measured_ratio.value_or(change.ratio))}};
}

void print_history_data(std::ostream& out, Format format, const History& history) {
  const auto changes_of = [&](std::optional<Kind> kind) -> Objects {
    return [&history, kind](const auto& emit) {
      for (const Event& event : history.events) {
        if (event.kind != kind.value_or(event.kind)) continue;
        for (const Change& change : event.changes) emit(change_object(history, event, change));
      }
    };
  };
  if (format == Format::csv) {
    for (const RepeatedSuspect& suspect : history.suspects)
      print_note(text_of(suspect, history.scans()));
    return print_data(out, format,
                      {{"changes",
                        changes_of(std::nullopt),
                        {"benchmark", "axes", "first", "ratio", "low", "high", "differs"}}});
  }
  const auto each_suspect = [&](const auto& emit) {
    for (const RepeatedSuspect& suspect : history.suspects) {
      Words scans;
      for (const std::size_t scan : suspect.scans) scans.push_back(history.scans()[scan].name);
      emit({{"name", suspect.name},
            {"scans", scans},
            {"detail", suspect.complaint},
            {"lasts", suspect.lasts},
            {"accepted", suspect.is_accepted}});
    }
  };
  const auto each_system = [&](const auto& emit) {
    for (const System& system : history.systems) {
      emit({{"name", system.name},
            {"runs", system.runs.size()},
            {"cases", system.cases.size()},
            {"first", system.runs.front().name},
            {"latest", system.runs.back().name}});
    }
  };
  Words unclear;
  for (const Doubt& doubt : history.doubts) unclear.push_back(doubt.text);
  print_data(out, format,
             {{"changes", changes_of(Kind::step)},
              {"drifts", changes_of(Kind::drift)},
              {"bad_runs", changes_of(Kind::bad_run)},
              {"moves", changes_of(Kind::move)},
              {"failures", changes_of(Kind::failure)},
              {"suspects", each_suspect},
              {"systems", each_system}},
             {{"runs", history.files},
              {"notes", history.archive.notes},
              {"assumptions", history.archive.assumptions},
              {"unclear", unclear}});
}

// A test for each case, which fails while a slowdown or a failure of it is open.
void add_verdicts(const History& history, const System& system, Verdicts& verdicts) {
  using Outcome = Verdicts::Test::Outcome;
  const std::string label = history.systems.size() > 1 ? system.name : "";
  const std::size_t first = verdicts.tests.size();
  verdicts.remarks.push_back(heading_of(system));
  for (std::size_t id = 0; id < system.cases.size(); ++id) {
    Verdicts::Test& test = verdicts.tests.emplace_back(test_of(system.cases[id], label));
    if (system.series[id].logs.size() < least_runs) {
      std::tie(test.outcome, test.message) =
          std::pair(Outcome::skipped, "too few runs with a time");
    }
  }
  for (const Event& event : history.events) {
    if (event.system != &system) continue;
    const std::string text = text_of(event);
    (event.is_open() ? verdicts.notable_rows : verdicts.other_rows)
        .push_back({sparkline_of(event), with_label(text, label), join(event.differs, "; "),
                    state_of(event)});
    for (const Change& change : event.changes) {
      if (!change.is_open()) continue;
      verdicts.tests[first + change.id].outcome = Outcome::failed;
      verdicts.tests[first + change.id].message = text + "\n" + join(event.differs, "\n");
    }
  }
}

Verdicts history_verdicts(const History& history) {
  using Outcome = Verdicts::Test::Outcome;
  Verdicts verdicts{"history", "",
                    {},        {headline_of(history)},
                    {},        {"over time", "event", "what else changed", "state"}};
  for (const System& system : history.systems) add_verdicts(history, system, verdicts);
  for (const RepeatedSuspect& suspect : history.suspects) {
    const std::string text = text_of(suspect, history.scans());
    verdicts.tests.push_back(
        {"scan", suspect.name, suspect.is_open() ? Outcome::failed : Outcome::passed, text});
    (suspect.is_open() ? verdicts.notable_rows : verdicts.other_rows)
        .push_back({sparkline_of(suspect, history.scans().size()), text, "", state_of(suspect)});
  }
  append(verdicts.remarks, history.archive.assumptions);
  append(verdicts.remarks, history.archive.notes);
  if (history.status() == exit_unclear) verdicts.add_blocked_gate();
  return verdicts;
}

}  // namespace

void print_history(const Terminal& terminal, Format format, const History& history,
                   const std::string& folder) {
  if (format == Format::table) return print_history_table(terminal, history, folder);
  if (is_for_verdicts(format))
    return print_verdicts(terminal.stream(), format, history_verdicts(history));
  print_history_data(terminal.stream(), format, history);
  if (history.status() == exit_unclear) print_note(headline_of(history));
}

}  // namespace hopmark::history
