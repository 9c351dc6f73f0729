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
  double clock_step_s = 0;       // the coarsest of all ranks
  std::int64_t cache_bytes = 0;  // the largest last-level cache of all ranks
  int world_rank = 0;
  std::uint64_t machine = 0;            // equal for ranks that share CPUs
  bool shares_cores = false;            // so losing one is to be expected
  std::function<void()> on_progress{};  // called after each batch
};

// A batch as all ranks of the team see it.
struct Batch {
  std::vector<double> seconds;  // of each rank that the benchmark's shape times
  double elapsed_s;             // since the visit began
  bool is_disturbed;            // other work took a rank's core, however often it was repeated

  [[nodiscard]] double mean_s() const;
};

// Runs a kernel's batches and checks in step across a team.
class Batches {
 public:
  Batches(Kernel& kernel, Team& team, Shape shape, const Station& station);

  void prepare(Pattern pattern) { kernel_.prepare(pattern); }
  // Repeats the batch if the scheduler has spoilt its time.
  Batch run(std::int64_t repetitions);
  // Exactly one repetition, for a check or a record of that one.
  Batch run_single();
  // What is wrong on each rank that finds wrong data.
  Words verify();
  // The share of an epoch that goes into issuing; nothing for a kernel without epochs.
  std::optional<double> issue_share(std::int64_t epochs);

  [[nodiscard]] double clock_step_s() const { return station_.clock_step_s; }

 private:
  struct Reading {
    double seconds;
    double elapsed_s;
    std::uint64_t machine;
    int cpu;
    int cpus_allowed;
    bool lost_core;
  };

  Batch run(std::int64_t repetitions, int most_retries);
  std::vector<Reading> read_batch(std::int64_t repetitions);
  [[nodiscard]] bool part_ranks_on_one_cpu(const std::vector<Reading>& readings) const;

  Kernel& kernel_;
  Team& team_;
  Shape shape_;
  const Station& station_;
  std::vector<int> cpus_;
  double started_;
};

}  // namespace hopmark
