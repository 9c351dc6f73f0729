#include "engine/batches.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/machine.hpp"
#include "stats/median.hpp"

namespace hopmark {
namespace {

// Tells whether the scheduler has given this thread's core to other work for a good part of the
// time. A library that chooses to sleep does not count.
class CoreWatch {
 public:
  [[nodiscard]] bool was_lost() const {
    constexpr double least_share = 0.75;
    return preemptions() > preemptions_ &&
           running_s() - running_s_ < least_share * (steady_seconds() - started_);
  }

 private:
  static long preemptions() {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nivcsw;
  }
  static double running_s() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  }

  double started_ = steady_seconds();
  long preemptions_ = preemptions();
  double running_s_ = running_s();
};

}  // namespace

double Batch::mean_s() const { return mean(seconds); }

Batches::Batches(Kernel& kernel, Team& team, Shape shape, const Station& station)
    : kernel_(kernel),
      team_(team),
      shape_(shape),
      station_(station),
      cpus_(allowed_cpus()),
      started_(station.clock()) {}

Batch Batches::run(std::int64_t repetitions) { return run(repetitions, 4); }

Batch Batches::run_single() { return run(1, 0); }

// Only what the scheduler did voids a batch. A stall within the library is part of its time.
Batch Batches::run(std::int64_t repetitions, int most_retries) {
  std::vector<Reading> readings = read_batch(repetitions);
  const auto is_disturbed = [&] {
    return !station_.shares_cores &&
           std::any_of(readings.begin(), readings.end(),
                       [](const Reading& each) { return each.lost_core; });
  };
  for (int retry = 0; (part_ranks_on_one_cpu(readings) || is_disturbed()) && retry < most_retries;
       ++retry) {
    readings = read_batch(repetitions);
  }
  Batch batch{{}, readings.front().elapsed_s, is_disturbed()};
  if (shape_ == Shape::pair) readings.resize(1);
  for (const Reading& reading : readings) batch.seconds.push_back(reading.seconds);
  return batch;
}

std::vector<Batches::Reading> Batches::read_batch(std::int64_t repetitions) {
  kernel_.arm(repetitions);
  const CoreWatch core;
  team_.barrier();
  const double start = station_.clock();
  kernel_.run(repetitions);
  const double end = station_.clock();

  std::vector<Reading> readings =
      team_.gather(Reading{end - start, end - started_, station_.machine, sched_getcpu(),
                           static_cast<int>(cpus_.size()), core.was_lost()});
  if (station_.on_progress) station_.on_progress();
  return readings;
}

// The scheduler may leave unbound ranks on one CPU while another is free. Their batch then times
// its time slices, not the library. Returns whether any rank had to move.
bool Batches::part_ranks_on_one_cpu(const std::vector<Reading>& readings) const {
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

Words Batches::verify() {
  const Check mismatch = kernel_.verify();
  Words findings = team_.gather_text(mismatch ? describe(*mismatch, station_.world_rank) : "");
  std::erase(findings, "");
  return findings;
}

std::optional<double> Batches::issue_share(std::int64_t epochs) {
  auto* phases = dynamic_cast<EpochKernel*>(&kernel_);
  if (phases == nullptr) return std::nullopt;

  std::vector<double> shares;
  shares.reserve(static_cast<std::size_t>(epochs));
  team_.barrier();
  for (std::int64_t epoch = 0; epoch < epochs; ++epoch) {
    const double start = station_.clock();
    phases->issue();
    const double issued = station_.clock();
    phases->close();
    const double closed = station_.clock();
    const double issuing = std::max(0.0, issued - start - station_.clock_step_s);
    const double closing = std::max(0.0, closed - issued - station_.clock_step_s);
    shares.push_back(issuing + closing > 0 ? issuing / (issuing + closing) : 0.5);
  }
  return mean(team_.gather(median(shares)));
}

}  // namespace hopmark
