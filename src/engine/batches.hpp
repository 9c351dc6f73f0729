#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "core/catalog.hpp"
#include "core/clock.hpp"
#include "engine/kernel.hpp"
#include "engine/team.hpp"

namespace hopmark {

// What a rank's measurements depend on, apart from its kernel and its team.
struct Station {
  Clock clock;
  double clock_step_s = 0;  // the coarsest of all ranks
  double clock_cost_s = 0;
  std::int64_t cache_bytes = 0;  // the largest last-level cache of all ranks
  int world_rank = 0;
  std::uint64_t machine = 0;  // equal for ranks that share CPUs
  bool shares_cores = false;  // so losing one is to be expected
  bool is_simulated = false;
  double least_batch_s = 0;             // for ranks on several hosts
  std::function<void()> on_progress{};  // called after each batch
};

// A batch as all ranks of the team see it.
struct Batch {
  std::vector<double> seconds;  // of each rank of a ring; otherwise the one time that counts
  double elapsed_s;             // since the visit began
  bool is_disturbed;            // other work took a rank's core, however often it was repeated

  [[nodiscard]] double mean_s() const;
};

struct Inspection {
  std::string first;  // empty where all ranks have the right data
  std::int64_t wrong_transfers = 0;
};

// Runs a kernel's batches and checks in step across a team.
class Batches {
 public:
  Batches(Kernel& kernel, Team& team, const Case& which, const Station& station);

  void prepare(Pattern pattern) { kernel_.prepare(pattern); }
  // Repeats the batch if the scheduler, or the first use of some memory, has spoilt its time.
  Batch run(std::int64_t repetitions);
  Batch run_once(std::int64_t repetitions);
  // One repetition, whose time includes reading the clock: the cost of one reading is not known.
  Batch run_single();
  Inspection verify();
  // The share of an epoch that goes into issuing. It leaves no data that can be checked.
  double issue_share(std::int64_t epochs);

  [[nodiscard]] Kernel& kernel() const { return kernel_; }
  [[nodiscard]] const Benchmark& benchmark() const { return benchmark_; }
  [[nodiscard]] double clock_step_s() const { return station_.clock_step_s; }
  [[nodiscard]] double least_batch_s() const { return station_.least_batch_s; }
  [[nodiscard]] double times_per_repetition() const { return times_per_repetition_; }
  [[nodiscard]] std::int64_t transfers_per_repetition() const { return transfers_; }
  [[nodiscard]] std::int64_t most_repetitions() const;

 private:
  struct Reading {
    double seconds;
    double elapsed_s;
    std::uint64_t machine;
    int cpu;
    int cpus_allowed;
    bool lost_core;
    bool had_page_faults;
  };
  using Readings = std::vector<Reading>;

  Readings read_batch(std::int64_t repetitions, double clock_cost_s);
  double time_together(std::int64_t repetitions);
  double time_each_alone(std::int64_t repetitions);
  [[nodiscard]] Batch batch_of(const Readings& readings) const;
  bool part_ranks_on_one_cpu(const Readings& readings);

  Kernel& kernel_;
  Team& team_;
  const Benchmark& benchmark_;
  const Station& station_;
  double times_per_repetition_;
  std::int64_t transfers_;
  std::vector<int> cpus_;
  double started_;
  double faulting_s_ = 0;
};

}  // namespace hopmark
