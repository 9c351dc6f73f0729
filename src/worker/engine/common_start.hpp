#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "engine/timing.hpp"

namespace hopmark {

// Starts each run at the same instant on all ranks. A barrier cannot: it lets some ranks out a
// message's time before others, and their wait for the rest would count as the call's.
class CommonStart final : public Start {
 public:
  CommonStart(Team& team, const RankContext& context) : Start(context), team_(team) {}

  void gather() override;
  double await() override;
  bool was_good(double seconds, std::int64_t repetitions) override;
  bool take_lateness() override { return std::exchange(has_counted_late_run_, false); }

 private:
  // Of the worst rank.
  struct Report {
    double now;
    double synchronize_at;
    double hearing_s;  // how long it took to hear the last report; negative if unknown
    double seconds;
    double lateness_s;
  };

  Report exchange(double seconds, double lateness_s);
  [[nodiscard]] double common_now() const;
  // Returns the own clock's reading at the end.
  double wait_until(double common_s, bool drives_progress);

  Team& team_;
  Report last_{};
  double own_hearing_s_ = -1;
  std::array<double, 5> hearings_s_{};  // the latest first
  std::array<double, 3> latenesses_s_{};
  double lead_s_ = 0;  // how far ahead a start must lie for all ranks to hear of it
  double start_ = 0;
  double began_ = 0;  // by the own clock
  double repetition_s_ = 0;
  int bad_starts_in_a_row_ = 0;
  bool has_counted_late_run_ = false;
};

}  // namespace hopmark
