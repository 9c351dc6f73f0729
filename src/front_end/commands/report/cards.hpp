#pragma once

#include "commands/check/check.hpp"
#include "commands/report/collection.hpp"
#include "protocol/json.hpp"

namespace hopmark {

// A table, which the page holds as HTML, and the plots that its scripts draw above it.
struct Card {
  std::string section;
  std::string title;
  std::string subtitle;
  Json plot;
  std::vector<Words> table;  // the header first
  std::vector<CaseId> cases{};
};

// For assets/curves.js: the cases of each section, as series along one axis.
std::vector<Card> curve_cards(const Collection& collection, const CheckOutcome& checked);
// For assets/heat.js: rma.many by size and count.
std::vector<Card> heat_cards(const Collection& collection);
// For assets/matrix.js: the links of each scan. Throws UserError.
std::vector<Card> scan_cards(const Collection& collection);

// For assets/history.js: each event, and then all cases over time. `systems_json` has their runs.
std::vector<Card> history_cards(const Collection& collection);
Json systems_json(const Collection& collection);
// Tables without plots: the winners and the candidates of each tuning.
std::vector<Card> tuning_cards(const Collection& collection);
// For assets/profile.js: where each application's time goes, and who sends to whom.
std::vector<Card> profile_cards(const Collection& collection);

}  // namespace hopmark
