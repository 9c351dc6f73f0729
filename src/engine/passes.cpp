#include "engine/passes.hpp"

#include <algorithm>
#include <cmath>

#include "core/units.hpp"
#include "engine/phase.hpp"
#include "stats/median.hpp"

namespace hopmark {
namespace {

// docs/method.md gives the reasons for these figures, and bench/ measures what they achieve.
constexpr double batch_s = 60e-6;
constexpr double clock_steps_per_batch = 200;

constexpr double improvement = 0.98;
constexpr int most_warm_up_batches = 64;
constexpr double most_warm_up_s = 0.1;

constexpr std::size_t most_samples = 4;
constexpr std::size_t least_samples = 2;
constexpr double sampling_s = 2e-3;
// Caches settle over so many transfers.
constexpr std::int64_t settling_transfers = 32;

void require_right_data(Batches& batches) {
  phase = "checking the data";
  if (const Inspection findings = batches.verify(); findings.wrong_transfers > 0) {
    throw WrongData(findings.first);
  }
}

// With a payload of its own, since other transfers would cover up a fault. Returns its time.
double check_single(Batches& batches, Pattern pattern) {
  phase = "making a single repetition";
  batches.prepare(pattern);
  const double seconds = batches.run_single().mean_s();
  require_right_data(batches);
  return seconds;
}

struct WarmUp {
  std::int64_t repetitions;  // that fill a batch
  double each_s;
  std::optional<Batch> sample{};  // where one repetition is warm-up enough, and another a sample
};

WarmUp warm_up(Batches& batches, double first_repetition_s) {
  phase = "warming up";
  const double target_s =
      std::max({batch_s, batches.least_batch_s(), clock_steps_per_batch * batches.clock_step_s()});
  const std::int64_t transfers = batches.transfers_per_repetition();
  std::int64_t repetitions = 1;
  double best_s = first_repetition_s;
  // The best time when the steady run began, so that many small gains add up to one.
  double to_beat_s = best_s;
  const auto steady_batches = [&] { return repetitions * transfers >= 8 ? 2 : 4; };
  bool is_settled = false;
  for (int count = 0, steady = 0;
       count < most_warm_up_batches && (steady < steady_batches() || !is_settled); ++count) {
    // A clock that has not moved says only that the batch was shorter than its step.
    const double least_s = batches.clock_step_s() / static_cast<double>(repetitions);
    const double fitting = std::ceil(target_s / std::max(best_s, least_s));
    const std::int64_t before = repetitions;
    repetitions = std::llround(std::min(fitting, static_cast<double>(batches.most_repetitions())));

    const Batch batch = batches.run(repetitions);
    const double each_s = batch.mean_s() / static_cast<double>(repetitions);
    const bool is_sized = repetitions < 2 * before;
    steady = each_s < improvement * to_beat_s || !is_sized ? 0 : steady + 1;
    best_s = best_s > 0 ? std::min(best_s, each_s) : each_s;
    if (transfers >= settling_transfers && best_s > sampling_s && batch.seconds.size() == 1) {
      return {repetitions, best_s, batch};
    }
    if (steady == 0) to_beat_s = best_s;
    is_settled = batch.elapsed_s >= batches.kernel().settling_s();
    if (is_sized && batch.elapsed_s > most_warm_up_s) break;
  }
  return {repetitions, best_s};
}

std::vector<Batch> take_samples(Batches& batches, const WarmUp& warm) {
  if (warm.sample) return {*warm.sample};
  phase = "timing";
  std::vector<Batch> samples;
  for (double sampled_s = 0; samples.size() < least_samples ||
                             (samples.size() < most_samples && sampled_s <= sampling_s);) {
    sampled_s += samples.emplace_back(batches.run(warm.repetitions)).mean_s();
  }
  return samples;
}

void name_slowest_rank(record::Visit& visit, const std::vector<Batch>& samples) {
  std::vector<double> totals_s(samples.front().seconds.size());
  for (const Batch& batch : samples) {
    std::ranges::transform(totals_s, batch.seconds, totals_s.begin(), std::plus());
  }
  const auto slowest = std::ranges::max_element(totals_s);
  visit.slowest_rank = static_cast<int>(slowest - totals_s.begin());
  visit.slowest_ratio = *slowest / mean(totals_s);
}

// Times the transfer, as much work as takes the same time, and both together.
double overlap_of(Batches& batches, OverlapKernel& kernel, const WarmUp& warm) {
  phase = "timing";
  const auto time_of = [&](bool transfers, std::int64_t units, std::int64_t repetitions) {
    kernel.combine(transfers, units);
    return batches.run(repetitions).mean_s();
  };
  constexpr std::int64_t trial_units = 100'000;
  const double unit_s =
      std::max(time_of(false, trial_units, 1), batches.clock_step_s()) / trial_units;
  const std::int64_t units = std::llround(std::ceil(warm.each_s / unit_s));
  std::vector<double> shares;
  while (shares.size() < 3) {
    const double work_s = time_of(false, units, warm.repetitions);
    const double transfer_s = time_of(true, 0, warm.repetitions);
    const double both_s = time_of(true, units, warm.repetitions);
    shares.push_back((work_s + transfer_s - both_s) / std::min(work_s, transfer_s));
  }
  require_right_data(batches);
  kernel.combine(true, 0);
  return round_to_digits(std::clamp(median(shares), 0.0, 1.0), 3);
}

// Returns their time. They come in batches of a few milliseconds, so that a hang still shows.
double run_exactly(Batches& batches, std::int64_t repetitions, double each_s, Pattern pattern) {
  constexpr double longest_batch_s = 0.01;
  double total_s = 0;
  for (std::int64_t done = 0, unchecked = 0; done < repetitions;) {
    const std::int64_t fitting = std::llround(longest_batch_s / std::max(each_s, 1e-9));
    const std::int64_t now = std::min(
        std::clamp<std::int64_t>(fitting, 1, batches.most_repetitions()), repetitions - done);
    const double seconds = batches.run_once(now).mean_s();
    each_s = seconds / static_cast<double>(now);
    total_s += seconds;
    done += now;
    if ((unchecked += now) > max_repetitions_per_pattern / 4 && done < repetitions) {
      require_right_data(batches);
      batches.prepare(pattern.derive(done));
      unchecked = 0;
    }
  }
  return total_s;
}

}  // namespace

record::Visit sample_times(Batches& batches, Pattern pattern) {
  const WarmUp warm = warm_up(batches, check_single(batches, pattern));
  const std::vector<Batch> samples = take_samples(batches, warm);
  require_right_data(batches);

  record::Visit visit;
  visit.repetitions = warm.repetitions;
  const double times = static_cast<double>(warm.repetitions) * batches.times_per_repetition();
  for (const Batch& batch : samples) {
    visit.times_s.push_back(round_to_digits(batch.mean_s() / times, 5));
    if (batch.is_disturbed) visit.disturbed = true;
  }
  if (batches.benchmark().timing == Timing::epoch) {
    phase = "timing";
    visit.issue_share = batches.issue_share(warm.repetitions);
  } else if (batches.benchmark().shape == Shape::ring) {
    name_slowest_rank(visit, samples);
  } else if (auto* kernel = dynamic_cast<OverlapKernel*>(&batches.kernel())) {
    visit.overlap = overlap_of(batches, *kernel, warm);
  }
  // Between batches only a buffer's ends are poisoned. This finds transfers that have come to
  // leave out its middle.
  check_single(batches, pattern.poison());
  return visit;
}

double sample_briefly(Batches& batches, Pattern pattern) {
  phase = "timing";
  batches.prepare(pattern);
  const double target_s = std::max(batch_s / 2, clock_steps_per_batch * batches.clock_step_s());
  double best_s = std::max(batches.run_single().mean_s(), batches.clock_step_s());
  // A long repetition is a batch by itself, and one of them has warmed the caches.
  for (int count = best_s > 10 * batch_s ? 1 : 3; count > 0; --count) {
    const double repetitions =
        std::min(std::ceil(target_s / best_s), static_cast<double>(batches.most_repetitions()));
    best_s = std::min(best_s, batches.run(std::llround(repetitions)).mean_s() / repetitions);
  }
  require_right_data(batches);
  return best_s;
}

void try_once(Batches& batches, Pattern pattern) { check_single(batches, pattern); }

record::Visit sample_counted(Batches& batches, Pattern pattern, const Counts& counts) {
  constexpr double default_sample_s = 0.02;
  double each_s = check_single(batches, pattern);
  if (!counts.warm_up) {
    each_s = warm_up(batches, each_s).each_s;
  } else if (*counts.warm_up > 0) {
    phase = "warming up";
    each_s = run_exactly(batches, *counts.warm_up, each_s, pattern) /
             static_cast<double>(*counts.warm_up);
  }

  phase = "timing";
  record::Visit visit;
  visit.repetitions =
      counts.timed.value_or(std::llround(std::ceil(default_sample_s / std::max(each_s, 1e-7))));
  const double times = static_cast<double>(visit.repetitions) * batches.times_per_repetition();
  const double total_s = run_exactly(batches, visit.repetitions, each_s, pattern.derive(0));
  visit.times_s = {std::max(total_s, batches.clock_step_s()) / times};
  require_right_data(batches);
  check_single(batches, pattern.poison());

  if (counts.checks_each) {
    const record::Soak soaked = soak(batches, pattern, HUGE_VAL, visit.repetitions);
    if (soaked.first_failure) throw WrongData(*soaked.first_failure);
  }
  return visit;
}

record::Tail sample_tail(Batches& batches, Pattern pattern) {
  constexpr int most_singles = 10'000;
  // With fewer, no sample lies beyond p99.9. A slow case settles for p90.
  constexpr int wanted_singles = 1000;
  constexpr int least_singles = 10;
  constexpr double usual_s = 0.1;
  constexpr double most_s = 1;
  constexpr int unrecorded = 16;

  phase = "timing single repetitions";
  batches.prepare(pattern);
  const double prepared_s = batches.run_single().elapsed_s;
  double started_s = prepared_s;
  for (int count = 1; count < unrecorded && started_s - prepared_s < usual_s; ++count) {
    started_s = batches.run_single().elapsed_s;
  }
  record::Tail tail;
  for (int count = 1; count <= most_singles; ++count) {
    const Batch single = batches.run_single();
    for (const double seconds : single.seconds) {
      ++tail.counts[round_to_digits(seconds / batches.times_per_repetition(), 3)];
    }
    const double allowed_s = count >= wanted_singles ? usual_s : most_s;
    if (count >= least_singles && single.elapsed_s - started_s > allowed_s) break;
  }
  require_right_data(batches);
  return tail;
}

record::Soak soak(Batches& batches, Pattern pattern, double seconds, std::int64_t repetitions) {
  phase = "checking every transfer";
  record::Soak soaked;
  for (double elapsed_s = 0; soaked.checked == 0 || (elapsed_s < seconds && repetitions > 0);
       --repetitions) {
    batches.prepare(pattern.derive(soaked.checked));
    elapsed_s = batches.run_single().elapsed_s;
    const Inspection findings = batches.verify();
    if (soaked.failed == 0 && findings.wrong_transfers > 0) soaked.first_failure = findings.first;
    soaked.checked += batches.transfers_per_repetition();
    soaked.failed += std::min(findings.wrong_transfers, batches.transfers_per_repetition());
  }
  return soaked;
}

}  // namespace hopmark
