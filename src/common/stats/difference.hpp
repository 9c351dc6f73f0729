#pragma once

#include <optional>
#include <vector>

// Differences between two sets of launches. Callers pass logarithms, so a difference is a ratio.
namespace hopmark {

struct Difference {
  double base;  // the centre of the first set
  double change;
  std::optional<double> half_width;  // none with a single launch on a side
};

// The mean of the middle half.
double midmean(std::vector<double> values);

// For launches that ran in pairs, each in random order, so that drift cancels. `changes` has the
// difference within each. The interval misses the true change with the probability `risk`.
Difference paired_difference(const std::vector<double>& base, const std::vector<double>& changes,
                             double risk);

// For sets that were measured at different times.
Difference unpaired_difference(const std::vector<double>& base, const std::vector<double>& other,
                               double risk);

// A run that may stop early judges its pairs only at some counts: `first`, and then half as many
// more each time. Each such look spends a share of the risk, and the end of the run takes what is
// left.
bool is_look(std::size_t pairs, std::size_t first);
double share_of_risk(std::size_t pairs, std::size_t first);

}  // namespace hopmark
