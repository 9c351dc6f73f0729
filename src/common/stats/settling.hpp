#pragma once

#include <deque>
#include <vector>

namespace hopmark {

// Learns how long a case must run before its time is that of a long loop.
//
// A visit runs in stages, each as long as all before it, and reports its last stage. An audit is a
// visit that goes on to a long loop. So every visit is the start of an audit, and the audits show
// at which stage a visit may end.
class Settling {
 public:
  // `stages_s` has the time of a repetition in each stage. `noise` is the relative spread of the
  // samples in the last stage.
  void add(const std::vector<double>& stages_s, double noise, bool is_audit);

  // The stage with which the next visit may end: one that agrees with all later ones.
  [[nodiscard]] int next_length() const;

 private:
  struct Profile {
    std::vector<float> logs;  // by stage
    float noise;
  };

  [[nodiscard]] bool differs_from_later(std::size_t stage) const;

  std::deque<Profile> audits_;
  std::deque<Profile> visits_;
  // Visits get shorter by one stage at a time, so that a deep cut rests on many of them.
  int least_length_ = 0;
};

}  // namespace hopmark
