#include "jobs/search.hpp"

#include <fmt/format.h>

#include "engine/visits.hpp"
#include "jobs/bisection.hpp"
#include "jobs/gpu.hpp"
#include "jobs/heartbeat.hpp"

namespace hopmark {
namespace {

// A pair's ping-pong at any size.
class SizedPingPong {
 public:
  SizedPingPong(Library& library, Memory& memory, Team& team, const RankContext& context,
                Case which, Pattern pattern)
      : library_(library),
        memory_(memory),
        team_(team),
        context_(context),
        which_(std::move(which)),
        pattern_(pattern) {}

  double time_of(std::int64_t size) {
    const auto kernel = library_.make_kernel(inputs(size));
    Batches batches(*kernel, team_, which_, context_);
    return sample_briefly(batches, pattern_.derive(++visits_));
  }

  // A send that has once completed without its receive does not need it.
  bool waits(std::int64_t size) {
    constexpr int tries = 2;
    const auto probe = library_.make_probe(inputs(size));
    Batches batches(*probe, team_, which_, context_);
    for (int count = 0; count < tries; ++count) {
      try_once(batches, pattern_.derive(++visits_));
      if (!probe->has_waited()) return false;
    }
    return true;
  }

  [[nodiscard]] std::int64_t last_size() const { return which_.number(axis::size); }

 private:
  KernelInputs<Team> inputs(std::int64_t size) {
    which_.axes.front().second = size;
    return {which_, team_, memory_, context_.cache_bytes, context_.shares_cores};
  }

  Library& library_;
  Memory& memory_;
  Team& team_;
  const RankContext& context_;
  Case which_;
  Pattern pattern_;
  std::int64_t visits_ = 0;
};

void search(SizedPingPong& pingpong, const SearchTask& task, const RecordSink& sink) {
  const auto waits = [&](std::int64_t size) { return pingpong.waits(size); };
  Sizes onsets = find_onsets(task.from, task.to, waits);
  for (std::int64_t from = task.to; onsets.empty() && from < task.probe_to; from *= 2) {
    onsets = find_onsets(from, std::min(2 * from, task.probe_to), waits);
  }
  for (const std::int64_t size : onsets) sink(record::Candidate{size, true});
  if (!task.least_step) return;
  const auto time_of = [&](std::int64_t size) { return pingpong.time_of(size); };
  for (const std::int64_t size : find_steps(task.from, task.to, *task.least_step, time_of)) {
    sink(record::Candidate{size, false});
  }
}

}  // namespace

void run_search(Library& library, Memories& memories, RankContext context, const Plan& plan,
                const Job& job, const RecordSink& sink) {
  // The largest case has the longest timeout.
  const CaseId id = plan.size() - 1;
  Heartbeat heartbeat(job, sink);
  heartbeat.announce(id);
  context.on_progress = [&] { heartbeat.beat(); };

  const Case which = plan.at(id);
  if (const auto team =
          library.team_of(plan.benchmark(id).members(which, library.world().size()))) {
    Memory& memory = memories.of(own_memory(which, *team));
    context.on_ready = [&] { memory.settle(); };
    SizedPingPong pingpong(library, memory, *team, context, which,
                           Pattern(job.seed).derive(job.round));
    try {
      if (const auto* task = std::get_if<SearchTask>(&job.task)) {
        search(pingpong, *task, sink);
      } else {
        for (const std::int64_t size : std::get<MeasureTask>(job.task).probes)
          sink(record::Probe{0, size, pingpong.waits(size)});
      }
    } catch (const WrongData& finding) {
      sink(record::Search{
          0, fmt::format("wrong data at {} bytes: {}", pingpong.last_size(), finding.what())});
    }
  }
  library.rest();
}

}  // namespace hopmark
