#include "results/method.hpp"

#include "catalog/catalog.hpp"

namespace hopmark {
namespace {

bool differ_only_in_drift(const std::string& a, const std::string& b) {
  return std::min(a, b) == method_name(2) && std::max(a, b) == method_name(3);
}

bool starts_at_one_instant(const Case& which) {
  const Benchmark* benchmark = find_benchmark(which.benchmark);
  return benchmark != nullptr && benchmark->timing == Timing::call_alone;
}

}  // namespace

std::string method_name(int version) { return "hopmark's method " + std::to_string(version); }

bool methods_differ(const std::string& a, const std::string& b, const Case& which,
                    bool spans_hosts) {
  return a != b && (!differ_only_in_drift(a, b) || (spans_hosts && starts_at_one_instant(which)));
}

// docs/method.md has the measurements behind these bounds.
double factor_between_methods(const Variant& a, const Variant& b, const Case& which,
                              double time_s) {
  constexpr double by_drift = 1.3;
  constexpr double by_warm_up = 1.5;
  constexpr double by_barrier_skew = 3;
  constexpr double two_clock_readings_s = 100e-9;
  if (differ_only_in_drift(a.method, b.method)) return by_drift;
  const Benchmark* benchmark = find_benchmark(which.benchmark);
  const double repetition_s =
      time_s * (benchmark != nullptr ? benchmark->times_per_repetition(which) : 1);
  return (starts_at_one_instant(which) ? by_barrier_skew : by_warm_up) *
         (a.is_from_other_tool || b.is_from_other_tool ? 1 + two_clock_readings_s / repetition_s
                                                       : 1);
}

}  // namespace hopmark
