#pragma once

#include <optional>
#include <random>
#include <vector>

#include "campaign/progress.hpp"
#include "commands/tune/rules.hpp"

namespace hopmark::tune {

// When a phase must end, and how far the whole command is.
struct Timetable {
  double started_at;
  double budget_s;

  // On the steady clock, once this share of the budget is spent.
  [[nodiscard]] double at_share(double share) const { return started_at + share * budget_s; }
};

// What makes the launches of a race.
class Launcher {
 public:
  struct Failure {
    std::string outcome;
    std::string detail;
  };
  struct Launched {
    std::map<CaseId, Sample> samples;  // none if it failed, or was stopped
    std::optional<Failure> failure{};
  };

  virtual ~Launcher() = default;
  virtual Launched launch(const Rules& rules, const std::vector<CaseId>& cases, bool is_baseline,
                          double stop_at) = 0;
  virtual void end_round() {}
};

// Launches candidates in rounds, in random order and with the baseline among them, until the
// winners are known or the search's time is over.
class Race {
 public:
  // `cases` are those that work with the baseline.
  Race(Launcher& launcher, std::vector<CaseId> cases, const Goal& goal, const Timetable& timetable,
       Progress& progress, std::uint64_t seed);

  // `adopted` is set for the baseline and for all candidates.
  void run(std::vector<Candidate>& candidates, const Rules& adopted);
  [[nodiscard]] bool has_time() const;
  [[nodiscard]] std::size_t launches() const { return launches_; }

 private:
  bool run_round(std::vector<Candidate>& candidates, const Rules& adopted, std::size_t round);
  // Adds to `samples` unless it fails, or is stopped.
  std::optional<Launcher::Failure> launch(const Rules& rules, const std::vector<CaseId>& cases,
                                          Samples& samples);
  [[nodiscard]] std::vector<CaseId> cases_of(const std::vector<Candidate*>& candidates) const;
  [[nodiscard]] bool must_stop() const;

  Launcher& launcher_;
  std::vector<CaseId> cases_;
  const Goal& goal_;
  const Timetable& timetable_;
  Progress& progress_;
  Samples reference_;
  std::mt19937_64 random_;
  double stop_at_ = 0;
  std::size_t launches_ = 0;
};

}  // namespace hopmark::tune
