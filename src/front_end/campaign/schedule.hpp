#pragma once

#include <string>
#include <vector>

#include "campaign/options.hpp"
#include "results/change.hpp"

namespace hopmark {

// How much of a round a case gets.
enum class Attention { none, usual, close };

// Decides after each round of launches what the next one measures. By itself it measures every
// case in every variant, until the launches are done or the budget is spent.
class Schedule {
 public:
  explicit Schedule(const RunOptions& options);
  Schedule(const Schedule&) = delete;
  Schedule& operator=(const Schedule&) = delete;
  virtual ~Schedule() = default;

  // Why the run ends here; empty if it goes on. `rounds` are done, the last in `round_s`.
  std::string review(const Results& results, std::size_t rounds, double elapsed_s, double round_s);

  [[nodiscard]] virtual Attention attention(std::size_t /*variant*/, CaseId /*id*/) const {
    return Attention::usual;
  }
  // The variant with which each of the others takes turns.
  [[nodiscard]] virtual std::size_t baseline() const { return 0; }
  // Whether the run goes on without a variant that cannot start.
  [[nodiscard]] virtual bool may_fail(std::size_t /*variant*/) const { return false; }
  // Whether the cases of one launch are held against each other.
  [[nodiscard]] virtual bool compares_cases() const { return false; }
  // Rough times need no audits, and no visit longer than a fraction of a millisecond.
  [[nodiscard]] virtual bool is_rough() const { return false; }
  // Where visits take turns: the time for them, over the time that launching takes.
  [[nodiscard]] virtual double share_for_visits() const { return 1; }

  // For the line that shows the progress.
  struct Position {
    double share_done;
    std::string text;
  };
  [[nodiscard]] virtual Position position(std::size_t rounds, double elapsed_s) const;

  // What the run aims to spend, and when it cuts a launch short, as only the user's budget does.
  [[nodiscard]] double budget_s() const { return budget_s_; }
  [[nodiscard]] double cutoff_s() const;
  // Empty if the budget allows enough rounds of `round_s` each.
  [[nodiscard]] virtual std::string budget_warning(double round_s) const;

 private:
  // Whether one launch is enough where the times cannot vary.
  [[nodiscard]] virtual bool trusts_one_simulation() const { return false; }
  // Sets the next round's attention, and says why no case needs any more; empty if some do.
  virtual std::string reconsider(const Results& /*results*/, std::size_t /*rounds*/,
                                 double /*elapsed_s*/) {
    return "";
  }

  const RunOptions& options_;
  double budget_s_;
};

}  // namespace hopmark
