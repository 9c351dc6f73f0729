#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "catalog/catalog.hpp"
#include "engine/kernel.hpp"
#include "engine/timing.hpp"
#include "ranks/rank_context.hpp"
#include "ranks/team.hpp"

namespace hopmark {

// A batch as all ranks of the team see it.
struct Batch {
  double seconds;    // of the slowest rank, or the mean over the ranks where the benchmark averages
  double own_s;      // of this rank
  double elapsed_s;  // since the visit began
  bool is_disturbed;  // other work took a rank's core
  bool had_page_faults;
  bool is_spoilt;  // by either, or by two ranks on one CPU
};

struct Inspection {
  std::string first;  // empty where all ranks have the right data
  std::int64_t wrong_transfers = 0;
};

// Runs a kernel's batches and checks in step across a team.
class Batches {
 public:
  Batches(Kernel& kernel, Team& team, const Case& which, const RankContext& context);

  void prepare(Pattern pattern) { kernel_.prepare(pattern); }
  // For one checked repetition. Returns whether the payload bears more.
  bool prepare_for_one(Pattern pattern) {
    if (kernel_.prepare_for_one(pattern)) return false;
    kernel_.prepare(pattern);
    return true;
  }
  // Repeats the batch if the scheduler, or the first use of some memory, has spoilt its time.
  Batch run(std::int64_t repetitions);
  Batch run_once(std::int64_t repetitions);
  // One repetition, whose time includes reading the clock: the cost of one reading is not known.
  Batch run_single();
  // The same, but never repeated, so that nothing covers up a fault in it.
  Batch run_for_check();
  Inspection verify();
  // On rank 0, the time of each rank that a batch's time is the mean of. All ranks call it.
  std::vector<double> times_by_rank(const Batch& batch);

  // The share of an epoch that goes into issuing. It leaves no data that can be checked.
  double issue_share(std::int64_t epochs);

  [[nodiscard]] Team& team() const { return team_; }
  [[nodiscard]] Kernel& kernel() const { return kernel_; }
  [[nodiscard]] const Benchmark& benchmark() const { return benchmark_; }
  [[nodiscard]] const RankContext& context() const { return context_; }
  [[nodiscard]] double clock_step_s() const { return context_.clock_step_s; }
  // The least time of a batch that counts.
  [[nodiscard]] double target_s() const { return target_s_; }
  // Whether the repetition of `run_for_check` is made and timed as the others are.
  [[nodiscard]] bool is_first_like_rest() const { return is_first_like_rest_; }
  // The operations that one rank issues in a repetition.
  [[nodiscard]] std::int64_t burst() const { return burst_; }
  [[nodiscard]] double times_per_repetition() const { return times_per_repetition_; }
  [[nodiscard]] std::int64_t transfers_per_repetition() const { return transfers_; }
  [[nodiscard]] std::int64_t most_repetitions() const;

 private:
  // One rank's, or all ranks' together.
  struct Reading {
    double seconds;
    double elapsed_s;
    bool lost_core;
    bool had_page_faults;
    bool is_unbound;
  };

  Batch run_batch(std::int64_t repetitions, double clock_cost_s, bool may_repeat = true);

  Kernel& kernel_;
  Team& team_;
  const Benchmark& benchmark_;
  const RankContext& context_;
  double times_per_repetition_;
  std::int64_t transfers_;
  std::int64_t burst_;
  bool starts_each_;    // repetition by itself
  bool waits_for_all_;  // so that each counts as on its slowest rank
  bool is_first_like_rest_;
  bool averages_;
  int timed_ranks_;  // the first so many
  double target_s_;

  std::unique_ptr<Start> start_;
  std::vector<int> cpus_;
  double started_;
  double faulting_s_ = 0;
  bool has_given_up_retries_ = false;
};

}  // namespace hopmark
