#include "engine/load_watch.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <utility>

#include "base/clock.hpp"

namespace hopmark {

LoadWatch::LoadWatch() : statistics_(open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC)) {}

LoadWatch::~LoadWatch() { close(statistics_); }

// The file has the nanoseconds that the thread has run, and then those that it has waited.
LoadWatch::Times LoadWatch::read() const {
  std::array<char, 128> text{};
  if (pread(statistics_, text.data(), text.size() - 1, 0) <= 0) return {steady_seconds(), 0};
  char* rest = nullptr;
  std::strtoull(text.data(), &rest, 10);
  return {steady_seconds(), 1e-9 * static_cast<double>(std::strtoull(rest, nullptr, 10))};
}

void LoadWatch::pause() {
  const Times now = read();
  span_.all_s += now.all_s - resumed_.all_s;
  span_.waited_s += now.waited_s - resumed_.waited_s;
}

bool LoadWatch::has_whole_span() const { return span_.all_s >= span_s; }

bool LoadWatch::end_span(Team& world) {
  // One busy process takes half of a core, or a quarter of each of two that it moves between.
  constexpr double most_share = 0.2;
  const Times span = std::exchange(span_, {});
  was_contended_ = world.maximum(span.waited_s / span.all_s) > most_share;
  return *was_contended_;
}

bool LoadWatch::was_contended(Team* world) {
  if (was_contended_ || world == nullptr) return was_contended_.value_or(false);
  resume();
  while (span_.all_s + steady_seconds() - resumed_.all_s < span_s) {
  }
  pause();
  return end_span(*world);
}

}  // namespace hopmark
