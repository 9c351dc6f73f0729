#pragma once

#include <deque>

#include "commands/history/systems.hpp"

namespace hopmark::history {

// Something in the latest runs that cannot be judged.
struct Doubt {
  std::string text;
  bool is_suspect;  // it may hide a slowdown or a failure
};

// Dated runs and logs each have their latest. An accepted run leaves no doubt. It is either
// the ratios that are judged, or the times.
std::vector<Doubt> doubts_about_latest(const Archive& archive, const std::deque<System>& systems,
                                       bool of_ratios);

}  // namespace hopmark::history
