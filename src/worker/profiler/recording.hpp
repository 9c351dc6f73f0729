#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <span>

namespace hopmark::profiler {

// From MPI_Init until the rank's file is written.
extern std::atomic<bool> is_recording;

// A third of the cost of the system's clock. The length of a tick is found over the whole run.
inline std::uint64_t ticks() {
#if defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
  std::uint64_t count = 0;
  asm volatile("mrs %0, cntvct_el0" : "=r"(count));
  return count;
#else
  return static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
#endif
}

// Does nothing unless `hopmark profile` has named a folder. `names` are those of the calls.
void start_recording(const void* caller, std::span<const char* const> names);

// Each rank writes a file of its own, so that it never waits for one that has no profiler.
void finish_recording(bool is_finalizing);

}  // namespace hopmark::profiler
