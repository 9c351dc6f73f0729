#include "commands/tune/view.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>

#include "base/units.hpp"
#include "commands/compare/prediction.hpp"
#include "commands/compare/view.hpp"
#include "commands/tune/review.hpp"
#include "commands/tune/rules.hpp"
#include "output/results.hpp"
#include "results/provenance.hpp"
#include "results/summary.hpp"

namespace hopmark::tune {

namespace {

// Of a tuning with settings.
ComparisonSet proof_of(const Results& results) {
  return compare_variants(results, {results.tuning.value().header.threshold});
}

std::string value_text(const std::string& value) {
  if (value.empty()) return "unset";
  return is_own_choice(value) ? "the library's own choice" : value;
}

// A rule that ends just past a round size reads better with that size.
std::string sizes_of(const record::Rule& rule) {
  if (!rule.to) return "";
  const std::int64_t last = *rule.to - 8;
  const std::string end = last > 0 && last % 1024 == 0 ? "up to " + format_bytes(last)
                                                       : "below " + format_bytes(*rule.to);
  return rule.from == 0 ? ", " + end
                        : fmt::format(", from {} and {}", format_bytes(rule.from), end);
}

// What the settings govern beyond the cases, since the library cannot limit them.
std::string reach_of(const Results& results) {
  const TuningResults& tuning = results.tuning.value();
  Words variables;
  Words collectives;
  bool crosses_hosts = false;
  for (const record::Rule& rule : tuning.rules) {
    if (rule.ranks) continue;
    if (rule.benchmark) {
      collectives.push_back(collective_of(*rule.benchmark));
      continue;
    }
    variables.push_back(rule.variable);
    crosses_hosts =
        crosses_hosts || (rule.variable.starts_with("UCX_") && !rule.value.starts_with("intra:"));
  }
  std::string text;
  if (!variables.empty()) {
    text += fmt::format(
        " {} also {} the calls, sizes and rank counts that were not measured{}.",
        listed(variables, SIZE_MAX), variables.size() > 1 ? "govern" : "governs",
        crosses_hosts && !has_case_between_hosts(results) ? ", and messages between nodes" : "");
  }
  if (!collectives.empty()) {
    text +=
        fmt::format(" The {} of {} also {} the sizes and rank counts that were not measured.",
                    collectives.size() > 1 ? "algorithms" : "algorithm",
                    listed(collectives, SIZE_MAX), collectives.size() > 1 ? "govern" : "governs");
  }
  for (const std::string name : {"han_priority", "hcoll_enable", "ucc_enable"}) {
    const auto setting = tuning.header.settings.find("OMPI_MCA_coll_" + name);
    if (setting != tuning.header.settings.end() && setting->second == "0")
      text += " They turn off " + name.substr(0, name.find('_')) + " for all collectives.";
  }
  if (!collectives.empty() && results.launches.front().clock == record::simulated_clock)
    text += " SimGrid's algorithms are checked only for the measured calls.";
  return text;
}

std::string on_losses(const Comparison& comparison, double threshold) {
  std::size_t open = 0;
  double worst = 1;
  for (const Change& change : comparison.changes) {
    if (!change.ratio || cannot_be_slower(change, threshold)) continue;
    ++open;
    worst = std::max(worst, change.interval ? change.interval->high : HUGE_VAL);
  }
  if (open == 0) return ", and none slower";
  return fmt::format(". In {}, a loss{} is not ruled out; a larger --budget may settle that",
                     counted(open, "case", "cases"),
                     worst > 1 + threshold && worst < 10
                         ? fmt::format(" of up to {:.0f}%", 100 * (worst - 1))
                         : "");
}

std::string rule_text(const record::Rule& rule) {
  if (!rule.ranks) return rule.variable + (rule.value.empty() ? " unset" : "=" + rule.value);
  return fmt::format("{} on {} ranks{}: {}", rule.benchmark.value_or(""), *rule.ranks,
                     sizes_of(rule), value_text(rule.value));
}

void print_own_gains(const Terminal& terminal, const TuningResults& tuning) {
  const Words gains = gains_in_words(tuning);
  if (gains.empty()) return;
  terminal.stream() << '\n';
  terminal.heading("What each setting gains on top of the others");
  for (const std::string& line : gains) terminal.paragraph("  " + line, 6);
}

void print_settings(const Terminal& terminal, const TuningResults& tuning) {
  for (const std::string& line : settings_in_words(tuning)) terminal.paragraph("  " + line, 6);
  if (tuning.rules.empty() || !tuning.header.folder) return;
  const std::filesystem::path script = std::filesystem::path(*tuning.header.folder) / "env.sh";
  terminal.stream() << "To apply them: . " << printable(join_command({script})) << '\n';
}

void print_gains(const Terminal& terminal, const ComparisonSet& set) {
  const Results& results = set.results;
  const Comparison& comparison = set.comparisons.front();
  const auto cells_of = [&](std::size_t id) -> TitledCells {
    const Change& change = comparison.changes[id];
    const double old_s = change.old_s.value_or(NAN);
    return {{"algorithm", {winner_in(results.tuning.value(), results.cases[id])}},
            {"baseline µs", figure_cell(1e6 * old_s)},
            {"tuned µs", figure_cell(1e6 * old_s * change.ratio.value_or(NAN))},
            {"ratio", {change.ratio ? ratio_text(*change.ratio) : "-"}},
            {"interval", {change.interval ? interval_text(*change.interval) : ""}},
            {"verdict", {to_string(change.verdict)}}};
  };
  for (const record::Section& section : results.sections)
    print_grids(terminal, results, section, {"", "", nullptr, cells_of});
  terminal.stream() << '\n';
  terminal.paragraph(
      "A ratio is the tuned time over the baseline's. The figures are from fresh launches that "
      "read the written files, and include sizes that the search did not see. With 95% confidence, "
      "all intervals are right at once.");
}

void print_trials(const Terminal& terminal, const TuningResults& tuning) {
  std::map<std::string, std::map<std::string, Words>> values;  // by variable and outcome
  for (const record::Trial& trial : tuning.trials)
    values[trial.variable][trial.outcome].push_back(trial.value.empty() ? "unset" : trial.value);
  terminal.stream() << '\n';
  terminal.heading(fmt::format("{}, in {}",
                               counted(tuning.trials.size(), "candidate", "candidates"),
                               counted(tuning.header.launches, "launch", "launches")));
  for (const auto& [variable, by_outcome] : values) {
    terminal.paragraph("  " + variable);
    for (const auto& [outcome, its] : by_outcome)
      terminal.paragraph(fmt::format("    {}: {}", outcome, join(its, " ")), 6);
  }
  constexpr std::size_t longest_detail = 200;
  for (const record::Trial& trial : tuning.trials) {
    if (!has_failed(trial)) continue;
    const std::string detail = trial.detail.value_or("");
    terminal.warning(fmt::format("{}: {}", trial.outcome, name_of(trial)), 2);
    terminal.paragraph("    " + detail.substr(0, std::min(detail.find('\n'), longest_detail)), 4);
  }
}

void print_tuning_table(const Terminal& terminal, const Results& results) {
  const TuningResults& tuning = results.tuning.value();
  terminal.heading(outcome_of(results));
  print_settings(terminal, tuning);
  const Provenance found = provenance_of(results, 0);
  terminal.paragraph(fmt::format("Measured on {}, with {} ranks on {} ({}).", found.library(),
                                 found.ranks(), found.hosts(), found.cpu()));
  if (!found.environment.empty())
    terminal.paragraph("The baseline sets: " + join(as_assignments(found.environment), " "), 2);
  if (!tuning.rules.empty()) {
    const ComparisonSet set = proof_of(results);
    for (const std::string& text : prediction_in_words(set, set.comparisons.front()))
      terminal.paragraph(text);
    print_own_gains(terminal, tuning);
    print_gains(terminal, set);
  }
  print_trials(terminal, tuning);
  print_problems(terminal, results);
}

void print_tuning_data(std::ostream& out, Format format, const Results& results) {
  const TuningResults& tuning = results.tuning.value();
  const ComparisonSet set =
      tuning.rules.empty() ? ComparisonSet{results, {}, {}, {}} : proof_of(results);
  const auto each_rule = [&](const auto& emit) {
    for (const record::Rule& rule : tuning.rules) {
      emit({{"variable", rule.variable},
            {"value", rule.value},
            {"benchmark", or_null(rule.benchmark)},
            {"ranks", or_null(rule.ranks)},
            {"from", rule.from},
            {"to", or_null(rule.to)},
            {"ratio", figure_or_null(rule.ratio)},
            {"low", figure_or_null(rule.low)},
            {"high", figure_or_null(rule.high)},
            {"best_case", or_null(rule.best_case)}});
    }
  };
  const auto each_trial = [&](const auto& emit) {
    for (const record::Trial& trial : tuning.trials) {
      emit({{"variable", trial.variable},
            {"value", trial.value},
            {"launches", trial.launches},
            {"outcome", trial.outcome},
            {"detail", or_null(trial.detail)}});
    }
  };
  std::vector<DataList> lists{
      comparison_list(set), {"rules", each_rule}, {"candidates", each_trial}};
  if (results.like() != nullptr) lists.push_back(prediction_list(set));
  Json header = run_header(results);
  header.update({{"settings", tuning.header.settings},
                 {"folder", or_null(tuning.header.folder)},
                 {"threshold", tuning.header.threshold},
                 {"launches", tuning.header.launches}});
  print_data(out, format, lists, header);
  print_note(outcome_of(results));
  for (const record::Trial& trial : tuning.trials) {
    if (has_failed(trial)) print_note(fmt::format("{}: {} is out", trial.outcome, name_of(trial)));
  }
  for (const std::string& caveat : caveats(results)) print_note(caveat);
}

}  // namespace

bool has_failed(const record::Trial& trial) {
  return std::ranges::count(Words{"wrong", "hang", "crash", "unsupported"}, trial.outcome) > 0;
}

std::string name_of(const record::Trial& trial) { return trial.variable + "=" + trial.value; }

Words settings_in_words(const TuningResults& tuning) {
  Words lines;
  for (const auto& [name, value] : tuning.header.settings)
    lines.push_back(name + (value.empty() ? " unset" : "=" + value));
  for (const record::Rule& rule : tuning.rules) {
    if (rule.ranks) lines.push_back(rule_text(rule));
  }
  return lines;
}

Words gains_in_words(const TuningResults& tuning) {
  Words lines;
  for (const record::Rule& rule : tuning.rules) {
    if (!(rule.ratio > 0 && rule.low > 0 && rule.high > 0)) continue;
    lines.push_back(fmt::format("Up to {} times faster ({}) with {}, in {}",
                                ratio_text(1 / *rule.ratio),
                                interval_text({1 / *rule.high, 1 / *rule.low}), rule_text(rule),
                                rule.best_case.value_or("one case")));
  }
  return lines;
}

std::string winner_in(const TuningResults& tuning, const Case& which) {
  std::string winner;
  for (const record::Rule& rule : tuning.rules) {
    if (rule.benchmark != which.benchmark) continue;
    if (covers(rule, which)) return value_text(rule.value);
    winner = "unchanged";
  }
  return winner;
}

std::string outcome_of(const Results& results) {
  const TuningResults& tuning = results.tuning.value();
  if (!tuning.rules.empty()) {
    const ComparisonSet set = proof_of(results);
    const Comparison& comparison = set.comparisons.front();
    double least = 1;
    for (const Change& change : comparison.changes) {
      if (change.verdict == Verdict::faster) least = std::min(least, change.ratio.value());
    }
    return fmt::format("These settings make {} of {} faster, by a factor of up to {}{}.{}",
                       comparison.count(Verdict::faster),
                       counted(results.cases.size(), "case", "cases"), ratio_text(1 / least),
                       on_losses(comparison, tuning.header.threshold), reach_of(results));
  }
  if (!results.is_complete()) {
    return "Inconclusive: no setting is proven yet. Run it again, with a larger --budget or fewer "
           "cases.";
  }
  if (tally(results).ok == 0)
    return "Nothing could be tuned, since no case works with the baseline.";
  const bool had_hope = std::ranges::count(tuning.trials, "unproven", &record::Trial::outcome) > 0;
  return fmt::format("The {} best: {}.",
                     tuning_variables(provenance_of(results, 0).environment).empty()
                         ? "defaults are"
                         : "present settings are",
                     had_hope ? "what looked faster in the search did not hold in fresh launches"
                              : "no candidate is faster without being slower elsewhere");
}

ExitStatus print_tuning(const Terminal& terminal, Format format, const Results& results) {
  if (format == Format::table) {
    print_tuning_table(terminal, results);
  } else {
    print_tuning_data(terminal.stream(), format, results);
  }
  const bool has_wrong_data =
      std::ranges::count(results.tuning.value().trials, "wrong", &record::Trial::outcome) > 0;
  return has_wrong_data ? exit_finding : exit_status(results);
}

}  // namespace hopmark::tune
