#include "commands/scan/contention.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace hopmark {

void ContentionTest::add(const record::Link& link) {
  if (!link.bytes_per_s) return;
  const HostPair pair = pair_of(link.a, link.b);
  if (link.alone != true) {
    together_[pair] = *link.bytes_per_s;
  } else if (together_.contains(pair)) {
    slowdowns_.push_back(*link.bytes_per_s / together_[pair]);
  }
}

std::vector<HostPair> ContentionTest::controls() const {
  constexpr std::size_t most = 100;
  std::vector<HostPair> all;
  for (const auto& [pair, rate] : together_) all.push_back(pair);
  std::vector<HostPair> sample;
  if (at_once_ > 1)
    std::ranges::sample(all, std::back_inserter(sample), most, std::mt19937_64(all.size()));
  return sample;
}

std::optional<std::size_t> ContentionTest::fewer_at_once() const {
  constexpr double marked = 1.25;
  // Noise makes as many links look slower alone as quicker.
  const auto slowed = static_cast<double>(
      std::ranges::count_if(slowdowns_, [](double ratio) { return ratio > marked; }));
  const auto quickened = static_cast<double>(
      std::ranges::count_if(slowdowns_, [](double ratio) { return ratio < 1 / marked; }));
  if (slowed - quickened <=
      std::max(0.05 * static_cast<double>(slowdowns_.size()), 1.5 * std::sqrt(slowed + quickened)))
    return std::nullopt;

  std::vector<double> sorted = slowdowns_;
  std::ranges::sort(sorted);
  const double factor = std::max(2.0, 1.5 * sorted[sorted.size() * 9 / 10]);
  return std::max<std::size_t>(1, static_cast<std::size_t>(static_cast<double>(at_once_) / factor));
}

}  // namespace hopmark
