#pragma once

#include <deque>

#include "commands/history/systems.hpp"

namespace hopmark::history {

// Something in the latest runs that cannot be judged.
struct Doubt {
  std::string text;
  bool is_suspect;  // it may hide a slowdown or a failure
};

// Dated runs and logs each have their latest. An accepted run leaves no doubt.
std::vector<Doubt> doubts_about_latest(const Archive& archive, const std::deque<System>& systems);

}  // namespace hopmark::history
