#include "engine/timing.hpp"

#include <algorithm>
#include <cmath>

namespace hopmark {

double batch_to_hide_skew_s(Team& team, const RankContext& context) {
  constexpr int tries = 8;
  constexpr double barriers_per_batch = 50;
  constexpr double longest_s = 2e-3;
  if (context.shares_cores) return context.least_batch_s;
  double least_s = HUGE_VAL;
  for (int count = 0; count < tries; ++count) {
    const double start = context.clock();
    team.barrier();
    team.barrier();
    least_s = std::min(least_s, (context.clock() - start) / 2);
  }
  return std::max(context.least_batch_s,
                  std::min(barriers_per_batch * team.maximum(least_s), longest_s));
}

std::vector<double> time_runs(Kernel& kernel, Start& start, const Runs& runs, const Clock& clock) {
  std::vector<double> times_s(static_cast<std::size_t>(runs.count));
  const bool overwrites_input = kernel.overwrites_input();
  if (!overwrites_input) start.gather();
  for (auto seconds = times_s.begin(); seconds != times_s.end();) {
    if (overwrites_input) {
      kernel.restore_input();
      start.gather();
    }
    const double began = start.await();
    kernel.run(runs.repetitions);
    *seconds = clock() - began;
    if (start.was_good(*seconds, runs.repetitions) || !runs.repeats_bad_starts) ++seconds;
  }
  return times_s;
}

}  // namespace hopmark
