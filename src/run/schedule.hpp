#pragma once

#include <string>
#include <vector>

#include "analysis/results.hpp"
#include "run/options.hpp"

namespace hopmark {

// Fewer launches can agree by chance, and from six on the interval assumes nothing.
constexpr std::size_t launches_for_verdicts = 10;

// How much of a round a case gets.
enum class Attention { none, usual, close };

// Decides after each round of launches which cases are worth another.
class Schedule {
 public:
  explicit Schedule(const RunOptions& options);

  // Why the run ends here; empty if it goes on. `rounds` are done, the last in `round_s`.
  std::string review(const Results& results, std::size_t rounds, double elapsed_s, double round_s);

  [[nodiscard]] Attention attention(std::size_t case_id) const {
    return case_id < attention_.size() ? attention_[case_id] : Attention::usual;
  }
  [[nodiscard]] double share_done(std::size_t rounds, double elapsed_s) const;

  // What the run aims to spend. Only the user's budget cuts a launch short.
  [[nodiscard]] double budget_s() const { return budget_s_; }
  // Empty if the budget allows enough rounds of `round_s` each.
  [[nodiscard]] std::string budget_warning(double round_s) const;

 private:
  // Both set the next round's attention, and return whether no case needs any more.
  bool review_precision(const Results& results, std::size_t rounds);
  bool review_verdicts(const Results& results, std::size_t rounds);

  const RunOptions& options_;
  double budget_s_;
  std::vector<Attention> attention_;
  std::vector<bool> settled_;  // all variants have their verdict on the case
};

}  // namespace hopmark
