#include "engine/common_start.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace hopmark {
namespace {

constexpr int clock_exchanges = 8;
// Two clocks that differ by 50 ppm drift 0.1 µs apart in this time.
constexpr double synchronized_for_s = 2e-3;
constexpr int most_late_calls_in_a_row = 8;

}  // namespace

CommonStart::CommonStart(Team& team, const RankContext& context) : team_(team), context_(context) {
  synchronize_clocks();
  double needed_s = HUGE_VAL;
  for (int trial = 0; trial < 2; ++trial) {
    synchronized_at_ = team_.maximum(common_now());
    needed_s = std::min(needed_s, team_.maximum(common_now() - synchronized_at_));
  }
  lead_s_ = 2 * needed_s;
}

// Rank 0's time spreads down a binomial tree. A reading that a rank asks for was taken between its
// question and the answer, which bounds its offset from both sides.
void CommonStart::synchronize_clocks() {
  const int rank = team_.rank();
  const auto ranks = static_cast<unsigned>(team_.size());
  const int span = rank == 0 ? static_cast<int>(std::bit_ceil(ranks)) : rank & -rank;
  if (rank > 0) {
    double low = -HUGE_VAL;
    double high = HUGE_VAL;
    // The first question waits until the other rank is ready.
    for (int exchange = 0; exchange <= clock_exchanges; ++exchange) {
      const double asked = context_.clock();
      team_.send(rank - span, 0);
      const double theirs = team_.receive(rank - span);
      low = std::max(low, theirs - context_.clock());
      high = std::min(high, theirs - asked);
    }
    // Ranks that read one clock are whole seconds apart.
    offset_s_ = std::ceil(low) <= high ? std::ceil(low) : (low + high) / 2;
  }
  for (int step = span / 2; step > 0; step /= 2) {
    for (int exchange = 0; exchange <= clock_exchanges && rank + step < team_.size(); ++exchange) {
      team_.receive(rank + step);
      team_.send(rank + step, common_now());
    }
  }
}

double CommonStart::wait_until(double common_s, bool drives_progress) {
  const double until = common_s - offset_s_;
  while (true) {
    if (const double now = context_.clock(); now >= until) return now;
    if (drives_progress) team_.drive_progress();
  }
}

// One reduction between two calls tells all ranks how the last went, and when the next starts.
CommonStart::Calls CommonStart::time(Kernel& kernel, std::int64_t calls) {
  Calls result{0, false};
  double now = team_.maximum(common_now());
  for (int late_in_a_row = 0; calls > 0;) {
    if (kernel.overwrites_input()) {
      kernel.restore_input();
      now = team_.maximum(common_now());
    }
    if (now - synchronized_at_ > synchronized_for_s) {
      synchronize_clocks();
      now = synchronized_at_ = team_.maximum(common_now());
    }
    const double start = now + lead_s_;
    const double needed_s = common_now() - now;
    const double began = wait_until(start, false);
    kernel.run(1);
    const double seconds = context_.clock() - began;
    // A rank that is done early must not send into the call that others are still making.
    wait_until(start + last_call_s_, true);

    const std::vector<double> worst =
        team_.maxima({common_now(), seconds, began + offset_s_ - start, needed_s});
    now = worst[0];
    last_call_s_ = worst[1];
    const double tolerance_s = std::max(3 * context_.clock_step_s, lead_s_ / 100);
    const bool is_late = worst[2] > tolerance_s;
    lead_s_ = worst[3] > lead_s_ ? 1.5 * lead_s_ + tolerance_s : 0.9 * lead_s_ + 0.2 * worst[3];
    if (is_late && ++late_in_a_row < most_late_calls_in_a_row) continue;
    result.seconds += last_call_s_;
    result.has_late_call = result.has_late_call || is_late;
    late_in_a_row = 0;
    --calls;
  }
  return result;
}

}  // namespace hopmark
