#include "buffers/policies.hpp"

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

HotBuffers::HotBuffers(const Slots& slots, int rank)
    : source_(slots.message(slots.at(0), source_guard)),
      destination_(slots.message(slots.at(1), destination_guard)),
      rank_(rank) {}

void HotBuffers::prepare(Pattern pattern) {
  expected_ = pattern.derive(1 - rank_);
  source_.write(pattern.derive(rank_));
  destination_.write(expected_.poison());
}

Check HotBuffers::verify() const {
  if (Check mismatch = destination_.check(expected_)) return mismatch;
  return source_.check_guard();
}

HotBurstBuffers::HotBurstBuffers(const Slots& slots, int rank)
    : slots_(slots), rank_(rank), first_in_(slots.count() - slots.depth()), slot_(first_in_) {}

void HotBurstBuffers::prepare(Pattern pattern) {
  expected_ = pattern.derive(1 - rank_);
  if (first_in_ > 0 || rank_ == 0) slots_.message(out(), source_guard).write(pattern.derive(rank_));
  if (first_in_ == 0 && rank_ == 0) return;
  for (std::int64_t slot = first_in_; slot < slots_.count(); ++slot) {
    slots_.message(slots_.at(slot), destination_guard).write(expected_.poison());
  }
}

void HotBurstBuffers::arm() const {
  for (std::int64_t slot = first_in_; slot < slots_.count(); ++slot) {
    slots_.message(slots_.at(slot), destination_guard).poison_ends(expected_);
  }
}

Check HotBurstBuffers::verify() const {
  Check wrong;
  for (std::int64_t slot = first_in_; slot < slots_.count(); ++slot) {
    add_check(wrong, slots_.message(slots_.at(slot), destination_guard).check(expected_));
  }
  return wrong;
}

ColdBuffers::ColdBuffers(const Slots& slots, int rank)
    : slots_(slots), rank_(rank), places_(slots.count() / 2), step_(scattering_step(places_)) {}

// In the order of the transfers, so that the first of them get what was written longest ago.
void ColdBuffers::prepare(Pattern pattern) {
  pattern_ = pattern;
  slot_ = 0;
  for (trips_ = 0; trips_ < places_; advance()) {
    slots_.message(out(), source_guard).write(pattern.derive(2 * slot_ + rank_));
    slots_.message(in(), destination_guard).write(pattern.derive(2 * slot_ + 1 - rank_).poison());
  }
  trips_ = 0;
}

Check ColdBuffers::verify() const {
  ColdBuffers walk = *this;
  walk.slot_ = 0;
  Check wrong;
  for (walk.trips_ = 0; walk.trips_ < std::min(trips_, places_); walk.advance()) {
    const Pattern expected = pattern_.derive(2 * walk.slot_ + 1 - rank_);
    add_check(wrong, slots_.message(walk.in(), destination_guard).check(expected));
  }
  return wrong;
}

EchoBuffers::EchoBuffers(const Slots& slots, int rank)
    : slots_(slots),
      rank_(rank),
      last_(slots.at(0)),
      next_(slots.at(1)),
      increment_(message(last_).size > 0 ? 1 : 0) {}

Message EchoBuffers::message(std::uint8_t* data) const {
  return slots_.message(data, rank_ == 0 ? source_guard : destination_guard);
}

void EchoBuffers::prepare(Pattern pattern) {
  pattern_ = pattern;
  trips_ = 0;
  message(last_).write(rank_ == 0 ? pattern : pattern.poison());
  message(next_).write(pattern.poison());
  // The poison must differ from the first byte as the first trip stamps it.
  if (increment_ != 0) *next_ = pattern.byte(0);
}

Check EchoBuffers::verify() const {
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
