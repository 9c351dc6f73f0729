#include "engine/common_start.hpp"

#include <algorithm>
#include <cmath>

namespace hopmark {
namespace {

constexpr int most_bad_starts_in_a_row = 8;

void put_first(auto& latest, double value) {
  std::shift_right(latest.begin(), latest.end(), 1);
  latest.front() = value;
}

}  // namespace

double CommonStart::common_now() const { return context_.common_clock->from_own(context_.clock()); }

// One reduction between two runs tells all ranks how the last went, and when the next starts.
CommonStart::Report CommonStart::exchange(double seconds, double lateness_s) {
  const Report mine{common_now(), context_.common_clock->good_until(), own_hearing_s_, seconds,
                    lateness_s};
  last_ = team_.combine(mine, [](const Report& a, const Report& b) {
    return Report{std::max(a.now, b.now), std::min(a.synchronize_at, b.synchronize_at),
                  std::max(a.hearing_s, b.hearing_s), std::max(a.seconds, b.seconds),
                  std::max(a.lateness_s, b.lateness_s)};
  });
  own_hearing_s_ = std::isinf(last_.synchronize_at) && last_.synchronize_at < 0
                       ? -1
                       : std::max(context_.clock_step_s, common_now() - last_.now);
  if (last_.hearing_s > 0) {
    if (lead_s_ == 0) hearings_s_.fill(last_.hearing_s);
    put_first(hearings_s_, last_.hearing_s);
    auto sorted = hearings_s_;
    std::ranges::sort(sorted);
    lead_s_ = 2 * sorted[sorted.size() / 2];
  }
  return last_;
}

void CommonStart::gather() { exchange(0, 0); }

// Spinning does not advance a simulated clock.
double CommonStart::wait_until(double common_s, bool drives_progress) {
  const double until = context_.common_clock->to_own(common_s);
  while (true) {
    const double now = context_.clock();
    if (now >= until) return now;
    if (context_.sleep) {
      context_.sleep(std::max(until - now, context_.clock_step_s));
    } else if (drives_progress) {
      team_.drive_progress();
    }
  }
}

double CommonStart::await() {
  if (last_.now > last_.synchronize_at) {
    context_.common_clock->synchronize(team_, context_.clock, context_.clock_step_s);
    gather();
  }
  while (lead_s_ == 0) gather();
  start_ = last_.now + lead_s_;
  return began_ = wait_until(start_, false);
}

// Among a thousand ranks, some rank is in a timer tick at every start. So a start is bad only if it
// is clearly worse than the best of the last few.
bool CommonStart::was_good(double seconds, std::int64_t repetitions) {
  const auto count = static_cast<double>(repetitions);
  // A rank that is done early must not send into what the others are still doing.
  wait_until(start_ + repetition_s_ * count, true);

  const double lead_s = lead_s_;
  const Report worst = exchange(seconds, context_.common_clock->from_own(began_) - start_);
  repetition_s_ = worst.seconds / count;
  const double tolerance_s = std::max(3 * context_.clock_step_s, lead_s / 100);
  const bool is_bad = worst.lateness_s > tolerance_s + 2 * std::ranges::min(latenesses_s_);
  // A longer lead mends the lateness of a rank that heard of the start too late.
  if (worst.hearing_s <= lead_s) put_first(latenesses_s_, worst.lateness_s);
  if (is_bad && ++bad_starts_in_a_row_ < most_bad_starts_in_a_row) return false;
  bad_starts_in_a_row_ = 0;
  if (worst.lateness_s > std::max(tolerance_s, worst.seconds / 2)) has_counted_late_run_ = true;
  return true;
}

}  // namespace hopmark
