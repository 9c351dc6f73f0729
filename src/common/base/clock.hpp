#pragma once

#include <chrono>
#include <ctime>
#include <functional>

namespace hopmark {

// Seconds since some moment. Readings of different ranks are never subtracted.
using Clock = std::function<double()>;

inline double steady_seconds() {
  // Counting from about the first reading keeps a double exact to the nanosecond. Processes on one
  // machine differ by whole seconds.
  static const auto origin =
      std::chrono::floor<std::chrono::seconds>(std::chrono::steady_clock::now());
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - origin).count();
}

// Of CLOCK_THREAD_CPUTIME_ID or CLOCK_PROCESS_CPUTIME_ID.
inline double cpu_seconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

// The smallest step between two readings: the larger of the clock's resolution and its cost.
double clock_step_s(const Clock& clock);
// What two readings add to the time between them.
double clock_cost_s(const Clock& clock);

}  // namespace hopmark
