#include "engine/stages.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "protocol/job.hpp"
#include "ranks/phase.hpp"
#include "stats/median.hpp"

namespace hopmark {
namespace {

constexpr std::int64_t most_samples = 4;
// A first repetition is a sample only if it dwarfs the engine's own messages around it.
constexpr double least_single_s = 120e-6;

// What an audit runs before its last stage, unless that would pass `long_loop_s`.
constexpr std::int64_t long_loop_operations = 1024;
constexpr double least_long_loop_s = 2e-3;
// An audit whose time still moves by this much goes on.
constexpr double moving = 0.1;
constexpr int most_extra_stages = 2;

// One batch, or several where the kernel limits their length.
Batch run_sample(Batches& batches, std::int64_t repetitions, bool counts) {
  Batch total{};
  while (repetitions > 0) {
    const std::int64_t now = std::min(repetitions, batches.most_repetitions());
    const Batch batch = counts ? batches.run(now) : batches.run_once(now);
    total.seconds += batch.seconds;
    total.own_s += batch.own_s;
    total.elapsed_s = batch.elapsed_s;
    total.is_disturbed = total.is_disturbed || batch.is_disturbed;
    repetitions -= now;
  }
  return total;
}

std::vector<double> times_of(const std::vector<Batch>& samples) {
  std::vector<double> times;
  times.reserve(samples.size());
  for (const Batch& sample : samples) times.push_back(sample.seconds);
  return times;
}

bool is_long_loop(double looped_s, std::int64_t operations, const VisitLength& length) {
  return looped_s >= length.long_loop_s ||
         (looped_s >= least_long_loop_s && operations >= long_loop_operations);
}

}  // namespace

double Stages::noise() const {
  const std::vector<double> times = times_of(samples);
  return times.size() < 2 ? 1 : std::sqrt(variance(times)) / mean(times);
}

Stages run_stages(Batches& batches, const Batch& first, const VisitLength& length) {
  const double target_s = batches.target_s();
  const double step_s = batches.clock_step_s();
  double best_s = std::max(first.seconds, step_s);
  Stages stages{{best_s}, {first}, 1};
  if (length.stage == 0 && best_s >= std::max(2 * target_s, least_single_s) && !first.is_spoilt &&
      batches.is_first_like_rest())
    return stages;

  std::optional<double> started_s;
  double looped_s = best_s;
  for (int stage = 1, extra = 0; stage <= max_stage; ++stage) {
    const std::int64_t repetitions = std::int64_t{1} << (stage - 1);
    const double filled = static_cast<double>(repetitions) * best_s / target_s;
    // Where the start of each call takes far longer than the call, no batch can be filled.
    const bool is_full = repetitions >= most_samples * batches.most_repetitions() ||
                         (!batches.is_first_like_rest() && looped_s >= length.long_loop_s);
    const bool can_sample = filled >= 2 || is_full;
    const bool is_long = is_long_loop(looped_s, repetitions * batches.burst(), length);
    const bool may_end = can_sample && (length.stage ? stage >= *length.stage : is_long);

    // Only what counts is repeated if it is spoilt, so a stage starts at the same repetition in
    // every visit.
    phase = may_end ? "timing" : "warming up";
    const auto fitting = static_cast<unsigned>(std::clamp<double>(filled, 1, most_samples));
    const std::int64_t samples = std::min<std::int64_t>(std::bit_floor(fitting), repetitions);
    stages.repetitions = repetitions / samples;
    stages.samples.clear();
    while (std::ssize(stages.samples) < samples)
      stages.samples.push_back(run_sample(batches, stages.repetitions, may_end));
    if (std::ranges::any_of(stages.samples, &Batch::is_disturbed)) stages.was_disturbed = true;

    // A clock that has not moved says only that the batch was shorter than its step.
    const double each_s =
        std::max(mean(times_of(stages.samples)), step_s) / static_cast<double>(stages.repetitions);
    const bool moves = std::abs(std::log(each_s / stages.each_s.back())) > moving;
    stages.each_s.push_back(each_s);
    best_s = std::min(best_s, each_s);
    // The check after the first repetition is no part of the loop.
    if (!started_s) started_s = stages.samples.back().elapsed_s - 2 * each_s;
    looped_s = stages.samples.back().elapsed_s - *started_s;

    const bool was_too_short = static_cast<double>(repetitions) * each_s < target_s && !is_full;
    if (!may_end || was_too_short) continue;
    const bool has_time = stage == 1 || looped_s < 4 * length.long_loop_s;
    if (length.stage || !moves || !has_time || extra++ == most_extra_stages) break;
  }
  return stages;
}

}  // namespace hopmark
