#pragma once

#include "results/results.hpp"

namespace hopmark {

// One of the figures that people ask for first.
struct Highlight {
  std::string topic;
  std::string text;
};

// Latency, peak bandwidth, message rate, allreduce and many one-sided operations, as far as the
// variant has them. Failing those, the same two ends of its first curve.
std::vector<Highlight> highlights_of(const Results& results, std::size_t variant);

}  // namespace hopmark
