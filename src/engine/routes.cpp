#include "engine/routes.hpp"

#include <algorithm>
#include <numeric>

namespace hopmark {
namespace {

// Visits every slot once in `count` steps, with jumps too long for a prefetcher to follow.
std::int64_t scattering_step(std::int64_t count) {
  constexpr double golden_section = 0.382;
  auto step = static_cast<std::int64_t>(golden_section * static_cast<double>(count));
  while (std::gcd(step, count) != 1) ++step;
  return step;
}

}  // namespace

HotRoute::HotRoute(const Slots& slots, int rank)
    : source_(slots.message(slots.half(0), source_guard)),
      destination_(slots.message(slots.half(1), destination_guard)),
      rank_(rank) {}

void HotRoute::prepare(Pattern pattern) {
  expected_ = pattern.derive(1 - rank_);
  source_.write(pattern.derive(rank_));
  destination_.write(expected_.poison());
}

Check HotRoute::verify() const {
  if (Check mismatch = destination_.check(expected_)) return mismatch;
  return source_.check_guard();
}

ColdRoute::ColdRoute(const Slots& slots, int rank)
    : slots_(slots), rank_(rank), step_(scattering_step(slots.count())) {}

// In the order of the transfers, so that the first of them get what was written longest ago.
void ColdRoute::prepare(Pattern pattern) {
  pattern_ = pattern;
  slot_ = 0;
  for (trips_ = 0; trips_ < slots_.count(); advance()) {
    slots_.message(out(), source_guard).write(pattern.derive(2 * slot_ + rank_));
    slots_.message(in(), destination_guard).write(pattern.derive(2 * slot_ + 1 - rank_).poison());
  }
  trips_ = 0;
}

Check ColdRoute::verify() const {
  ColdRoute walk = *this;
  walk.slot_ = 0;
  for (walk.trips_ = 0; walk.trips_ < std::min(trips_, slots_.count()); walk.advance()) {
    const Pattern expected = pattern_.derive(2 * walk.slot_ + 1 - rank_);
    if (Check wrong = slots_.message(walk.in(), destination_guard).check(expected)) return wrong;
  }
  return std::nullopt;
}

EchoRoute::EchoRoute(const Slots& slots, int rank)
    : slots_(slots),
      rank_(rank),
      last_(slots.half(0)),
      next_(slots.half(1)),
      increment_(message(last_).size > 0 ? 1 : 0) {}

Message EchoRoute::message(std::uint8_t* data) const {
  return slots_.message(data, rank_ == 0 ? source_guard : destination_guard);
}

void EchoRoute::prepare(Pattern pattern) {
  pattern_ = pattern;
  trips_ = 0;
  message(last_).write(rank_ == 0 ? pattern : pattern.poison());
  message(next_).write(pattern.poison());
  // The poison must differ from the first byte as the first trip stamps it.
  if (increment_ != 0) *next_ = pattern.byte(0);
}

Check EchoRoute::verify() const {
  const std::uint8_t found = *last_;
  if (increment_ != 0) {
    const auto expected = static_cast<std::uint8_t>(pattern_.byte(0) + trips_);
    if (found != expected) return Mismatch{Mismatch::Part::payload, 0, expected, found};
    *last_ = pattern_.byte(0);
  }
  const Check mismatch = message(last_).check(pattern_);
  *last_ = found;
  return mismatch ? mismatch : message(next_).check_guard();
}

}  // namespace hopmark
