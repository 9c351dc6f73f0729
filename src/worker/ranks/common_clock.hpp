#pragma once

#include <cmath>
#include <optional>

#include "base/clock.hpp"
#include "ranks/team.hpp"

namespace hopmark {

// Rank 0's clock as this rank reckons it. The clocks of two nodes differ by an offset that drifts,
// so this is a straight line through the offsets that it has measured.
class CommonClock {
 public:
  // All ranks of the team call it.
  void synchronize(Team& team, const Clock& clock, double clock_step_s);

  [[nodiscard]] double from_own(double own_s) const { return own_s + offset_at(own_s); }
  [[nodiscard]] double to_own(double common_s) const {
    return common_s - offset_at(common_s - latest_.offset_s);
  }
  // The common time after which this rank wants to synchronize again.
  [[nodiscard]] double good_until() const { return good_until_; }

 private:
  struct Reading {
    double own_s = 0;
    double offset_s = 0;
  };

  [[nodiscard]] double offset_at(double own_s) const {
    return latest_.offset_s + drift_ * (own_s - latest_.own_s);
  }
  void learn(double own_s, double least_offset_s, double most_offset_s);

  std::optional<Reading> first_;
  Reading latest_;
  double drift_ = 0;
  double good_until_ = -HUGE_VAL;
};

}  // namespace hopmark
