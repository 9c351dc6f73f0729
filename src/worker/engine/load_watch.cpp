#include "engine/load_watch.hpp"

#include <fstream>
#include <utility>

namespace hopmark {

LoadWatch::Reading LoadWatch::read() const {
  double running_ns = 0;
  double waiting_ns = 0;
  std::ifstream("/proc/thread-self/schedstat") >> running_ns >> waiting_ns;
  return {clock_(), 1e-9 * waiting_ns};
}

double LoadWatch::watched_s() const { return clock_() - last_.at_s; }

bool LoadWatch::was_contended(Team& world) {
  // One busy process takes half of a core, or a quarter of each of two that it moves between.
  constexpr double most_share = 0.2;
  while (!was_contended_ && watched_s() < span_s) {
  }
  // The end of a launch is too short a span to judge by.
  if (world.maximum(watched_s()) < span_s) return *was_contended_;
  const Reading before = std::exchange(last_, read());
  was_contended_ =
      world.maximum((last_.waited_s - before.waited_s) / (last_.at_s - before.at_s)) > most_share;
  return *was_contended_;
}

}  // namespace hopmark
