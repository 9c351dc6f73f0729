#pragma once

#include <thread>

#include "base/clock.hpp"
#include "buffers/pattern.hpp"
#include "ranks/team.hpp"

// A barrier moves no data. It is checked by having one rank enter it late: no other may be out yet.
namespace hopmark {

inline int latecomer(Pattern pattern, const Team& team) {
  return static_cast<int>(pattern.word(0) % static_cast<std::uint64_t>(team.size()));
}

// Calls `watch` for long enough that the others would pass a barrier that lets them.
void linger(const auto& watch) {
  constexpr double lateness_s = 200e-6;
  for (const double until = steady_seconds() + lateness_s; steady_seconds() < until;) {
    std::this_thread::yield();
    watch();
  }
}

}  // namespace hopmark
