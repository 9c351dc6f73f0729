#include "base/clock.hpp"

#include <algorithm>
#include <limits>

namespace hopmark {

double clock_step_s(const Clock& clock) {
  constexpr int steps = 16;
  double least = std::numeric_limits<double>::infinity();
  for (int step = 0; step < steps; ++step) {
    const double before = clock();
    double after = clock();
    while (after == before) after = clock();
    least = std::min(least, after - before);
  }
  return least;
}

double clock_cost_s(const Clock& clock) {
  constexpr int tries = 4;
  constexpr int readings = 256;
  double least = std::numeric_limits<double>::infinity();
  for (int each = 0; each < tries; ++each) {
    const double start = clock();
    for (int reading = 1; reading < readings; ++reading) clock();
    least = std::min(least, (clock() - start) / readings);
  }
  return least;
}

}  // namespace hopmark
