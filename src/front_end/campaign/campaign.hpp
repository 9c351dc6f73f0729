#pragma once

#include <deque>
#include <map>
#include <optional>
#include <random>
#include <set>

#include "campaign/journal.hpp"
#include "campaign/options.hpp"
#include "campaign/preparation.hpp"
#include "campaign/progress.hpp"
#include "campaign/schedule.hpp"
#include "campaign/task_maker.hpp"
#include "campaign/turn_taking.hpp"
#include "launch/supervisor.hpp"

namespace hopmark {

// Launches the workers in rounds, and takes it all down in the journal. Its functions throw
// UserError for a set-up that cannot measure.
class Campaign {
 public:
  Campaign(const RunOptions& options, const Preparation& prepared, Journal& journal,
           Progress& progress);

  struct Ending {
    std::string reason;
    bool is_complete;
  };
  // Goes on until the schedule says stop, its budget is spent, or the user interrupts. Another
  // schedule may follow.
  Ending follow(Schedule& schedule);
  // Returns the number of the new variant.
  std::size_t add_variant(Setup setup);

  [[nodiscard]] const Results& results() const { return journal_.results(); }

 private:
  using Setups = std::vector<const Setup*>;

  // One launch, and what it has come to.
  struct Assignment {
    const Setup* setup;
    std::vector<CaseId> cases;  // all, while there is no plan
    std::size_t id = 0;         // among the results' launches, once it has reported
    std::set<CaseId> seen{};
    LaunchOutcome outcome{};
  };

  [[nodiscard]] double elapsed_s() const;
  [[nodiscard]] bool must_stop() const;
  [[nodiscard]] bool is_wanted(const Setup& setup, CaseId id) const;
  [[nodiscard]] std::vector<CaseId> due_cases(const Setup& setup) const;
  [[nodiscard]] bool has_work(const Setup& setup) const {
    return !plan_ || !due_cases(setup).empty();
  }
  [[nodiscard]] bool has_started(const Setup& setup) const;

  // These return false if the run is stopped first.
  bool complete_round(const Api& api);
  bool take_turns(const Setup& baseline, const Setups& others);
  bool advance_together(std::vector<Assignment> group, const Setup& baseline);
  bool alternate(const Setups& setups);
  bool advance(const Setup& setup, const std::vector<CaseId>& cases, bool is_sliced);

  [[nodiscard]] std::vector<Assignment> next_group(const Setup& baseline, const Setups& others,
                                                   std::size_t most) const;
  void launch(std::vector<Assignment>& group, bool is_sliced);
  void conclude(Assignment& assignment, const LaunchOutcome& outcome);
  bool keep_paired_visits(const std::vector<Assignment>& group, const Setup& baseline);
  void take(Assignment& assignment, Record record);
  void adopt_ranks(const Setup& setup, const record::Launch& launch);
  void mark_cases_without_worker(const Setup& setup);
  [[nodiscard]] std::string why_it_does_not_start(const Setup& setup,
                                                  const LaunchOutcome& outcome) const;
  void give_up(const Setup& setup, const LaunchOutcome& outcome);
  void forecast_first_round();
  void warn_of_budget(double round_s);

  const RunOptions& options_;
  const Preparation& prepared_;
  Journal& journal_;
  Progress& progress_;
  std::deque<Setup> setups_;
  TurnTaking turn_taking_;
  TaskMaker tasks_;
  std::mt19937_64 random_;
  std::optional<Plan> plan_;
  std::size_t round_ = 0;
  std::size_t setups_in_round_ = 0;
  std::size_t groups_ = 0;
  std::vector<std::set<CaseId>> measured_;         // in this round, by setup
  std::map<std::size_t, int> fruitless_launches_;  // in a row, by setup
  int fruitless_groups_ = 0;                       // likewise
  bool has_warned_of_budget_ = false;

  Schedule* schedule_ = nullptr;
  double started_ = 0;
};

// A campaign with one schedule, up to the journal's end.
void run_campaign(const RunOptions& options, const Preparation& prepared, Schedule& schedule,
                  Journal& journal, Progress& progress);

}  // namespace hopmark
