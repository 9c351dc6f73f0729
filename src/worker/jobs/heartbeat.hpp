#pragma once

#include <algorithm>
#include <cmath>

#include "base/clock.hpp"
#include "protocol/job.hpp"

namespace hopmark {

// Tells the front end which case the ranks are in, and that they still make progress in it.
class Heartbeat {
 public:
  Heartbeat(const Job& job, const RecordSink& sink)
      : sink_(sink), period_s_(std::min(0.25, job.timeout_s.value_or(10) / 8)) {}

  void announce(CaseId id) {
    current_ = id;
    announced_ = steady_seconds();
    sink_(record::Working{id});
  }
  void beat() {
    if (steady_seconds() - announced_ > period_s_) announce(current_);
  }
  // In place of both, for ranks that sleep.
  void wait() {
    if (steady_seconds() - announced_ < period_s_) return;
    announced_ = steady_seconds();
    sink_(record::Waiting{});
  }

 private:
  const RecordSink& sink_;
  double period_s_;
  double announced_ = -HUGE_VAL;
  CaseId current_ = 0;
};

}  // namespace hopmark
