#pragma once

#include <optional>
#include <vector>

#include "buffers/pattern.hpp"
#include "catalog/plan.hpp"
#include "jobs/turns.hpp"

namespace hopmark {

// The order in which a launch visits its cases, pass after pass, and how often it returns to each.
class Itinerary {
 public:
  Itinerary(const Plan& plan, const MeasureTask& task, const std::vector<CaseId>& cases,
            Pattern lots);

  std::optional<Stop> next();
  // Of the stop that `next` gave. `spent_s` is infinite for a case that bears no further visit.
  void note(double spent_s, double launch_elapsed_s);

 private:
  struct Entry {
    CaseId id;
    std::int64_t size;
    std::size_t family;  // equal for cases that differ only in the varied axis
    double spent_s = 0;
  };

  void shuffle();

  const Plan& plan_;
  const MeasureTask& task_;
  Pattern lots_;
  int pass_ = 0;
  std::vector<Entry> left_;  // of this pass, the next last
  std::vector<Entry> for_next_pass_;
};

}  // namespace hopmark
