#pragma once

#include <optional>

#include "ranks/team.hpp"

namespace hopmark {

// Finds other work on the ranks' cores. A short batch may fit between that work's time slices and
// still suffer from it, through the caches and the other rank. So this looks at longer spans.
class LoadWatch {
 public:
  // Several time slices.
  static constexpr double span_s = 0.025;

  LoadWatch();
  LoadWatch(const LoadWatch&) = delete;
  LoadWatch& operator=(const LoadWatch&) = delete;
  ~LoadWatch();

  // It watches only between these two, since another launch may have its turn in between.
  void resume() { resumed_ = read(); }
  void pause();
  [[nodiscard]] bool has_whole_span() const;

  // Whether a rank has waited for its core for a good part of the span, which ends here. All ranks
  // call it.
  bool end_span(Team& world);
  // The same for the last whole span. Where there was none, `world` keeps its cores busy for one;
  // without it, nothing is known.
  bool was_contended(Team* world);

 private:
  struct Times {
    double all_s = 0;
    double waited_s = 0;
  };
  [[nodiscard]] Times read() const;

  int statistics_;
  Times resumed_;
  Times span_;
  std::optional<bool> was_contended_;
};

}  // namespace hopmark
