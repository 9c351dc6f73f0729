#include "ranks/common_clock.hpp"

#include <algorithm>
#include <bit>

namespace hopmark {
namespace {

constexpr int most_exchanges = 9;
// Until the drift is known: two clocks that differ by 50 ppm part by 10 ns in this time.
constexpr double shortest_span_s = 2e-4;
// A time server changes a clock's rate now and then.
constexpr double longest_span_s = 0.02;
// Ranks that read one clock only make sure that they do.
constexpr double span_of_one_clock_s = 1;

}  // namespace

// Rank 0's time spreads down a binomial tree. A reading that a rank asks for was taken between its
// question and the answer, which bounds its offset from both sides.
void CommonClock::synchronize(Team& team, const Clock& clock, double clock_step_s) {
  const int rank = team.rank();
  const auto ranks = static_cast<unsigned>(team.size());
  const int span = rank == 0 ? static_cast<int>(std::bit_ceil(ranks)) : rank & -rank;
  good_until_ = HUGE_VAL;
  if (rank > 0) {
    double least_s = -HUGE_VAL;
    double most_s = HUGE_VAL;
    double last_trip_s = 0;
    // A network that takes the same time twice has no noise to outwait.
    for (int left = most_exchanges; left-- > 0;) {
      const double asked = clock();
      team.send(rank - span, left);
      const double theirs = team.receive(rank - span);
      const double answered = clock();
      least_s = std::max(least_s, theirs - answered);
      most_s = std::min(most_s, theirs - asked);
      if (std::abs(answered - asked - last_trip_s) < clock_step_s / 2) left = std::min(left, 1);
      last_trip_s = answered - asked;
    }
    learn(clock(), least_s, most_s);
  }
  for (int step = span / 2; step > 0; step /= 2) {
    for (bool has_more = rank + step < team.size(); has_more;) {
      has_more = team.receive(rank + step) > 0;
      team.send(rank + step, from_own(clock()));
    }
  }
}

// The line is trusted as far ahead as its readings reach back, so its error stays that of one.
void CommonClock::learn(double own_s, double least_offset_s, double most_offset_s) {
  // Ranks that read one clock are whole seconds apart.
  if (const double whole_s = std::ceil(least_offset_s); whole_s <= most_offset_s) {
    first_ = latest_ = {own_s, whole_s};
    drift_ = 0;
    good_until_ = from_own(own_s) + span_of_one_clock_s;
    return;
  }
  const Reading reading{own_s, (least_offset_s + most_offset_s) / 2};
  if (!first_) {
    first_ = reading;
  } else {
    const double expected_s = offset_at(own_s);
    if (expected_s < least_offset_s || expected_s > most_offset_s) first_ = latest_;
    drift_ = (reading.offset_s - first_->offset_s) / (own_s - first_->own_s);
  }
  latest_ = reading;
  good_until_ =
      from_own(own_s) + std::clamp(own_s - first_->own_s, shortest_span_s, longest_span_s);
}

}  // namespace hopmark
