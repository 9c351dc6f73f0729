#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <span>
#include "profiler/counters.hpp"

namespace hopmark::profiler {

enum class Form : std::uint8_t {
  blocking,
  nonblocking,  // its last argument takes a request
  persistent,   // so does this one's, and MPI_Start does the work
  lifetime      // it starts or ends the use of MPI, and is read also while nothing is counted
};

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

// One call of the application, on its way to the library.
struct Call {
  // Passes it on and times it. If it fails, its arguments may be anything: it is then counted
  // without a size, and this returns false.
  bool run() {
    const std::uint64_t start = ticks();
    code = forward(original, arguments.data());
    // The counters of two CPUs may lie a little apart.
    took = std::max(ticks(), start) - start;
    if (code != MPI_SUCCESS && counters != nullptr) count({}, 0);
    return code == MPI_SUCCESS;
  }

  [[nodiscard]] Totals& totals_of(Shape shape) const { return counters->totals_of(number, shape); }
  void count(Shape shape, std::int64_t bytes) const { totals_of(shape).add(shape, bytes, took); }

  // A status or a new request is always the last argument.
  template <class T>
  [[nodiscard]] T* last() const {
    return value_of<T*>(arguments.back());
  }
  // Has the library fill in `own` where the application wants no status.
  void ask_for_status(MPI_Status* own, const MPI_Status* ignored = MPI_STATUS_IGNORE) const {
    if (last<MPI_Status>() == ignored) arguments.back() = word_of(own);
  }

  std::size_t number;
  Form form;
  std::span<Word> arguments;
  int (*forward)(void* function, const Word* arguments);
  void* original;
  const void* caller;
  Counters* counters;  // null only for Form::lifetime
  int code = MPI_SUCCESS;
  std::uint64_t took = 0;
};

}  // namespace hopmark::profiler
