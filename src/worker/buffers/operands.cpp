#include "buffers/operands.hpp"

#include <algorithm>
#include <cstring>

#include "base/units.hpp"

namespace hopmark {

Operands::Operands(const Case& which, const Team& team, Effect effect)
    : roles_(which, team),
      rank_(team.rank()),
      effect_(effect),
      swaps_(which.has(axis::op("compare_and_swap"))),
      type_(swaps_ || which.has(axis::op("fetch_and_op")) ? ElementType::longs : ElementType::ints),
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
  is_for_one_ = false;
  std::ranges::fill(uses_, 0);
  const bool gets = effect_ == Effect::gets;
  const auto write = [&](std::uint8_t* data, std::size_t index, int origin, bool is_source) {
    const Message message = group(data, index, is_source ? source_guard : destination_guard);
    const Pattern payload = pattern_of(origin, index);
    if (gets || effect_ == Effect::puts) {
      message.write(is_source ? payload : payload.poison());
    } else {
      write_small_sums(message, payload, 1);
    }
  };
  for (std::size_t index = 0; index < uses_.size(); ++index) {
    if (roles_.origin) write(exposed_, index, *roles_.origin, gets);
    if (roles_.target) write(local_, index, rank_, !gets);
    if (roles_.target && effect_ == Effect::adds_and_fetches) {
      write_small_sums(group(local_ + room_, index, source_guard), pattern, 0);
    }
  }
}

void Operands::prepare_for_one(Pattern pattern) {
  prepare(pattern);
  is_for_one_ = true;
  if (roles_.origin) sums_of(*roles_.origin).write(group(exposed_, 0, destination_guard), 0, 1);
  if (!roles_.target) return;
  sums_of(rank_).write(group(local_, 0, source_guard), 1, 2);
  if (!swaps_) return;
  // A swap expects the target to hold the last result plus the addend.
  sums_of(rank_).write(group(local_ + room_, 0, source_guard), 0, 1);
  for (std::uint8_t* addend = local_; addend < local_ + group_bytes_; addend += size_) {
    std::uint64_t result = 0;
    std::uint64_t added = 0;
    std::memcpy(&result, addend + room_, sizeof result);
    std::memcpy(&added, addend, sizeof added);
    result -= added;
    std::memcpy(addend + room_, &result, sizeof result);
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

  const auto check_sum = [&](const Message& message, int origin, std::int64_t addends) {
    return is_for_one_ && index == 0
               ? sums_of(origin).check(message, static_cast<int>(addends))
               : check_small_sums(message, pattern_of(origin, index), addends);
  };
  Check wrong;
  if (roles_.origin)
    wrong = check_sum(group(exposed_, index, destination_guard), *roles_.origin, 1 + uses);
  if (roles_.target && effect_ == Effect::adds_and_fetches)
    add_check(wrong, check_sum(group(local_ + room_, index, source_guard), rank_, uses));
  return wrong;
}

}  // namespace hopmark
