#pragma once

#include <optional>

#include "base/clock.hpp"
#include "ranks/team.hpp"

namespace hopmark {

// Finds other work on the ranks' cores. A short batch may fit between that work's time slices and
// still suffer from it, through the caches and the other rank. So this looks at longer spans.
class LoadWatch {
 public:
  // Several time slices.
  static constexpr double span_s = 0.025;

  // `clock` stands still while the launch lets another have its turn.
  explicit LoadWatch(Clock clock) : clock_(std::move(clock)) {}

  // Whether a rank has waited for its core for a good part of the time since the last call. All
  // ranks call it. It keeps the core busy until the first span is over.
  bool was_contended(Team& world);
  // The same for the last whole span, without a word to the other ranks.
  [[nodiscard]] bool was_last_contended() const { return was_contended_.value_or(false); }
  [[nodiscard]] double watched_s() const;

 private:
  struct Reading {
    double at_s;
    double waited_s;
  };
  [[nodiscard]] Reading read() const;

  Clock clock_;
  Reading last_ = read();
  std::optional<bool> was_contended_;
};

}  // namespace hopmark
