#include "commands/check/view.hpp"

#include <fmt/format.h>
#include <array>

#include "formats/results.hpp"
#include "output/layout.hpp"
#include "output/results.hpp"
#include "output/sections.hpp"

namespace hopmark {
namespace {

std::size_t unclear_of(const RuleTally& rule, const CheckOutcome& outcome) {
  return rule.rule == "limit" ? outcome.unclear().size() : 0;
}

std::string tally_of(const RuleTally& rule, const CheckOutcome& outcome) {
  if (const std::size_t unclear = unclear_of(rule, outcome); unclear > 0) {
    return fmt::format("{} broken, {} unclear, {} met", rule.broken, unclear,
                       rule.judged - rule.broken);
  }
  if (rule.judged == 0) return "needs " + rule.needs;
  return rule.broken == 0 ? fmt::format("none of {} broken", rule.judged)
                          : fmt::format("{} of {} broken", rule.broken, rule.judged);
}

void print_rule_tallies(const Terminal& terminal, const CheckOutcome& outcome) {
  for (const RuleTally& rule : outcome.rules) {
    const std::string verdict = tally_of(rule, outcome);
    terminal.stream() << fmt::format("  {:10}{:48}{}\n", rule.rule, rule.demand,
                                     rule.broken > 0 ? terminal.alarming(verdict) : verdict);
  }
}

std::string headline_of(const CheckOutcome& outcome) {
  Words sentences;
  if (!outcome.findings.empty())
    sentences.push_back(counted(outcome.findings.size(), "finding.", "findings."));
  if (const std::size_t unclear = outcome.unclear().size(); unclear > 0)
    sentences.push_back("A limit is unclear in " + counted(unclear, "case.", "cases."));
  if (!sentences.empty()) return join(sentences, " ");
  return outcome.has_judged() ? "No broken rule was found." : "No rule could be applied.";
}

// A test for each finding, and one for each rule that has none.
Verdicts check_verdicts(const Results& results, const CheckOutcome& outcome) {
  using Outcome = Verdicts::Test::Outcome;
  Verdicts verdicts = verdicts_for("check", results);
  verdicts.headlines = {headline_of(outcome)};
  verdicts.header = {"rule", "case", "finding"};
  const Words labels = results.variant_labels();
  for (const Finding& finding : outcome.findings) {
    const std::string& label = labels[finding.variant];
    const std::string name = with_label(short_name(results.cases[finding.case_id]), label);
    verdicts.tests.push_back({finding.rule, name, Outcome::failed, finding.detail});
    verdicts.notable_rows.push_back({finding.rule, name, finding.detail});
  }
  for (const RuleTally& rule : outcome.rules) {
    if (rule.broken + unclear_of(rule, outcome) > 0) continue;
    verdicts.tests.push_back({rule.rule, rule.demand,
                              rule.judged > 0 ? Outcome::passed : Outcome::skipped,
                              "needs " + rule.needs});
    if (rule.judged > 0)
      verdicts.other_rows.push_back({rule.rule, counted(rule.judged, "case", "cases"), "none"});
  }
  for (const std::string& text : outcome.unclear()) {
    verdicts.tests.push_back({"limit", text.substr(0, text.find(": ")), Outcome::skipped, text});
    verdicts.remarks.push_back("Unclear: " + text);
  }
  if (outcome.is_blocked() && outcome.findings.empty()) verdicts.add_blocked_gate();
  return verdicts;
}

void print_check_table(const Terminal& terminal, const Results& results,
                       const CheckOutcome& outcome) {
  terminal.heading(headline_of(outcome));
  print_rule_tallies(terminal, outcome);

  const Words labels = results.variant_labels();
  std::vector<Remark> remarks;
  for (const auto& [worst, count] : outcome.worst_of_groups()) {
    const std::string& label = labels[worst->variant];
    remarks.push_back({with_label(worst->rule, label), &results.cases[worst->case_id], count,
                       worst->detail, true});
  }
  print_remarks(terminal, remarks);

  constexpr std::size_t most_listed = 10;
  const Words unclear = outcome.unclear();
  if (!unclear.empty()) terminal.stream() << '\n';
  for (std::size_t index = 0; index < std::min(most_listed, unclear.size()); ++index)
    terminal.paragraph("unclear: " + unclear[index], 4);
  if (unclear.size() > most_listed) {
    terminal.paragraph(
        fmt::format("… and {} more; --format json lists all.", unclear.size() - most_listed));
  }
  print_caveats(terminal, results);
}

}  // namespace

void print_check(const Terminal& terminal, Format format, const Results& results,
                 const CheckOutcome& outcome) {
  if (format == Format::table) return print_check_table(terminal, results, outcome);
  if (is_for_verdicts(format))
    return print_verdicts(terminal.stream(), format, check_verdicts(results, outcome));

  const auto about_case = [&](Json head, const auto& item, const Json& rest) {
    const Case& which = results.cases[item.case_id];
    head.update({{"benchmark", which.benchmark},
                 {"axes", axes_to_json(which.axes)},
                 {"variant", or_null(results.variants[item.variant].shown_name())}});
    head.update(rest);
    return head;
  };
  const auto each_finding = [&](const auto& emit) {
    for (const Finding& finding : outcome.findings) {
      emit(about_case(
          {{"rule", finding.rule}}, finding,
          {{"ratio", figure_or_null(finding.ratio)},
           {"against",
            finding.against ? axes_to_json(results.cases[*finding.against].axes) : Json()},
           {"detail", finding.detail}}));
    }
  };
  const auto each_rule = [&](const auto& emit) {
    for (const RuleTally& rule : outcome.rules)
      emit({{"rule", rule.rule}, {"judged", rule.judged}, {"broken", rule.broken}});
  };
  const auto each_requirement = [&](const auto& emit) {
    constexpr std::array outcomes{"pass", "fail", "unclear"};
    for (const Requirement& requirement : outcome.requirements) {
      emit(about_case({{"limit", requirement.limit}}, requirement,
                      {{"measured", figure_or_null(requirement.measured)},
                       {"outcome", outcomes.at(static_cast<std::size_t>(requirement.outcome))}}));
    }
  };
  const Words unclear = outcome.unclear();
  print_data(terminal.stream(), format,
             {{"findings",
               each_finding,
               {"rule", "benchmark", "axes", "variant", "ratio", "against", "detail"}},
              {"rules", each_rule},
              {"requirements", each_requirement}},
             {{"unclear", unclear}});
  for (const std::string& caveat : caveats(results)) print_note(caveat);
  if (!unclear.empty())
    print_note("a limit is unclear in " + counted(unclear.size(), "case", "cases"));
}

}  // namespace hopmark
