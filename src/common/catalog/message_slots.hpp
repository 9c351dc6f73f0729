#pragma once

#include <cstdint>

#include "catalog/case.hpp"

namespace hopmark {

// Where a rank, or one of its threads, keeps the messages of a point-to-point case. Each slot is a
// message followed by guard bytes.
struct MessageSlots {
  MessageSlots(const Case& which, std::int64_t cache_bytes);

  // The memory that a rank's slots and buffered sends take. Safe for cases too large to construct.
  static double footprint(const Case& which, std::int64_t cache_bytes);
  // At least what buffered sends need.
  static double attached_bytes(const Case& which);

  [[nodiscard]] std::int64_t total_bytes() const { return slot_bytes * count; }
  // Where messages are packed by hand: what each takes, and where the first starts.
  static double packed_bytes(const Case& which);
  static double packed_start(const Case& which, std::int64_t cache_bytes);

  std::int64_t size;    // the payload
  std::int64_t stride;  // in doubles; 1 is contiguous
  std::int64_t depth;   // receives that are pending at once
  std::int64_t slot_bytes;
  std::int64_t count;
};

}  // namespace hopmark
