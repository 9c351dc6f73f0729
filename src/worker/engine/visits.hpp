#pragma once

#include <stdexcept>

#include "engine/batches.hpp"
#include "engine/stages.hpp"
#include "protocol/job.hpp"
#include "protocol/records.hpp"

// The ways to spend a visit. Each returns its record on rank 0, and leaves the record's launch
// and case to the caller.
namespace hopmark {

// Thrown on all ranks of the team.
class WrongData : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Sampled {
  record::Visit visit;
  record::Stages stages;  // empty if nothing can be learned from them
};

// Warms up and samples, for as long as `length` says. Throws WrongData.
Sampled sample_times(Batches& batches, Pattern pattern, const VisitLength& length);

// A rough time, for comparing with that of a neighbouring size. Throws WrongData.
double sample_briefly(Batches& batches, Pattern pattern);

// Makes one repetition, and checks it. Throws WrongData.
void try_once(Batches& batches, Pattern pattern);

// Gives one sample, of as many repetitions as `counts` says. Throws WrongData.
record::Visit sample_counted(Batches& batches, Pattern pattern, const Counts& counts);

// Gives the time in which the library started, once the kernel has shown that it works.
record::Visit sample_startup(Batches& batches, Pattern pattern);

// Times single repetitions of a kernel that is warm. Throws WrongData.
record::Tail sample_tail(Batches& batches, Pattern pattern);

// Checks every repetition, each with a payload of its own, until either limit is reached.
record::Soak soak(Batches& batches, Pattern pattern, double seconds,
                  std::int64_t repetitions = INT64_MAX);

}  // namespace hopmark
