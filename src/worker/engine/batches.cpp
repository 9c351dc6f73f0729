#include "engine/batches.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/machine.hpp"
#include "engine/common_start.hpp"
#include "protocol/job.hpp"
#include "ranks/cpu_assignment.hpp"
#include "stats/median.hpp"

namespace hopmark {
namespace {

// What the system has done to this thread since the watch was made.
class SystemWatch {
 public:
  // The scheduler gave the core to other work for a good part of the time. A library that chooses
  // to sleep does not count.
  [[nodiscard]] bool lost_core() const {
    constexpr double least_share = 0.75;
    return usage().ru_nivcsw > usage_.ru_nivcsw &&
           running_s() - running_s_ < least_share * (steady_seconds() - started_);
  }
  [[nodiscard]] bool had_page_faults() const { return usage().ru_minflt > usage_.ru_minflt; }

 private:
  static rusage usage() {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return usage;
  }
  static double running_s() { return cpu_seconds(CLOCK_THREAD_CPUTIME_ID); }

  double started_ = steady_seconds();
  rusage usage_ = usage();
  double running_s_ = running_s();
};

constexpr int most_retries = 4;
// A library touches its pools for the first time over hundreds of messages, at a pace that looks
// steady. One that still faults after this long always will, and that is part of its time.
constexpr double most_faulting_s = 0.02;
constexpr double least_charge_s = 1e-4;

constexpr std::int64_t largest_batch = 1 << 14;
static_assert((1 + most_retries) * (std::int64_t{1} << max_stage) +
                  most_faulting_s / least_charge_s * largest_batch <
              max_repetitions_per_pattern);

bool times_as_osu(const Case& which) { return which.has(axis::timing("osu")); }

// Between hosts, a barrier's skew would show in a batch too. Ranks that share a core cannot all be
// running at one instant.
std::unique_ptr<Start> start_for(const Case& which, Team& team, const RankContext& context) {
  const Benchmark& benchmark = *find_benchmark(which.benchmark);
  const bool needs_instant = benchmark.timing == Timing::call_alone || context.spans_hosts;
  if (needs_instant && benchmark.api.has_messages && !times_as_osu(which) &&
      (!context.shares_cores || context.is_simulated))
    return std::make_unique<CommonStart>(team, context);
  return std::make_unique<StartAfterBarrier>(team, context);
}

double target_for(const Kernel& kernel, Team& team, const RankContext& context) {
  constexpr double clock_steps = 200;
  return std::max(clock_steps * context.clock_step_s, kernel.slows_other_messages()
                                                          ? batch_to_hide_skew_s(team, context)
                                                          : context.least_batch_s);
}

}  // namespace

Batches::Batches(Kernel& kernel, Team& team, const Case& which, const RankContext& context)
    : kernel_(kernel),
      team_(team),
      benchmark_(*find_benchmark(which.benchmark)),
      context_(context),
      times_per_repetition_(benchmark_.times_per_repetition(which)),
      transfers_(std::llround(benchmark_.transfers(which)) *
                 (benchmark_.shape == Shape::ring ? team.size() : 1)),
      burst_(benchmark_.burst(which)),
      starts_each_(times_as_osu(which) || benchmark_.timing == Timing::call_alone),
      waits_for_all_(starts_each_ && !times_as_osu(which)),
      is_first_like_rest_(benchmark_.timing != Timing::call_alone &&
                          !which.has(axis::buffers("single"))),
      averages_(times_as_osu(which) || benchmark_.shape == Shape::ring),
      timed_ranks_(team.size()),
      target_s_(target_for(kernel, team, context)),
      start_(start_for(which, team, context)),
      cpus_(context.is_simulated ? std::vector{0} : allowed_cpus()),
      started_(context.clock()) {
  if (benchmark_.timing == Timing::half_round_trip) timed_ranks_ = 1;
  if (times_as_osu(which) && benchmark_.shape == Shape::pairs) timed_ranks_ /= 2;
}

std::int64_t Batches::most_repetitions() const {
  return std::min(largest_batch, kernel_.most_repetitions());
}

// A stall within the library voids no batch: it is part of the library's time.
Batch Batches::run(std::int64_t repetitions) {
  for (int retries = 0;;) {
    const Batch batch = run_once(repetitions);
    if (!batch.is_spoilt) return batch;
    if (batch.is_disturbed || !batch.had_page_faults) {
      has_given_up_retries_ = has_given_up_retries_ || retries++ == most_retries;
      if (has_given_up_retries_) return batch;
    } else if ((faulting_s_ += std::max(batch.seconds, least_charge_s)) > most_faulting_s) {
      return batch;
    }
  }
}

Batch Batches::run_once(std::int64_t repetitions) {
  return run_batch(repetitions, context_.clock_cost_s);
}

Batch Batches::run_single() { return run_batch(1, 0); }

Batch Batches::run_for_check() { return run_batch(1, 0, false); }

Batch Batches::run_batch(std::int64_t repetitions, double clock_cost_s, bool may_repeat) {
  const Runs runs = starts_each_ ? Runs{repetitions, 1, may_repeat} : Runs{1, repetitions};
  kernel_.arm(repetitions);
  context_.on_ready();
  const SystemWatch system;
  std::vector<double> times_s = time_runs(kernel_, *start_, runs, context_.clock);
  if (waits_for_all_ && runs.count > 1) times_s = team_.maxima(std::move(times_s));
  const double seconds = std::accumulate(times_s.begin(), times_s.end(), 0.0);
  // A call that does nothing at all must still get a positive time.
  const double own_s =
      std::max(seconds - clock_cost_s * static_cast<double>(runs.count), seconds / 10);
  const bool was_late = start_->take_lateness();
  const Reading mine{team_.rank() < timed_ranks_ ? own_s : 0, context_.clock() - started_,
                     was_late || (!context_.shares_cores && system.lost_core()),
                     !context_.is_simulated && system.had_page_faults(), cpus_.size() > 1};
  const int cpu = sched_getcpu();
  kernel_.finish(repetitions);

  const Reading all = team_.combine(mine, [this](const Reading& a, const Reading& b) {
    return Reading{averages_ ? a.seconds + b.seconds : std::max(a.seconds, b.seconds), a.elapsed_s,
                   a.lost_core || b.lost_core, a.had_page_faults || b.had_page_faults,
                   a.is_unbound || b.is_unbound};
  });
  const bool has_moved =
      all.is_unbound && part_ranks_on_one_cpu(team_, context_.machine, cpu, cpus_);
  if (context_.on_progress) context_.on_progress();
  return {all.seconds / (averages_ ? timed_ranks_ : 1),
          own_s,
          all.elapsed_s,
          all.lost_core,
          all.had_page_faults,
          has_moved || all.lost_core || all.had_page_faults};
}

std::vector<double> Batches::times_by_rank(const Batch& batch) {
  std::vector<double> times = averages_ ? team_.gather(batch.own_s) : std::vector<double>();
  times.resize(std::min(times.size(), static_cast<std::size_t>(timed_ranks_)));
  return times.empty() ? std::vector{batch.seconds} : times;
}

Inspection Batches::verify() {
  const Check mismatch = kernel_.verify();
  const std::int64_t wrong = team_.combine(mismatch ? mismatch->transfers : 0, std::plus());
  if (wrong == 0) return {};
  return {team_.first_text(mismatch ? describe(*mismatch, context_.world_rank) : ""), wrong};
}

double Batches::issue_share(std::int64_t epochs) {
  auto& phases = dynamic_cast<EpochKernel&>(kernel_);
  std::vector<double> shares;
  shares.reserve(static_cast<std::size_t>(epochs));
  team_.barrier();
  for (std::int64_t epoch = 0; epoch < epochs; ++epoch) {
    const double start = context_.clock();
    phases.issue();
    const double issued = context_.clock();
    phases.close();
    const double closed = context_.clock();
    const double issuing = std::max(0.0, issued - start - context_.clock_cost_s);
    const double closing = std::max(0.0, closed - issued - context_.clock_cost_s);
    shares.push_back(issuing + closing > 0 ? issuing / (issuing + closing) : 0.5);
  }
  return team_.sum(median(shares)) / team_.size();
}

}  // namespace hopmark
