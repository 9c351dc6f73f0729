#pragma once

#include <set>
#include <string>

#include "analysis/results.hpp"
#include "run/options.hpp"

namespace hopmark {

// Decides after each round of launches which cases are worth another.
class Schedule {
 public:
  explicit Schedule(const RunOptions& options);

  // Why the run ends here; empty if it goes on. `rounds` are done, the last in `round_s`.
  std::string review(const Results& results, std::size_t rounds, double elapsed_s, double round_s);

  // Whether all variants have their verdict on the case.
  [[nodiscard]] bool is_settled(std::size_t case_id) const { return settled_.contains(case_id); }
  [[nodiscard]] double share_done(std::size_t rounds, double elapsed_s) const;

  // What the run aims to spend. Only the user's budget cuts a launch short.
  [[nodiscard]] double budget_s() const { return budget_s_; }

 private:
  void settle_clear_cases(const Results& results);

  const RunOptions& options_;
  double budget_s_;
  std::set<std::size_t> settled_;
};

}  // namespace hopmark
