// Linked before a worker, this replaces its visits by long loops, so that those can take turns with
// the real worker. A benchmark without a loop of its own gets one around hopmark's kernel.

#include "jobs/heartbeat.hpp"
#include "jobs/itinerary.hpp"
#include "jobs/measure.hpp"

#ifdef BARE_API_shmem
#include "shmem_loops.hpp"
#else
#include "mpi_loops.hpp"
#endif

namespace hopmark {
namespace {

double around_kernel(Kernel& kernel, Team& team, const Benchmark& benchmark, const Case& which) {
  kernel.prepare(Pattern(1));
#ifndef BARE_API_shmem
  if (benchmark.timing == Timing::call_alone) {
    return bare::by_timetable(static_cast<int>(which.number_or(axis::size, 0)),
                              [&] { kernel.run(1); });
  }
#endif
  return bare::long_loop([&](std::int64_t repetitions) {
           double seconds = 0;
           for (std::int64_t now = 0; repetitions > 0; repetitions -= now) {
             now = std::min(repetitions, kernel.most_repetitions());
             kernel.arm(now);
             team.barrier();
             const double start = bare::now();
             kernel.run(now);
             seconds += bare::now() - start;
             kernel.finish(now);
             team.barrier();
           }
           if (benchmark.timing == Timing::half_round_trip) return team.of_rank_0(seconds);
           return benchmark.shape == Shape::ring ? team.sum(seconds) / team.size()
                                                 : team.maximum(seconds);
         }) /
         benchmark.times_per_repetition(which);
}

}  // namespace

void measure_cases(Library& library, Memories& memories, const RankContext& context,
                   const Plan& plan, const std::vector<CaseId>& cases, const Job& job, Turns& turns,
                   const RecordSink& sink) {
#ifndef BARE_API_shmem
  bare::take_gpu();
#endif
  Team& world = library.world();
  Heartbeat heartbeat(job, sink);
  Itinerary itinerary(plan, std::get<MeasureTask>(job.task), cases, Pattern(job.round));
  while (const auto stop = turns.begin_visit(turns.leads() ? itinerary.next() : std::nullopt)) {
    heartbeat.announce(stop->id);
    const Case which = plan.at(stop->id);
    const Benchmark& benchmark = plan.benchmark(stop->id);
    const double start = bare::now();
    record::Visit visit;
    visit.case_id = stop->id;
    try {
      const auto own = bare::loops().find(which.benchmark);
      if (own != bare::loops().end() && std::getenv("AROUND_KERNEL") == nullptr) {
        visit.times_s = {own->second(world.rank(), static_cast<int>(which.number(axis::size)))};
      } else {
        library.reserve(std::llround(benchmark.footprint(which, context.cache_bytes)));
        const auto kernel =
            library.make_kernel({which, world, memories.of("host"), context.cache_bytes, false});
        visit.times_s = {around_kernel(*kernel, world, benchmark, which)};
      }
      sink(visit);
    } catch (const Unsupported& reason) {
      sink(record::Failure{job.setup, stop->id, Status::unsupported, reason.what()});
    }
    const double spent_s = turns.end_visit(world.of_rank_0(bare::now() - start));
    if (turns.leads()) itinerary.note(visit.times_s.empty() ? HUGE_VAL : spent_s, 0);
  }
}

}  // namespace hopmark
