#include "jobs/link_test.hpp"

#include <algorithm>

#include "base/units.hpp"
#include "catalog/memory.hpp"
#include "engine/timing.hpp"
#include "stats/median.hpp"

namespace hopmark {
namespace {

struct Trips {
  std::int64_t to_warm_up;
  int samples;
  std::int64_t in_a_sample;
};

constexpr std::int64_t small_size = 8;
constexpr Trips small_trips{32, 7, 8};
constexpr Trips large_trips{1, 5, 1};
// A simulation has no noise to average, and nothing to warm.
constexpr Trips simulated_trips{0, 1, 1};

// Each side sends what it has received, so a check covers every transfer before it. That takes a
// CPU that can count the trips in the payload.
Case pingpong_in(const std::string& memory, std::int64_t size) {
  return {"p2p.pingpong",
          {{axis::size, size},
           {axis::mode, "standard"},
           {axis::buffers, lies_on_gpu(memory) ? "hot" : "echo"},
           {axis::memory, memory}}};
}

// Half the round trip. The first trip makes the connection.
double time_of(Kernel& kernel, Memory& memory, const Trips& trips, const RankContext& context,
               Pattern pattern, Check& wrong) {
  // The trip before it has brought both ranks here.
  Start at_once(context);
  const auto run = [&](std::int64_t count) {
    kernel.arm(count);
    memory.settle();
    return time_runs(kernel, at_once, {1, count}, context.clock).front() /
           static_cast<double>(2 * count);
  };
  kernel.prepare(pattern);
  run(1);
  add_check(wrong, kernel.verify());
  if (trips.to_warm_up > 0) run(trips.to_warm_up);
  std::vector<double> samples(static_cast<std::size_t>(trips.samples));
  for (double& seconds : samples) seconds = run(trips.in_a_sample);
  add_check(wrong, kernel.verify());
  // The buffers hold the payload by now, and would hide transfers that leave out a part of it.
  if (trips.samples > 1) {
    kernel.prepare(pattern.poison());
    run(1);
    add_check(wrong, kernel.verify());
  }
  return median(samples);
}

}  // namespace

record::Link test_link(Library& library, Team& pair, const RankContext& context, Memory& memory,
                       const std::string& kind, std::int64_t size, Pattern pattern) {
  Check wrong;
  const auto measure = [&](std::int64_t bytes, const Trips& trips) {
    const Case which = pingpong_in(kind, bytes);
    const auto kernel =
        library.make_kernel({which, pair, memory, context.cache_bytes, context.shares_cores});
    const double seconds = time_of(*kernel, memory, context.is_simulated ? simulated_trips : trips,
                                   context, pattern.derive(bytes), wrong);
    return std::max(seconds, context.clock_step_s / 100);
  };
  const double latency_s = measure(small_size, small_trips);
  const double large_s = measure(size, large_trips);

  record::Link link;
  if (wrong) {
    link.status = Status::wrong;
    link.detail = describe(*wrong, context.world_rank);
    return link;
  }
  // A disturbed latency must not pass for a great rate.
  const double least_share = context.is_simulated ? 1e-4 : 0.8;
  link.latency_s = round_to_digits(latency_s, 5);
  link.bytes_per_s = round_to_digits(
      static_cast<double>(size - small_size) / std::max(large_s - latency_s, least_share * large_s),
      5);
  return link;
}

}  // namespace hopmark
