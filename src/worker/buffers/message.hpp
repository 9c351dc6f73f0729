#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "buffers/memory.hpp"
#include "buffers/pattern.hpp"

namespace hopmark {

// The first place in a buffer that doesn't hold what it should.
struct Mismatch {
  enum class Part {
    payload,
    guard,
    sum,
    barrier,  // no buffer: rank `found` left before rank `expected` entered
  };

  Mismatch(Part where, std::int64_t place, auto right, auto wrong)
      : part(where),
        offset(place),
        expected(static_cast<long double>(right)),
        found(static_cast<long double>(wrong)) {}

  Part part;
  std::int64_t offset;   // in bytes from the buffer's start
  long double expected;  // a byte, a sum or a rank
  long double found;
  std::int64_t transfers = 1;   // how many are wrong, this one included
  std::optional<int> sender{};  // where the rank receives from several
};

using Check = std::optional<Mismatch>;

// Keeps the first mismatch, and counts the others. `more` is of a part that starts at `offset`.
void add_check(Check& total, const Check& more, std::int64_t offset = 0);

std::string describe(const Mismatch& mismatch, int rank);

constexpr std::int64_t guard_bytes = 64;
// Distinct for the two ends of a transfer, so that one that is too long changes the guard.
constexpr std::uint8_t source_guard = 0x5a;
constexpr std::uint8_t destination_guard = 0xc3;

// A view of a payload in memory. All else in its room is guard, which no transfer may touch.
struct Message {
  Memory* memory;
  std::uint8_t* data;
  std::int64_t size;
  std::int64_t room;
  std::uint8_t guard;
  std::int64_t stride = 1;  // the payload is one 8-byte word in every so many
  std::int64_t piece = 0;   // the bytes of each transfer, where several fill the payload

  // Sets the payload and the guard.
  void write(Pattern pattern) const;
  // Poisons the first and the last byte, so that only a new transfer passes the next check. The
  // rest of a large buffer stays in the caches where the transfers left it.
  void poison_ends(Pattern expected) const;

  [[nodiscard]] Check check(Pattern expected) const;
  [[nodiscard]] Check check_guard() const;
  // Sets some bytes, leaving the caches of the rest alone.
  void fill(std::int64_t offset, std::int64_t bytes, std::uint8_t value) const;
  // The same message where the CPU can reach it.
  [[nodiscard]] Message loaded() const;

  // Where the transfer after the one that holds `offset` starts.
  [[nodiscard]] std::int64_t next_piece(std::int64_t offset) const {
    return piece == 0 ? size : (offset / piece + 1) * piece;
  }
};

}  // namespace hopmark
