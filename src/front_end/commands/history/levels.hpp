#pragma once

#include <cstddef>
#include <vector>

namespace hopmark::history {

// Finds where a series of logarithms, one for each run, changes its level.

struct Demands {
  double threshold;    // the least change that matters, as a logarithm
  double risk;         // that noise alone gives this series a shift
  double correlation;  // of the noise of neighbouring runs
  double least_noise;
  // A sure shift counts if its interval reaches the threshold. Where intervals are narrow, one of
  // just that size would otherwise be missed every other time.
  bool may_reach_threshold = false;
};

struct Shift {
  std::size_t first;     // at the new level; for a drift, where it starts
  std::size_t earliest;  // as `first` may also be
  std::size_t latest;    // likewise; for a drift, where it ends
  double before;
  double after;
  double half_width;
  bool is_gradual = false;
};

struct Levels {
  std::vector<Shift> shifts;
  std::vector<double> fitted;  // by run
  double noise = 0;
};

// With fewer runs, their spread is unknown.
constexpr std::size_t least_runs = 5;

// What is left of it once the best single step or slope is taken out.
double correlation_of(const std::vector<double>& logs);
// `doubts` says by how much each run may be off for its placement. The steps among `known` are sure
// from other evidence, and need only be large enough here.
Levels find_levels(const std::vector<double>& logs, const std::vector<double>& doubts,
                   const Demands& demands, const std::vector<Shift>& known = {});

}  // namespace hopmark::history
