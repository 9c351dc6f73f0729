#pragma once

#include <vector>

#include "commands/tune/rules.hpp"

namespace hopmark::tune {

// Measures candidates in rounds beside the baseline, until the winners are known or the search's
// time is over.
class Race {
 public:
  // Candidates for all benchmarks must also leave `common_calls` working.
  Race(Rounds& rounds, const Goal& goal, std::vector<CaseId> common_calls,
       const Timetable& timetable);

  // `adopted` is set for the baseline and for all candidates.
  void run(std::vector<Candidate>& candidates, const Rules& adopted);
  [[nodiscard]] bool has_time() const;

 private:
  [[nodiscard]] Round round_of(const std::vector<Candidate>& candidates, std::size_t baseline,
                               std::size_t number) const;
  void take_stock(std::vector<Candidate>& candidates, std::size_t first_launch) const;

  Rounds& rounds_;
  const Goal& goal_;
  std::vector<CaseId> common_calls_;
  const Timetable& timetable_;
};

}  // namespace hopmark::tune
