#include "engine/timing.hpp"

namespace hopmark {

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
