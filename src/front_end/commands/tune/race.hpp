#pragma once

#include <random>
#include <vector>

#include "campaign/journal.hpp"
#include "commands/tune/standings.hpp"
#include "stats/settling.hpp"

namespace hopmark::tune {

// When a phase must end, and how far the whole command is.
struct Timetable {
  double started_at;
  double budget_s;

  // On the steady clock, once this share of the budget is spent.
  [[nodiscard]] double at_share(double share) const { return started_at + share * budget_s; }
};

// `launch` with these variables set, and the empty ones unset.
LaunchOptions with_settings(LaunchOptions launch, const Variables& settings);

// Launches candidates in rounds, in random order and with the baseline among them, until the
// winners are known or the search's time is over.
class Race {
 public:
  Race(const RunOptions& options, const Baseline& baseline, const Goal& goal,
       const Timetable& timetable, Progress& progress);

  // `adopted` is set for the baseline and for all candidates.
  void run(std::vector<Candidate>& candidates, const Variables& adopted);
  [[nodiscard]] bool has_time() const;
  [[nodiscard]] std::size_t launches() const { return launches_; }

 private:
  struct Failure {
    std::string outcome;
    std::string detail;
  };

  bool run_round(std::vector<Candidate>& candidates, const Variables& adopted, std::size_t round);
  // Adds to `samples` unless it fails, or is stopped.
  std::optional<Failure> launch(const Variables& settings, const std::vector<CaseId>& cases,
                                Samples& samples);
  [[nodiscard]] Job job_of(const std::vector<CaseId>& cases) const;
  [[nodiscard]] std::vector<CaseId> cases_of(const std::vector<Candidate*>& candidates) const;
  [[nodiscard]] bool must_stop() const;

  const RunOptions& options_;
  const Baseline& baseline_;
  const Goal& goal_;
  const Timetable& timetable_;
  Progress& progress_;
  Samples reference_;
  std::map<CaseId, Settling> settling_;  // of the baseline
  std::map<CaseId, int> stages_;         // the same for all launches of a round
  std::mt19937_64 random_;
  double stop_at_ = 0;
  std::size_t launches_ = 0;
};

}  // namespace hopmark::tune
