#include "commands/tune/proof.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/clock.hpp"
#include "commands/tune/campaign_rounds.hpp"
#include "results/summary.hpp"
#include "stats/difference.hpp"

namespace hopmark::tune {

namespace {

// After so many rounds, a plain loss or the lack of any gain shows. A new proof then wastes little.
constexpr std::size_t early_look = 3;

bool concerns(const record::Rule& rule, const Case& which) {
  return rule.benchmark.value_or(which.benchmark) == which.benchmark;
}

}  // namespace

// The rules for one collective affect no other, so one variant can lack all of those.
Proof::Proof(Rounds& rounds, const Goal& goal, const Cases& cases, Rules rules)
    : rounds_(rounds),
      goal_(goal),
      all_(cases),
      rules_(std::move(rules)),
      cases_(cases.within),
      baseline_(rounds.add_variant({}, "baseline")),
      tuned_(rounds.add_variant(rules_, tuned_label)) {
  std::ranges::copy_if(cases.beyond, std::back_inserter(cases_), [&](CaseId id) {
    return std::ranges::any_of(rules_, [&](const record::Rule& rule) {
      return rule.to && covers(rule, rounds.results().cases[id]);
    });
  });
  std::map<std::string, std::size_t> by_name;
  for (const record::Rule& rule : rules_) {
    Rules others = rules_;
    std::erase_if(others, [&](const record::Rule& other) {
      return rule.benchmark ? other.benchmark.has_value() : other.variable == rule.variable;
    });
    const std::string name = "without " + (rule.benchmark ? "algorithms" : rule.variable);
    if (!by_name.contains(name))
      by_name[name] = others.empty() ? baseline_ : rounds.add_variant(others, name);
    without_[rule.variable] = by_name[name];
  }
}

Round Proof::round_of(const std::set<CaseId>& open, std::size_t number, double stop_at) const {
  Round round{fmt::format("proof, launch {}", number),
              tuned_,
              {{baseline_, open}, {tuned_, open}},
              stop_at};
  for (const record::Rule& rule : rules_) {
    for (const CaseId id : open) {
      if (!shown_.contains(rule.variable) && concerns(rule, rounds_.results().cases[id]))
        round.cases[without_.at(rule.variable)].insert(id);
    }
    // Each variable has left them working, but perhaps not together with the others.
    if (number > 1 || rule.benchmark) continue;
    for (const std::size_t variant : variants())
      round.cases[variant].insert(all_.common_calls.begin(), all_.common_calls.end());
  }
  return round;
}

// The figures against the baseline are those that the results file will give.
Evidence Proof::evidence(bool is_early) const {
  const Results& results = rounds_.results();
  Standard standard =
      is_early ? Standard{2 * goal_.threshold, 0.1}
               : Standard{goal_.threshold, table_risk / static_cast<double>(cases_.size()), true,
                          launches_for_proofs};
  const auto changes_from = [&](std::size_t variant) {
    standard.states = states_to_match(results, variant, tuned_);
    std::map<CaseId, Change> changes;
    for (const CaseId id : cases_) {
      const Measurements& before = results.variants[variant].cases[id];
      const Measurements& after = results.variants[tuned_].cases[id];
      if (breaks(id, variant)) changes[id].verdict = Verdict::missing;
      if (has_time(before) && has_time(after))
        changes[id] = change_between(results, before, after, standard);
    }
    return changes;
  };
  Evidence found{results.cases, goal_.threshold, changes_from(baseline_), {}};
  for (const CaseId id : all_.common_calls) {
    if (fails_tuned(id)) found.in_all[id].verdict = Verdict::missing;
  }
  std::map<std::size_t, std::map<CaseId, Change>> by_variant{{baseline_, found.in_all}};
  for (const auto& [variable, variant] : without_) {
    if (!by_variant.contains(variant)) by_variant[variant] = changes_from(variant);
    found.own[variable] = by_variant[variant];
  }
  return found;
}

bool Proof::fails_tuned(CaseId id) const {
  return rounds_.results().variants[tuned_].cases[id].failure.has_value();
}

bool Proof::breaks(CaseId id, std::size_t variant) const {
  return fails_tuned(id) && has_time(rounds_.results().variants[variant].cases[id]);
}

bool Proof::has_failure() const {
  return std::ranges::any_of(cases_, [&](CaseId id) { return breaks(id, baseline_); }) ||
         std::ranges::any_of(all_.common_calls, [&](CaseId id) { return fails_tuned(id); });
}

std::optional<Review> Proof::run(double aim_at, double stop_at) {
  std::set<CaseId> open(cases_.begin(), cases_.end());
  for (std::size_t number = 1;; ++number) {
    const bool is_whole = rounds_.measure(round_of(open, number, stop_at));
    const bool has_enough =
        number >= launches_for_proofs + (is_whole ? 0 : 1) || (goal_.is_exact && is_whole);
    if (!is_whole && !has_enough) return std::nullopt;
    const bool is_last = has_enough && (!is_whole || goal_.is_exact || steady_seconds() > aim_at);
    if (!is_last && !has_failure() && number != early_look && !is_look(number, launches_for_proofs))
      continue;

    Review outcome = review(rules_, evidence(!has_enough), is_last);
    if (is_last || outcome.rules != rules_) return outcome;
    if (!has_enough) continue;
    std::erase_if(open, [&](CaseId id) { return !outcome.open.contains(id); });
    if (open.empty()) return outcome;
    shown_ = outcome.with_own_gain;
  }
}

}  // namespace hopmark::tune
