#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "catalog/plan.hpp"
#include "results/results.hpp"

namespace hopmark::tune {

using Rules = std::vector<record::Rule>;

// When a phase must end, and how far the whole command is.
struct Timetable {
  double started_at;
  double budget_s;

  // On the steady clock, once this share of the budget is spent.
  [[nodiscard]] double at_share(double share) const { return started_at + share * budget_s; }
};

// One launch of some variants.
struct Round {
  std::string name;
  std::size_t baseline;                           // takes turns with each of the others
  std::map<std::size_t, std::set<CaseId>> cases;  // by variant
  double stop_at;
  bool is_search = false;  // rough times will do, and a variant is out at its first failure
};

// What the search and the proof measure with.
class Rounds {
 public:
  virtual ~Rounds() = default;

  // Returns its number. Variant 0 is the baseline.
  virtual std::size_t add_variant(const Rules& rules, const std::string& label) = 0;
  // Returns false if the round was cut short.
  virtual bool measure(const Round& round) = 0;
  [[nodiscard]] virtual const Results& results() const = 0;
};

}  // namespace hopmark::tune
