#pragma once

#include <cstdint>

#include "core/case.hpp"

namespace hopmark {

// Where a point-to-point case keeps its messages. A slot has two halves, to send from and to
// receive into; each half is a message followed by guard bytes. Cold buffers are many slots.
struct MessageSlots {
  MessageSlots(const Case& which, std::int64_t cache_bytes);

  // The memory that the slots and a buffered send take. Safe for cases too large to construct.
  static double footprint(const Case& which, std::int64_t cache_bytes);

  [[nodiscard]] std::int64_t total_bytes() const { return 2 * half_bytes * count; }

  std::int64_t size;    // the payload
  std::int64_t stride;  // in doubles; 1 is contiguous
  std::int64_t half_bytes;
  std::int64_t count;
};

}  // namespace hopmark
