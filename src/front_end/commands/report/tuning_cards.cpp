#include <fmt/format.h>

#include "base/units.hpp"
#include "commands/compare/view.hpp"
#include "commands/report/cards.hpp"
#include "commands/tune/view.hpp"

namespace hopmark {

std::vector<Card> tuning_cards(const Collection& collection) {
  std::vector<Card> cards;
  for (const Collection::Source& source : collection.sources) {
    if (!source.results.tuning) continue;
    const TuningResults& tuning = *source.results.tuning;
    const std::string suffix = collection.sources.size() > 1 ? ", " + source.name : "";
    if (!tuning.rules.empty()) {
      const ComparisonSet set = compare_variants(source.results, {tuning.header.threshold});
      Card& card = cards.emplace_back(
          Card{"Tuning",
               "The winner by size and ranks" + suffix,
               "From fresh launches that read the written files. A ratio is the tuned time over "
               "the baseline's. " +
                   join(tune::gains_in_words(tuning), ". "),
               {},
               {{"case", "algorithm", "baseline", "tuned", "ratio", "interval", "verdict"}}});
      for (std::size_t id = 0; const Change& change : set.comparisons.front().changes) {
        const Case& which = set.results.cases[id++];
        if (!change.ratio) continue;
        card.table.push_back(
            {short_name(which), tune::winner_in(tuning, which), format_time(change.old_s.value()),
             format_time(*change.old_s * *change.ratio), ratio_text(*change.ratio),
             change.interval ? interval_text(*change.interval) : "", to_string(change.verdict)});
      }
    }
    Card& card = cards.emplace_back(Card{
        "Tuning", "Candidates" + suffix, "", {}, {{"candidate", "outcome", "launches", "detail"}}});
    for (const record::Trial& trial : tuning.trials) {
      const std::string detail = trial.detail.value_or("");
      card.table.push_back({tune::name_of(trial), trial.outcome, std::to_string(trial.launches),
                            detail.substr(0, detail.find('\n'))});
    }
  }
  return cards;
}

}  // namespace hopmark
