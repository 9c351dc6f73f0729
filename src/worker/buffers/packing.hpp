#pragma once

#include <cstdint>
#include <cstring>

#include "catalog/message_slots.hpp"

namespace hopmark {

// A policy through the contiguous copies that layout=packed sends and receives: one of each for
// every message in flight.
class Packing {
 public:
  // `memory` is the start of the rank's slots.
  Packing(const Case& which, std::int64_t cache_bytes, std::uint8_t* memory)
      : slots_(which, cache_bytes),
        copy_bytes_(static_cast<std::int64_t>(MessageSlots::packed_bytes(which))),
        copies_(memory +
                static_cast<std::int64_t>(MessageSlots::packed_start(which, cache_bytes))) {}

  [[nodiscard]] std::uint8_t* out() const { return copies_ + 2 * index_ * copy_bytes_; }
  [[nodiscard]] std::uint8_t* in() const { return out() + copy_bytes_; }
  void advance() {
    if (++index_ == slots_.depth) index_ = 0;
  }

  void pack(const void* strided) const { copy(out(), 1, strided, slots_.stride); }
  void unpack(void* strided) const { copy(strided, slots_.stride, in(), 1); }

  // A copy that kept an earlier message would stand in for one that is lost. So it takes on the
  // poison of its destination: all of it, or that at the ends.
  void poison(const void* destination) const { copy(in(), 1, destination, slots_.stride); }
  void poison_ends(const std::uint8_t* destination) const {
    if (slots_.size == 0) return;
    in()[0] = destination[0];
    in()[slots_.size - 1] = destination[(slots_.size - word) * slots_.stride + word - 1];
  }

 private:
  static constexpr std::int64_t word = sizeof(double);

  void copy(void* to, std::int64_t to_stride, const void* from, std::int64_t from_stride) const {
    for (std::int64_t offset = 0, size = slots_.size; offset < size; offset += word) {
      std::memcpy(static_cast<std::uint8_t*>(to) + offset * to_stride,
                  static_cast<const std::uint8_t*>(from) + offset * from_stride, word);
    }
  }

  MessageSlots slots_;
  std::int64_t copy_bytes_;
  std::uint8_t* copies_;
  std::int64_t index_ = 0;
};

}  // namespace hopmark
