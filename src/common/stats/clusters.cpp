#include "stats/clusters.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace hopmark {
namespace {

// Bins are 1% wide. Values within about 7% blur into one peak.
constexpr double bins_per_e = 100;
constexpr int blur_bins = 7;
// A valley parts two clusters if it is below this share of both peaks.
constexpr double valley_depth = 0.4;
// Fewer values than this share are strays.
constexpr double least_share = 0.03;

std::vector<double> blurred(const std::vector<double>& counts) {
  std::vector<double> density(counts.size());
  const auto size = static_cast<int>(counts.size());
  for (int from = 0; from < size; ++from) {
    for (int to = std::max(0, from - 4 * blur_bins); to < std::min(size, from + 4 * blur_bins);
         ++to) {
      const double distance = static_cast<double>(to - from) / blur_bins;
      density[static_cast<std::size_t>(to)] +=
          counts[static_cast<std::size_t>(from)] * std::exp(-distance * distance / 2);
    }
  }
  return density;
}

// The bins at which a new cluster starts.
std::vector<std::size_t> valleys(const std::vector<double>& density) {
  std::vector<std::size_t> found;
  double peak = 0;
  std::size_t lowest = 0;
  for (std::size_t bin = 0; bin < density.size(); ++bin) {
    const bool has_risen = density[lowest] < valley_depth * std::min(peak, density[bin]);
    if (has_risen) found.push_back(lowest);
    if (has_risen || density[bin] > peak) {
      peak = density[bin];
      lowest = bin;
    } else if (density[bin] < density[lowest]) {
      lowest = bin;
    }
  }
  return found;
}

}  // namespace

void Clusters::Histogram::add(double value) {
  ++counts_[static_cast<int>(std::lround(std::log(value) * bins_per_e))];
}

Clusters::Clusters(const Histogram& histogram) {
  if (histogram.counts_.empty()) return;
  const int first_bin = histogram.counts_.begin()->first;
  std::vector<double> counts(
      static_cast<std::size_t>(histogram.counts_.rbegin()->first - first_bin + 1));
  for (const auto& [bin, count] : histogram.counts_)
    counts[static_cast<std::size_t>(bin - first_bin)] = count;
  std::vector<double> below(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), below.begin() + 1);

  std::vector<std::size_t> ends = valleys(blurred(counts));
  ends.push_back(counts.size());
  for (std::size_t start = 0; const std::size_t end : ends) {
    const double members = below[end] - below[start];
    const auto middle = std::lower_bound(below.begin(), below.end(), below[start] + members / 2) -
                        below.begin() - 1;
    start = end;
    if (members < least_share * below.back()) continue;
    clusters_.push_back(
        {std::exp(static_cast<double>(first_bin + middle) / bins_per_e), members / below.back()});
  }
}

std::size_t Clusters::index_of(double value) const {
  std::size_t index = 0;
  while (index + 1 < clusters_.size() &&
         value * value > clusters_[index].centre * clusters_[index + 1].centre)
    ++index;
  return index;
}

}  // namespace hopmark
