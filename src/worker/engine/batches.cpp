#include "engine/batches.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "base/machine.hpp"
#include "protocol/job.hpp"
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
  static double running_s() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  }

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

}  // namespace

double Batch::mean_s() const { return mean(seconds); }

Batches::Batches(Kernel& kernel, Team& team, const Case& which, const RankContext& context)
    : kernel_(kernel),
      team_(team),
      benchmark_(*find_benchmark(which.benchmark)),
      context_(context),
      times_per_repetition_(benchmark_.times_per_repetition(which)),
      transfers_(std::llround(benchmark_.transfers(which)) *
                 (benchmark_.shape == Shape::ring ? team.size() : 1)),
      burst_(benchmark_.burst(which)),
      times_as_osu_(which.has(axis::timing("osu"))),
      is_first_like_rest_(benchmark_.timing != Timing::call_alone &&
                          !which.has(axis::buffers("single"))),
      cpus_(allowed_cpus()),
      started_(context.clock()) {
  // Ranks that share a core cannot all be running at one instant.
  const bool can_start_together = context.is_simulated || !context.shares_cores;
  if (benchmark_.timing == Timing::call_alone && !times_as_osu_ && can_start_together)
    common_start_.emplace(team, context);
}

std::int64_t Batches::most_repetitions() const {
  return std::min(largest_batch, kernel_.most_repetitions());
}

// A stall within the library voids no batch: it is part of the library's time.
Batch Batches::run(std::int64_t repetitions) {
  for (int retries = 0;;) {
    const Readings readings = read_batch(repetitions, context_.clock_cost_s);
    Batch batch = batch_of(readings);
    if (!batch.is_spoilt) return batch;
    if (batch.is_disturbed || std::ranges::none_of(readings, &Reading::had_page_faults)) {
      has_given_up_retries_ = has_given_up_retries_ || retries++ == most_retries;
      if (has_given_up_retries_) return batch;
    } else if ((faulting_s_ += std::max(batch.mean_s(), least_charge_s)) > most_faulting_s) {
      return batch;
    }
  }
}

Batch Batches::run_once(std::int64_t repetitions) {
  return batch_of(read_batch(repetitions, context_.clock_cost_s));
}

Batch Batches::run_single() { return batch_of(read_batch(1, 0)); }

Batch Batches::run_for_check() { return batch_of(read_batch(1, 0, false)); }

Batch Batches::batch_of(const Readings& readings) {
  const bool is_disturbed =
      !context_.shares_cores && std::ranges::any_of(readings, &Reading::lost_core);
  const bool had_page_faults =
      !context_.is_simulated && std::ranges::any_of(readings, &Reading::had_page_faults);
  Batch batch{{},
              readings.front().elapsed_s,
              is_disturbed,
              part_ranks_on_one_cpu(readings) || is_disturbed || had_page_faults};
  for (const Reading& reading : readings) batch.seconds.push_back(reading.seconds);
  if (benchmark_.timing == Timing::half_round_trip) batch.seconds.resize(1);
  if (times_as_osu_ && benchmark_.shape == Shape::pairs) batch.seconds.resize(readings.size() / 2);
  if (!times_as_osu_ && benchmark_.shape != Shape::ring)
    batch.seconds = {std::ranges::max(batch.seconds)};
  return batch;
}

Batches::Readings Batches::read_batch(std::int64_t repetitions, double clock_cost_s,
                                      bool may_repeat) {
  const bool is_alone = times_as_osu_ || benchmark_.timing == Timing::call_alone;
  kernel_.arm(repetitions);
  const SystemWatch system;
  CommonStart::Calls timed{};
  if (common_start_ && may_repeat) {
    timed = common_start_->time(kernel_, repetitions);
  } else {
    timed.seconds = is_alone ? time_each_after_barrier(repetitions) : time_together(repetitions);
  }
  const double clock_s = clock_cost_s * static_cast<double>(is_alone ? repetitions : 1);
  // A call that does nothing at all must still get a positive time.
  const Reading reading{std::max(timed.seconds - clock_s, timed.seconds / 10),
                        context_.clock() - started_,
                        context_.machine,
                        sched_getcpu(),
                        static_cast<int>(cpus_.size()),
                        system.lost_core() || timed.has_late_call,
                        system.had_page_faults()};
  kernel_.finish(repetitions);

  Readings readings = team_.gather(reading);
  if (context_.on_progress) context_.on_progress();
  return readings;
}

double Batches::time_together(std::int64_t repetitions) {
  team_.barrier();
  const double start = context_.clock();
  kernel_.run(repetitions);
  return context_.clock() - start;
}

double Batches::time_each_after_barrier(std::int64_t repetitions) {
  std::vector<double> times(static_cast<std::size_t>(repetitions));
  for (double& seconds : times) seconds = time_together(1);
  if (!times_as_osu_) times = team_.maxima(std::move(times));
  return std::accumulate(times.begin(), times.end(), 0.0);
}

// The scheduler may leave unbound ranks on one CPU while another is free. Their batch then times
// its time slices, not the library. Returns whether any rank had to move.
bool Batches::part_ranks_on_one_cpu(const Readings& readings) {
  std::map<std::uint64_t, int> ranks_on;
  for (const Reading& reading : readings) ++ranks_on[reading.machine];

  bool moved = false;
  std::set<std::pair<std::uint64_t, int>> taken;
  for (int rank = 0; const Reading& reading : readings) {
    const bool collides = !taken.emplace(reading.machine, reading.cpu).second;
    const bool must_move = collides && reading.cpus_allowed >= ranks_on[reading.machine];
    moved = moved || must_move;
    if (rank++ != team_.rank() || !must_move) continue;

    std::vector<int> free = cpus_;
    for (const Reading& other : readings) {
      if (other.machine == reading.machine) std::erase(free, other.cpu);
    }
    confine_to(free);
    confine_to(cpus_);
  }
  return moved;
}

Inspection Batches::verify() {
  const Check mismatch = kernel_.verify();
  const std::vector<std::int64_t> counts = team_.gather(mismatch ? mismatch->transfers : 0);
  const std::int64_t wrong = std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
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
  return mean(team_.gather(median(shares)));
}

}  // namespace hopmark
