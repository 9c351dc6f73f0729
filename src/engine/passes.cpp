#include "engine/passes.hpp"

#include <algorithm>
#include <cmath>

#include "core/units.hpp"

namespace hopmark {
namespace {

// docs/method.md gives the reasons for these figures, and bench/ measures what they achieve.
constexpr double batch_s = 60e-6;
constexpr double clock_steps_per_batch = 200;
constexpr std::int64_t most_repetitions = 1 << 15;

constexpr double improvement = 0.98;
constexpr int most_warm_up_batches = 64;
constexpr double most_warm_up_s = 0.1;

constexpr int most_samples = 4;
constexpr int least_samples = 2;
constexpr double sampling_s = 2e-3;

// A batch may be repeated a few times, and the passes add a few more.
static_assert(std::int64_t{6} * (most_warm_up_batches + most_samples) * most_repetitions <
              max_repetitions_per_pattern);

void require_right_data(Batches& batches) {
  if (const Words findings = batches.verify(); !findings.empty()) throw WrongData(findings[0]);
}

// Caches settle over some tens of transfers, and a batch of large ones holds few.
int steady_batches(std::int64_t repetitions) { return repetitions >= 4 ? 2 : 4; }

// Returns the repetitions that fill a batch.
std::int64_t warm_up(Batches& batches, double first_repetition_s) {
  const double target_s = std::max(batch_s, clock_steps_per_batch * batches.clock_step_s());
  std::int64_t repetitions = 1;
  double best_s = first_repetition_s;
  // The best time when the steady run began, so that many small gains add up to one.
  double to_beat_s = best_s;
  for (int count = 0, steady = 0;
       count < most_warm_up_batches && steady < steady_batches(repetitions); ++count) {
    // A clock that has not moved says only that the batch was shorter than its step.
    const double least_s = batches.clock_step_s() / static_cast<double>(repetitions);
    const double fitting = std::ceil(target_s / std::max(best_s, least_s));
    const std::int64_t before = repetitions;
    repetitions = std::llround(std::min(fitting, double{most_repetitions}));

    const Batch batch = batches.run(repetitions);
    const double each_s = batch.mean_s() / static_cast<double>(repetitions);
    const bool is_sized = repetitions < 2 * before;
    steady = each_s < improvement * to_beat_s || !is_sized ? 0 : steady + 1;
    best_s = best_s > 0 ? std::min(best_s, each_s) : each_s;
    if (steady == 0) to_beat_s = best_s;
    if (is_sized && batch.elapsed_s > most_warm_up_s) break;
  }
  return repetitions;
}

}  // namespace

record::Visit sample_times(Batches& batches, const Benchmark& benchmark, Pattern pattern) {
  batches.prepare(pattern);
  // Checked alone, since later transfers would cover up a fault of the first.
  const double first_s = batches.run_single().mean_s();
  require_right_data(batches);

  record::Visit visit;
  visit.repetitions = warm_up(batches, first_s);
  const auto times = static_cast<double>(visit.repetitions * benchmark.times_per_repetition);
  std::vector<double> totals_s;
  double sampled_s = 0;
  for (int count = 0; count < most_samples; ++count) {
    if (count >= least_samples && sampled_s > sampling_s) break;
    const Batch batch = batches.run(visit.repetitions);
    sampled_s += batch.mean_s();
    if (batch.is_disturbed) visit.disturbed = true;
    visit.times_s.push_back(round_to_digits(batch.mean_s() / times, 5));
    totals_s.resize(batch.seconds.size());
    for (std::size_t rank = 0; rank < totals_s.size(); ++rank) {
      totals_s[rank] += batch.seconds[rank];
    }
  }
  require_right_data(batches);

  if (benchmark.names_slowest_rank) {
    const auto slowest = std::max_element(totals_s.begin(), totals_s.end());
    visit.slowest_rank = static_cast<int>(slowest - totals_s.begin());
    visit.slowest_ratio = *slowest / sampled_s;
  }
  visit.issue_share = batches.issue_share(visit.repetitions);

  // Between batches only a buffer's ends are poisoned. This finds transfers that have come to
  // leave out its middle.
  batches.prepare(pattern.poison());
  batches.run_single();
  require_right_data(batches);
  return visit;
}

record::Tail sample_tail(Batches& batches, const Benchmark& benchmark, Pattern pattern) {
  constexpr int most_singles = 10'000;
  constexpr int least_singles = 100;
  constexpr double most_s = 0.1;
  constexpr int unrecorded = 16;

  batches.prepare(pattern);
  for (int count = 0; count < unrecorded; ++count) batches.run_single();
  record::Tail tail;
  const double started_s = batches.run_single().elapsed_s;
  for (int count = 1; count <= most_singles; ++count) {
    const Batch single = batches.run_single();
    for (const double seconds : single.seconds) {
      ++tail.counts[round_to_digits(seconds / benchmark.times_per_repetition, 3)];
    }
    if (count >= least_singles && single.elapsed_s - started_s > most_s) break;
  }
  require_right_data(batches);
  return tail;
}

record::Soak soak(Batches& batches, std::int64_t transfers_per_repetition, Pattern pattern,
                  double seconds) {
  record::Soak soaked;
  for (double elapsed_s = 0; soaked.checked == 0 || elapsed_s < seconds;) {
    batches.prepare(pattern.derive(soaked.checked));
    elapsed_s = batches.run_single().elapsed_s;
    const Words findings = batches.verify();
    if (soaked.failed == 0 && !findings.empty()) soaked.first_failure = findings[0];
    soaked.checked += transfers_per_repetition;
    soaked.failed += std::ssize(findings);
  }
  return soaked;
}

}  // namespace hopmark
