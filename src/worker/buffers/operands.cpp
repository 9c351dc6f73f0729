#include "buffers/operands.hpp"

#include <algorithm>

#include "base/units.hpp"
#include "buffers/sums.hpp"

namespace hopmark {

Operands::Operands(const Case& which, const Team& team, Effect effect)
    : roles_(which, team),
      rank_(team.rank()),
      effect_(effect),
      size_(which.number(axis::size)),
      group_bytes_(size_ * find_benchmark(which.benchmark)->burst(which)),
      pending_(which.number_or(axis::pending, 0)),
      uses_(static_cast<std::size_t>(std::max<std::int64_t>(pending_, 1))),
      room_(round_up(group_bytes_ * std::ssize(uses_) + guard_bytes, guard_bytes)) {}

std::int64_t Operands::local_bytes() const {
  if (!roles_.target) return 0;
  return effect_ == Effect::adds_and_fetches ? 2 * room_ : room_;
}

void Operands::place(Memory& memory, std::uint8_t* local, std::uint8_t* exposed) {
  memory_ = &memory;
  local_ = local;
  exposed_ = exposed;
}

Message Operands::group(std::uint8_t* data, std::size_t index, std::uint8_t guard) const {
  const std::int64_t start = group_bytes_ * static_cast<std::int64_t>(index);
  const std::int64_t room = index + 1 == uses_.size() ? room_ - start : group_bytes_;
  return {.memory = memory_,
          .data = data + start,
          .size = group_bytes_,
          .room = room,
          .guard = guard,
          .piece = size_};
}

// A target's sums start at their addends, so that no fetched value is 0.
void Operands::prepare(Pattern pattern) {
  pattern_ = pattern;
  std::ranges::fill(uses_, 0);
  const bool gets = effect_ == Effect::gets;
  const auto write = [&](std::uint8_t* data, std::size_t index, int origin, bool is_source) {
    const Message message = group(data, index, is_source ? source_guard : destination_guard);
    const Pattern payload = pattern_of(origin, index);
    if (gets || effect_ == Effect::puts) {
      message.write(is_source ? payload : payload.poison());
    } else {
      write_sums(message, payload, 1);
    }
  };
  for (std::size_t index = 0; index < uses_.size(); ++index) {
    if (roles_.origin) write(exposed_, index, *roles_.origin, gets);
    if (roles_.target) write(local_, index, rank_, !gets);
    if (roles_.target && effect_ == Effect::adds_and_fetches) {
      write_sums(group(local_ + room_, index, source_guard), pattern, 0);
    }
  }
}

// Only the first group: a store to each would move it out of the origin's cache.
void Operands::arm() const {
  if (effect_ == Effect::puts && roles_.origin) {
    group(exposed_, 0, destination_guard).poison_ends(pattern_of(*roles_.origin, 0));
  } else if (effect_ == Effect::gets && roles_.target) {
    group(local_, 0, destination_guard).poison_ends(pattern_of(rank_, 0));
  }
}

void Operands::count(std::int64_t repetitions) {
  if (pending_ == 0) {
    uses_.front() += repetitions;
  } else {
    std::for_each_n(uses_.begin(), repetitions, [](std::int64_t& uses) { ++uses; });
  }
}

Check Operands::verify() const {
  Check wrong;
  for (std::size_t index = 0; index < uses_.size(); ++index) {
    add_check(wrong, verify_group(index), group_bytes_ * static_cast<std::int64_t>(index));
  }
  return wrong;
}

Check Operands::verify_group(std::size_t index) const {
  const std::int64_t uses = uses_[index];
  const auto check_copy = [&](std::uint8_t* data, int origin) {
    const Pattern payload = pattern_of(origin, index);
    return group(data, index, destination_guard).check(uses > 0 ? payload : payload.poison());
  };
  if (effect_ == Effect::gets) return roles_.target ? check_copy(local_, rank_) : Check();
  if (effect_ == Effect::puts)
    return roles_.origin ? check_copy(exposed_, *roles_.origin) : Check();

  Check wrong;
  if (roles_.origin) {
    wrong = check_sums(group(exposed_, index, destination_guard), pattern_of(*roles_.origin, index),
                       1 + uses);
  }
  if (roles_.target && effect_ == Effect::adds_and_fetches) {
    add_check(wrong, check_sums(group(local_ + room_, index, source_guard),
                                pattern_of(rank_, index), uses));
  }
  return wrong;
}

}  // namespace hopmark
