#include "commands/report/conclusions.hpp"

#include <fmt/format.h>

#include <span>
#include "commands/compare/prediction.hpp"
#include "commands/compare/view.hpp"
#include "commands/history/words.hpp"
#include "commands/profile/view.hpp"
#include "commands/scan/view.hpp"
#include "commands/switches/view.hpp"
#include "commands/tune/view.hpp"
#include "output/highlights.hpp"
#include "output/results.hpp"
#include "results/summary.hpp"

namespace hopmark {
namespace {

using Level = Statement::Level;
using Statements = std::vector<Statement>;

std::string side_prefix(const Collection& collection, std::size_t side) {
  return collection.sides.size() > 1 ? collection.sides[side].label + ": " : "";
}

void add_data_checks(const Collection& collection, Statements& all) {
  std::size_t checked = 0;
  std::size_t failed = 0;
  for (const Collection::Source& source : collection.sources) {
    const Tally counts = tally(source.results);
    const SwitchResults* search = source.results.search();
    failed += counts.findings + (search != nullptr && search->failure ? 1 : 0);
    if (!source.results.is_imported) checked += counts.ok;
  }
  if (failed > 0) {
    all.push_back({Level::finding,
                   counted(failed, "case", "cases") + " had wrong data, hung or crashed.",
                   {},
                   "Failures"});
  } else if (checked > 0) {
    all.push_back(
        {Level::fine, fmt::format("The data arrived intact in all {} that hopmark measured.",
                                  counted(checked, "case", "cases"))});
  }
}

void add_comparison(const Collection& collection, const ComparisonSet& set,
                    const Comparison& comparison, Statements& all) {
  if (const auto prediction = predict(set, comparison)) {
    all.push_back({prediction->verdict == Verdict::slower ? Level::finding : Level::fact,
                   join(prediction_in_words(set, comparison), " ")});
  }
  Statement statement{Level::fine, conclusion(set, comparison)};
  if (comparison.count(Verdict::unclear) > 0 || set.results.like() != nullptr)
    statement.level = Level::fact;
  if (comparison.count(Verdict::missing) > 0 || is_blocked(comparison, set.options))
    statement.level = Level::doubt;
  if (comparison.count(Verdict::slower) > 0) statement.level = Level::finding;
  for (const Verdict verdict : {Verdict::slower, Verdict::faster}) {
    for (const auto& [ids, text] : changed_curves(set, comparison, verdict)) {
      statement.places.push_back(
          {to_string(verdict) + " in " + text, collection.id_of(set.results.cases[ids[0]])});
    }
  }
  for (const std::string& warning : method_warnings(set)) statement.text += " " + warning;
  all.push_back(std::move(statement));
}

void add_rules(const CheckOutcome& checked, Statements& all) {
  const bool has_advice = std::ranges::any_of(checked.findings, &Finding::is_advice);
  if (const std::size_t broken = checked.rules.back().broken; broken > 0) {
    all.push_back({Level::finding,
                   "Your limits are broken in " + counted(broken, "case.", "cases."),
                   {},
                   "Broken limits"});
  }
  if (const std::size_t unclear = checked.unclear().size(); unclear > 0) {
    all.push_back({Level::doubt, "A limit is unclear in " + counted(unclear, "case.", "cases.")});
  }
  if (checked.without_interval > 0) {
    all.push_back({Level::doubt, counted(checked.without_interval, "time comes", "times come") +
                                     " from a single launch, without an interval."});
  }
  if (has_advice) {
    all.push_back(
        {Level::advice,
         "Some ways to use the library are slower than others. That is no fault of the machine.",
         {},
         "Advice for programmers"});
  }
}

void add_history(const history::History& found, bool has_only_latest, Statements& all) {
  const std::string section = found.systems.empty() ? "" : "Over time";
  all.push_back(
      {found.open_findings() > 0 ? Level::finding
       : found.is_blocked        ? Level::doubt
                                 : Level::fine,
       headline_of(found) + (has_only_latest ? " All else on this page is of the latest run." : ""),
       {},
       section});
  for (const history::Event& event : found.events) {
    if (event.is_past_bad_run()) continue;
    Words lines{text_of(event) + (state_of(event).empty() ? "" : " [" + state_of(event) + "]")};
    if (found.systems.size() > 1) lines.push_back(event.system->name);
    append(lines, event.differs);
    all.push_back(
        {event.is_open() ? Level::finding : Level::fact, join(lines, "\n"), {}, "Changes"});
  }
  for (const history::RepeatedSuspect& suspect : found.suspects) {
    all.push_back(
        {suspect.is_open() ? Level::finding : Level::fact, text_of(suspect, found.scans())});
  }
  for (const std::string& note : found.archive.assumptions)
    all.push_back({Level::doubt, "Note: " + note + "."});
  if (const std::size_t count = found.archive.notes.size(); count > 0) {
    all.push_back({Level::doubt, counted(count, "file is", "files are") +
                                     " damaged or incomplete. 'hopmark history' names them."});
  }
}

void add_tuning(const Results& results, const std::string& prefix, Statements& all) {
  std::string text = prefix + tune::outcome_of(results);
  for (const std::string& line : tune::settings_in_words(results.tuning.value()))
    text += "\n" + line;
  all.push_back({results.is_complete() ? Level::fine : Level::doubt, text, {}, "Tuning"});
  for (const record::Trial& trial : results.tuning->trials) {
    if (!tune::has_failed(trial)) continue;
    all.push_back(
        {trial.outcome == "wrong" ? Level::finding : Level::fact,
         fmt::format("{}The candidate {} is out: {}.", prefix, tune::name_of(trial), trial.outcome),
         {},
         "Tuning"});
  }
}

void add_source(const Collection::Source& source, const std::string& prefix, Statements& all) {
  constexpr std::size_t most_suspects = 1000;
  for (const std::string& caveat : caveats(source.results))
    all.push_back({Level::doubt, prefix + caveat});
  if (source.switches && !source.results.variants.empty()) {
    // The headline figures have the peak already.
    Switches found = *source.switches;
    found.peak.reset();
    all.push_back({Level::fact, provenance_of(source.results, 0).main_version() + "\n" +
                                    join(conclusions_of(source.results, found), "\n")});
  }
  if (source.results.tuning) add_tuning(source.results, prefix, all);
  if (const ProfileResults* profile = source.results.profile()) {
    std::string text = prefix + overview_of(*profile);
    const std::vector<Words> table = call_table(*profile, 4);
    for (const Words& row :
         std::span(table).subspan(1, std::min<std::size_t>(3, table.size() - 1))) {
      text += fmt::format("\n{} of that: {}{}", row.back(), row[0],
                          row[1].empty() ? "" : " of " + row[1]);
    }
    all.push_back({Level::fact, text, {}, "Application profile"});
  }
  if (!source.network) return;
  const ScanResults& scan = *source.results.scan();
  const Network& network = *source.network;
  for (const Suspect& suspect :
       std::span(network.suspects()).first(std::min(most_suspects, network.suspects().size()))) {
    all.push_back({Level::finding,
                   fmt::format("{}{}: {}.", prefix, name_of(scan, suspect), complaint_of(suspect)),
                   {},
                   "Links between hosts"});
  }
  for (const auto& failure : scan.unattributed)
    all.push_back({Level::finding, prefix + "There was " + complaint_of(failure)});
  all.push_back({network.is_sound() && source.results.is_complete() ? Level::fine : Level::fact,
                 prefix + verdict_of(scan, network) + " " + extent_of(scan, network),
                 {},
                 "Links between hosts"});
}

}  // namespace

Statements conclusions_of(const Collection& collection, const CheckOutcome& checked) {
  Statements all;
  if (collection.history != nullptr)
    add_history(*collection.history, collection.has_only_latest, all);
  add_data_checks(collection, all);
  for (const ComparisonSet& set : collection.comparisons) {
    for (const Comparison& comparison : set.comparisons)
      add_comparison(collection, set, comparison, all);
  }
  add_rules(checked, all);
  for (std::size_t side = 0; side < collection.sides.size(); ++side) {
    Words lines;
    for (const auto& [topic, text] : highlights_of(collection.merged, side))
      lines.push_back(topic + ": " + text);
    if (lines.empty()) continue;
    all.push_back({Level::fact, collection.sides[side].label + "\n" + join(lines, "\n")});
  }
  for (const Collection::Source& source : collection.sources)
    add_source(source, collection.sources.size() > 1 ? source.name + ": " : "", all);
  std::ranges::stable_sort(all, {}, &Statement::level);
  return all;
}

Statements failures_of(const Collection& collection, bool are_findings) {
  const Level level = are_findings ? Level::finding : Level::fact;
  Statements all;
  for (const Collection::Source& source : collection.sources) {
    const std::string file = collection.sources.size() > 1 ? source.name + " " : "";
    for (std::size_t variant = 0; const std::string& label : source.results.variant_labels()) {
      const std::string origin =
          (file + label).empty() ? "" : fmt::format("{}: ", trim(file + label));
      for (const Remark& each :
           failure_remarks(source.results, source.results.variants[variant++], "")) {
        if (each.is_alarming == are_findings)
          all.push_back({level, origin + each.subject() + "\n" + each.text, {}, "", each.kind});
      }
    }
  }
  return all;
}

Statements broken_rules_of(const Collection& collection, const CheckOutcome& checked, bool limits) {
  const std::vector<Case>& cases = collection.merged.cases;
  std::map<std::pair<std::string, std::size_t>, std::map<CaseId, const Finding*>> by_rule_and_side;
  for (const Finding& finding : checked.findings) {
    if (limits ? finding.rule == "limit" : finding.is_advice())
      by_rule_and_side[{finding.rule, finding.variant}][finding.case_id] = &finding;
  }
  Statements all;
  for (const auto& entry : by_rule_and_side) {
    const auto& findings = entry.second;
    for (const SizeRanges& where :
         size_ranges(cases, [&](CaseId id) { return findings.contains(id); })) {
      const Finding& worst = *findings.at(
          std::ranges::max(where.ids, {}, [&](CaseId id) { return findings.at(id)->ratio; }));
      all.push_back({limits ? Level::finding : Level::advice,
                     side_prefix(collection, worst.variant) + worst.detail,
                     {{where.text, worst.case_id}},
                     "",
                     worst.rule});
    }
  }
  return all;
}

}  // namespace hopmark
