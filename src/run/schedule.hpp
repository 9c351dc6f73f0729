#pragma once

#include <string>
#include <vector>

#include "analysis/results.hpp"
#include "run/options.hpp"

namespace hopmark {

// Decides after each round of launches whether another is worth its time.
class Schedule {
 public:
  explicit Schedule(const RunOptions& options);

  // Why the run ends here; empty if it goes on. `rounds` are done, the last in `round_s`.
  [[nodiscard]] std::string reason_to_stop(const Results& results, std::size_t rounds,
                                           double elapsed_s, double round_s) const;
  [[nodiscard]] double share_done(std::size_t rounds, double elapsed_s) const;

  // What the run aims to spend. Only the user's budget cuts a launch short.
  [[nodiscard]] double budget_s() const { return budget_s_; }

 private:
  const RunOptions& options_;
  double budget_s_;
};

}  // namespace hopmark
