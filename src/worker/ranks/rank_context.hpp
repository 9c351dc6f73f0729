#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "base/clock.hpp"
#include "ranks/common_clock.hpp"

namespace hopmark {

// What a rank's measurements depend on, apart from its kernel and its team.
struct RankContext {
  Clock clock;
  double clock_step_s = 0;  // the coarsest of all ranks
  double clock_cost_s = 0;
  std::int64_t cache_bytes = 0;  // the largest last-level cache of all ranks
  int world_rank = 0;
  std::uint64_t machine = 0;  // equal for ranks that share CPUs
  bool shares_cores = false;  // so losing one is to be expected
  bool is_simulated = false;
  double startup_s = 0;  // that this rank took to start the library
  bool spans_hosts = false;
  // The least time of a batch, whatever the clock. It lies far above the skew of a barrier.
  double least_batch_s = 60e-6;
  std::shared_ptr<CommonClock> common_clock = std::make_shared<CommonClock>();
  std::function<void(double)> sleep{};     // for a simulated clock, which spinning does not advance
  std::function<void()> on_progress{};     // called after each batch
  std::function<void()> on_ready = [] {};  // called before each, once its buffers are written
};

}  // namespace hopmark
