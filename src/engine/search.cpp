#include "engine/search.hpp"

#include <fmt/format.h>

#include "engine/bisection.hpp"
#include "engine/passes.hpp"

namespace hopmark {
namespace {

// A pair's ping-pong at any size.
class Sizer {
 public:
  Sizer(Library& library, Team& team, const Station& station, Case which, Pattern pattern)
      : library_(library),
        team_(team),
        station_(station),
        which_(std::move(which)),
        pattern_(pattern) {}

  double time_of(std::int64_t size) {
    const auto kernel = library_.make_kernel(job(size));
    Batches batches(*kernel, team_, which_, station_);
    return sample_briefly(batches, pattern_.derive(++visits_));
  }

  // A send that has once completed without its receive does not need it.
  bool waits(std::int64_t size) {
    constexpr int tries = 2;
    const auto probe = library_.make_probe(job(size));
    Batches batches(*probe, team_, which_, station_);
    for (int count = 0; count < tries; ++count) {
      try_once(batches, pattern_.derive(++visits_));
      if (!probe->has_waited()) return false;
    }
    return true;
  }

  [[nodiscard]] std::int64_t last_size() const { return which_.number(axis::size); }

 private:
  Job<Team> job(std::int64_t size) {
    which_.axes.front().second = size;
    return {which_, team_, memory_, station_.cache_bytes, station_.shares_cores};
  }

  Library& library_;
  Team& team_;
  const Station& station_;
  Case which_;
  Pattern pattern_;
  HostMemory memory_;
  std::int64_t visits_ = 0;
};

void search(Sizer& sizer, const SearchOrder& order, const RecordSink& sink) {
  const auto waits = [&](std::int64_t size) { return sizer.waits(size); };
  Sizes onsets = find_onsets(order.from, order.to, waits);
  for (std::int64_t from = order.to; onsets.empty() && from < order.probe_to; from *= 2) {
    onsets = find_onsets(from, std::min(2 * from, order.probe_to), waits);
  }
  for (const std::int64_t size : onsets) sink(record::Suspect{size, true});
  if (!order.least_step) return;
  const auto time_of = [&](std::int64_t size) { return sizer.time_of(size); };
  for (const std::int64_t size : find_steps(order.from, order.to, *order.least_step, time_of)) {
    sink(record::Suspect{size, false});
  }
}

}  // namespace

void run_search(Library& library, Station station, const Plan& plan, const Assignment& assignment,
                const RecordSink& sink) {
  // The largest case has the longest timeout.
  const CaseId id = plan.size() - 1;
  double announced = steady_seconds();
  sink(record::Working{id});
  station.on_progress = [&] {
    if (steady_seconds() - announced < assignment.heartbeat_s()) return;
    announced = steady_seconds();
    sink(record::Working{id});
  };

  const Case which = plan.at(id);
  if (const auto team =
          library.team_of(plan.benchmark(id).members(which, library.world().size()))) {
    Sizer sizer(library, *team, station, which, Pattern(assignment.seed).derive(assignment.round));
    try {
      if (assignment.search) search(sizer, *assignment.search, sink);
      for (const std::int64_t size : assignment.probes)
        sink(record::Probe{assignment.launch, size, sizer.waits(size)});
    } catch (const WrongData& finding) {
      sink(record::Search{
          0, fmt::format("wrong data at {} bytes: {}", sizer.last_size(), finding.what())});
    }
  }
  library.rest();
}

}  // namespace hopmark
