#pragma once

#include <cstdint>
#include <vector>

#include "buffers/message.hpp"
#include "buffers/sums.hpp"
#include "catalog/case.hpp"
#include "ranks/roles.hpp"

namespace hopmark {

enum class Effect {
  puts,
  gets,
  adds,
  adds_and_fetches,  // the target's values from before the addition come back
};

// What one-sided operations act on, and what they must leave. A repetition is a burst of operations
// to consecutive places: a group. Repetitions that may be pending at once have a group each.
class Operands {
 public:
  Operands(const Case& which, const Team& team, Effect effect);

  [[nodiscard]] const Roles& roles() const { return roles_; }
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] std::int64_t group_bytes() const { return group_bytes_; }
  // 0 where each repetition completes before the next, and all use one group.
  [[nodiscard]] std::int64_t pending() const { return pending_; }

  // The memory that this rank needs as an origin, and as a target.
  [[nodiscard]] std::int64_t local_bytes() const;
  [[nodiscard]] std::int64_t exposed_bytes() const { return roles_.origin ? room_ : 0; }
  // How far past an operand in the local memory its fetched value lies.
  [[nodiscard]] std::int64_t result_offset() const { return room_; }
  void place(Memory& memory, std::uint8_t* local, std::uint8_t* exposed);

  void prepare(Pattern pattern);
  // The same with sums that use every bit, and so bear only one repetition.
  void prepare_for_one(Pattern pattern);
  void arm() const;
  void count(std::int64_t repetitions);
  [[nodiscard]] Check verify() const;

 private:
  [[nodiscard]] Message group(std::uint8_t* data, std::size_t index, std::uint8_t guard) const;
  // Of the transfers that `origin` makes.
  [[nodiscard]] Pattern pattern_of(int origin, std::size_t index) const {
    return pattern_.derive(origin).derive(index);
  }
  // The target's value counts as rank 0's addend, and the origin's as rank 1's.
  [[nodiscard]] Sums sums_of(int origin) const { return {pattern_of(origin, 0), type_, 2}; }
  [[nodiscard]] Check verify_group(std::size_t index) const;

  Roles roles_;
  int rank_;
  Effect effect_;
  bool swaps_;
  ElementType type_;
  std::int64_t size_;
  std::int64_t group_bytes_;
  std::int64_t pending_;
  std::vector<std::int64_t> uses_;  // by group, since `prepare`
  std::int64_t room_;
  Memory* memory_ = nullptr;
  std::uint8_t* local_ = nullptr;
  std::uint8_t* exposed_ = nullptr;
  Pattern pattern_{0};
  bool is_for_one_ = false;
};

}  // namespace hopmark
