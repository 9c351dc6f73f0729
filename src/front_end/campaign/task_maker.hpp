#pragma once

#include <optional>
#include <random>
#include <vector>

#include "campaign/preparation.hpp"
#include "campaign/schedule.hpp"
#include "campaign/visit_lengths.hpp"
#include "protocol/job.hpp"

namespace hopmark {

// Decides how long each launch spends on each case.
class TaskMaker {
 public:
  TaskMaker(const RunOptions& options, const Preparation& prepared);

  // What the launches that are about to start have in common.
  struct Occasion {
    const Schedule& schedule;
    const std::optional<Plan>& plan;
    const std::vector<CaseId>& cases;  // of all of them; unknown without a plan
    std::size_t launches;
    std::size_t in_round;  // how many such occasions a round has
    bool is_sliced;
  };
  MeasureTask task_for(const Setup& setup, const std::vector<CaseId>& cases,
                       const Occasion& occasion);

  void adopt_peers(const std::vector<std::int64_t>& peers) { peers_ = peers; }
  // How long the last launches took apart from their visits.
  void note_overhead(double seconds) { overhead_s_ = seconds; }
  VisitLengths& lengths() { return lengths_; }

 private:
  [[nodiscard]] bool needs_threads(const Setup& setup, const Occasion& occasion) const;
  void fill_with_visits(MeasureTask& task, const Setup& setup, const Occasion& occasion) const;

  const RunOptions& options_;
  const Preparation& prepared_;
  std::vector<std::int64_t> peers_;
  VisitLengths lengths_;
  double overhead_s_ = 0;
  std::mt19937_64 random_;
};

}  // namespace hopmark
