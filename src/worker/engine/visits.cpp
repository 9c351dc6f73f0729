#include "engine/visits.hpp"

#include <algorithm>
#include <cmath>

#include "base/units.hpp"
#include "ranks/phase.hpp"
#include "stats/median.hpp"

namespace hopmark {
namespace {

void require_right_data(Batches& batches) {
  phase = "checking the data";
  if (const Inspection findings = batches.verify(); findings.wrong_transfers > 0) {
    throw WrongData(findings.first);
  }
}

// With a payload of its own, since other transfers would cover up a fault.
Batch check_single(Batches& batches, Pattern pattern) {
  phase = "making a single repetition";
  const bool bears_more = batches.prepare_for_one(pattern);
  Batch single = batches.run_for_check();
  require_right_data(batches);
  if (!bears_more) batches.prepare(pattern);
  return single;
}

Batch total_of(const std::vector<Batch>& made) {
  Batch total{};
  for (const Batch& batch : made) {
    total.seconds += batch.seconds;
    total.own_s += batch.own_s;
  }
  return total;
}

void name_extreme_ranks(record::Visit& visit, Batches& batches, const std::vector<Batch>& samples) {
  const std::vector<double> totals_s = batches.times_by_rank(total_of(samples));
  const auto slowest = std::ranges::max_element(totals_s);
  visit.slowest_rank = static_cast<int>(slowest - totals_s.begin());
  visit.slowest_ratio = *slowest / mean(totals_s);
  visit.fastest_ratio = std::ranges::min(totals_s) / mean(totals_s);
}

// Times the transfer, as much work as takes the same time, and both together.
void add_overlap(record::Visit& visit, Batches& batches, double each_s, std::int64_t batch) {
  auto& kernel = dynamic_cast<OverlapKernel&>(batches.kernel());
  phase = "timing";
  const auto time_of = [&](bool transfers, std::int64_t units, std::int64_t repetitions) {
    kernel.combine(transfers, units);
    return batches.run(repetitions).seconds;
  };
  constexpr std::int64_t trial_units = 100'000;
  const double unit_s =
      std::max(time_of(false, trial_units, 1), batches.clock_step_s()) / trial_units;
  const std::int64_t units = std::llround(std::ceil(each_s / unit_s));
  std::vector<double> shares;
  std::vector<double> works_s;
  std::vector<double> boths_s;
  while (shares.size() < 3) {
    const double work_s = time_of(false, units, batch);
    const double transfer_s = time_of(true, 0, batch);
    const double both_s = time_of(true, units, batch);
    shares.push_back((work_s + transfer_s - both_s) / std::min(work_s, transfer_s));
    works_s.push_back(work_s / static_cast<double>(batch));
    boths_s.push_back(both_s / static_cast<double>(batch));
  }
  require_right_data(batches);
  kernel.combine(true, 0);
  visit.overlap = round_to_digits(std::clamp(median(shares), 0.0, 1.0), 3);
  visit.compute_s = round_to_digits(median(works_s), 5);
  visit.overall_s = round_to_digits(median(boths_s), 5);
}

// They come in batches of a few milliseconds, so that a hang still shows.
std::vector<Batch> run_exactly(Batches& batches, std::int64_t repetitions, double each_s,
                               Pattern pattern) {
  constexpr double longest_batch_s = 0.01;
  std::vector<Batch> made;
  for (std::int64_t done = 0, unchecked = 0; done < repetitions;) {
    const std::int64_t fitting = std::llround(longest_batch_s / std::max(each_s, 1e-9));
    const std::int64_t now = std::min(
        std::clamp<std::int64_t>(fitting, 1, batches.most_repetitions()), repetitions - done);
    each_s = made.emplace_back(batches.run_once(now)).seconds / static_cast<double>(now);
    done += now;
    if ((unchecked += now) > max_repetitions_per_pattern / 8 && done < repetitions) {
      require_right_data(batches);
      batches.prepare(pattern.derive(done));
      unchecked = 0;
    }
  }
  return made;
}

}  // namespace

Sampled sample_times(Batches& batches, Pattern pattern, const VisitLength& length) {
  const Stages stages = run_stages(batches, check_single(batches, pattern), length);
  const bool has_looped = stages.each_s.size() > 1;
  if (has_looped) require_right_data(batches);

  record::Visit visit;
  visit.repetitions = stages.repetitions;
  visit.warm_up = has_looped ? stages.repetitions * std::ssize(stages.samples) : 0;
  const double times = static_cast<double>(stages.repetitions) * batches.times_per_repetition();
  for (const Batch& batch : stages.samples) {
    visit.times_s.push_back(round_to_digits(batch.seconds / times, 5));
    if (batch.is_disturbed) visit.disturbed = true;
  }
  const std::int64_t batch = std::min(stages.repetitions, batches.most_repetitions());
  if (batches.benchmark().timing == Timing::epoch) {
    // The split takes further epochs, and the audits give enough of it for slow ones.
    constexpr double slow_epoch_s = 1e-3;
    phase = "timing";
    if (!length.stage || stages.each_s.back() < slow_epoch_s || batches.context().is_simulated)
      visit.issue_share = batches.issue_share(batch);
  } else if (batches.benchmark().shape == Shape::ring) {
    name_extreme_ranks(visit, batches, stages.samples);
  } else if (dynamic_cast<OverlapKernel*>(&batches.kernel()) != nullptr) {
    const double each_s = stages.each_s.back();
    const auto fitting = std::llround(std::ceil(batches.target_s() / each_s));
    add_overlap(visit, batches, each_s, std::min<std::int64_t>(batch, fitting));
  }
  // Between batches only a buffer's ends are poisoned. This finds transfers that have come to
  // leave out its middle.
  if (has_looped && !batches.context().is_simulated) check_single(batches, pattern.poison());

  // A late stage that lost the core would make a slow start look no slower than the rest.
  if (stages.was_disturbed && length.stage) return {visit, {}};
  record::Stages profile{.noise = stages.noise(), .is_audit = !length.stage};
  for (const double seconds : stages.each_s) profile.each_s.push_back(round_to_digits(seconds, 4));
  return {visit, profile};
}

double sample_briefly(Batches& batches, Pattern pattern) {
  phase = "timing";
  batches.prepare(pattern);
  const double target_s = std::max(30e-6, 200 * batches.clock_step_s());
  double best_s = std::max(batches.run_single().seconds, batches.clock_step_s());
  // A long repetition is a batch by itself, and one of them has warmed the caches.
  for (int count = best_s > 20 * target_s ? 1 : 3; count > 0; --count) {
    const double repetitions =
        std::min(std::ceil(target_s / best_s), static_cast<double>(batches.most_repetitions()));
    best_s = std::min(best_s, batches.run(std::llround(repetitions)).seconds / repetitions);
  }
  require_right_data(batches);
  return best_s;
}

void try_once(Batches& batches, Pattern pattern) { check_single(batches, pattern); }

record::Visit sample_counted(Batches& batches, Pattern pattern, const Counts& counts) {
  constexpr double default_sample_s = 0.02;
  const Batch first = check_single(batches, pattern);
  double each_s = first.seconds;
  if (!counts.warm_up) {
    each_s = run_stages(batches, first, {std::nullopt, default_sample_s / 4}).each_s.back();
  } else if (*counts.warm_up > 0) {
    phase = "warming up";
    each_s = total_of(run_exactly(batches, *counts.warm_up, each_s, pattern)).seconds /
             static_cast<double>(*counts.warm_up);
  }

  phase = "timing";
  record::Visit visit;
  visit.repetitions =
      counts.timed.value_or(std::llround(std::ceil(default_sample_s / std::max(each_s, 1e-7))));
  const double times = static_cast<double>(visit.repetitions) * batches.times_per_repetition();
  const std::vector<Batch> made =
      run_exactly(batches, visit.repetitions, each_s, pattern.derive(0));
  visit.times_s = {std::max(total_of(made).seconds, batches.clock_step_s()) / times};
  name_extreme_ranks(visit, batches, made);
  require_right_data(batches);
  if (dynamic_cast<OverlapKernel*>(&batches.kernel()) != nullptr) {
    add_overlap(visit, batches, visit.times_s.front(),
                std::clamp<std::int64_t>(visit.repetitions / 8, 1, batches.most_repetitions()));
  }
  check_single(batches, pattern.poison());

  if (counts.checks_each) {
    const record::Soak soaked = soak(batches, pattern, HUGE_VAL, visit.repetitions);
    if (soaked.first_failure) throw WrongData(*soaked.first_failure);
  }
  return visit;
}

record::Visit sample_startup(Batches& batches, Pattern pattern) {
  check_single(batches, pattern);
  Team& team = batches.team();
  const double own_s = batches.context().startup_s;
  const double slowest_s = team.maximum(own_s);
  record::Visit visit;
  visit.repetitions = 1;
  visit.times_s = {round_to_digits(slowest_s, 5)};
  visit.fastest_ratio = -team.maximum(-own_s) / slowest_s;
  visit.mean_ratio = team.sum(own_s) / team.size() / slowest_s;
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
    for (const double seconds : batches.times_by_rank(single)) {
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
    batches.prepare_for_one(pattern.derive(soaked.checked));
    elapsed_s = batches.run_for_check().elapsed_s;
    const Inspection findings = batches.verify();
    if (soaked.failed == 0 && findings.wrong_transfers > 0) soaked.first_failure = findings.first;
    soaked.checked += batches.transfers_per_repetition();
    soaked.failed += std::min(findings.wrong_transfers, batches.transfers_per_repetition());
  }
  return soaked;
}

}  // namespace hopmark
