#pragma once

#include <optional>
#include <vector>

#include "engine/batches.hpp"

// The timed part of a visit. Stage 0 is its first repetition, and each further stage has as many
// repetitions as all before it. stats/settling.hpp learns at which stage a visit may end.
namespace hopmark {

struct VisitLength {
  std::optional<int> stage;  // the least; none for an audit
  double long_loop_s = 0;    // an audit of slow repetitions ends with a stage of about this time
};

struct Stages {
  std::vector<double> each_s;  // the mean time of a repetition, by stage
  std::vector<Batch> samples;  // of the last stage
  std::int64_t repetitions;    // in each sample
  bool was_disturbed = false;  // in any stage

  // The relative spread of the samples; large where they are too few to tell.
  [[nodiscard]] double noise() const;
};

// `first` is the visit's first repetition, which has been made.
Stages run_stages(Batches& batches, const Batch& first, const VisitLength& length);

}  // namespace hopmark
