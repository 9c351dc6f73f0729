#include "results/method.hpp"

#include "catalog/catalog.hpp"

namespace hopmark {

std::string method_name(int version) { return "hopmark's method " + std::to_string(version); }

// docs/method.md has the measurements behind these bounds.
double factor_between_methods(const Case& which, double time_s, bool involves_other_tool) {
  constexpr double by_warm_up = 1.5;
  constexpr double by_barrier_skew = 3;
  constexpr double two_clock_readings_s = 100e-9;
  const Benchmark* benchmark = find_benchmark(which.benchmark);
  const bool is_collective = benchmark != nullptr && benchmark->timing == Timing::call_alone;
  const double repetition_s =
      time_s * (benchmark != nullptr ? benchmark->times_per_repetition(which) : 1);
  return (is_collective ? by_barrier_skew : by_warm_up) *
         (involves_other_tool ? 1 + two_clock_readings_s / repetition_s : 1);
}

}  // namespace hopmark
