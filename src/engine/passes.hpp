#pragma once

#include <stdexcept>

#include "core/records.hpp"
#include "engine/batches.hpp"

// The ways to spend a visit. Each returns the same on all ranks, and leaves the record's launch
// and case to the caller.
namespace hopmark {

// Thrown on all ranks of the team.
class WrongData : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Warms up until the time is steady, then samples batches. Throws WrongData.
record::Visit sample_times(Batches& batches, const Benchmark& benchmark, Pattern pattern);

// Times single repetitions of a kernel that is warm. Throws WrongData.
record::Tail sample_tail(Batches& batches, const Benchmark& benchmark, Pattern pattern);

// Checks every repetition, each with a payload of its own, for `seconds`.
record::Soak soak(Batches& batches, std::int64_t transfers_per_repetition, Pattern pattern,
                  double seconds);

}  // namespace hopmark
