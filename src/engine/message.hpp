#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "engine/pattern.hpp"

namespace hopmark {

// The first place in a buffer that doesn't hold what it should.
struct Mismatch {
  enum class Part { payload, guard, sum };

  Part part;
  std::int64_t offset;  // in bytes from the buffer's start
  std::int64_t expected;
  std::int64_t found;
};

using Check = std::optional<Mismatch>;

std::string describe(const Mismatch& mismatch, int rank);

constexpr std::int64_t guard_bytes = 64;
// Distinct for the two ends of a transfer, so that one that is too long changes the guard.
constexpr std::uint8_t source_guard = 0x5a;
constexpr std::uint8_t destination_guard = 0xc3;

// A view of a payload in memory. All else in its room is guard, which no transfer may touch.
struct Message {
  std::uint8_t* data;
  std::int64_t size;
  std::int64_t room;
  std::uint8_t guard;
  std::int64_t stride = 1;  // the payload is one 8-byte word in every so many

  // Sets the payload and the guard.
  void write(Pattern pattern) const;
  // Poisons the first and the last byte, so that only a new transfer passes the next check. The
  // rest of a large buffer stays in the caches where the transfers left it.
  void poison_ends(Pattern expected) const;

  [[nodiscard]] Check check(Pattern expected) const;
  [[nodiscard]] Check check_guard() const;
};

}  // namespace hopmark
