#pragma once

#include <cstdint>

#include "engine/kernel.hpp"
#include "ranks/rank_context.hpp"
#include "ranks/team.hpp"

namespace hopmark {

// Starts each call of a collective at the same instant on all ranks. A barrier cannot: it lets some
// ranks out a message's time before others, and their wait for the rest would count as the call's.
class CommonStart {
 public:
  // All ranks of the team call this and `time`.
  CommonStart(Team& team, const RankContext& context);

  struct Calls {
    double seconds;      // the sum over the calls of the time on the slowest rank
    bool has_late_call;  // a rank kept coming late, and its call had to count
  };
  // A call for which a rank came late is repeated.
  Calls time(Kernel& kernel, std::int64_t calls);

 private:
  void synchronize_clocks();
  [[nodiscard]] double common_now() const { return context_.clock() + offset_s_; }
  // Returns the own clock's reading at the end.
  double wait_until(double common_s, bool drives_progress);

  Team& team_;
  const RankContext& context_;
  double offset_s_ = 0;  // of rank 0's clock from this one
  double synchronized_at_ = 0;
  double lead_s_ = 0;  // how far ahead a start must lie for all ranks to hear of it
  double last_call_s_ = 0;
};

}  // namespace hopmark
