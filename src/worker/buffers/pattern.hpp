#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>

namespace hopmark {

// The engine makes at most this many repetitions with one payload.
constexpr std::int64_t max_repetitions_per_pattern = std::int64_t{1} << 24;

// An endless row of 64-bit words, all different. Patterns derived with different salts are
// unrelated, so stale, shifted and misrouted data all fail a check.
class Pattern {
 public:
  explicit Pattern(std::uint64_t seed) : key_(mix(seed)) {}

  [[nodiscard]] Pattern derive(std::integral auto salt) const {
    return Pattern(key_ ^ mix(static_cast<std::uint64_t>(salt)));
  }

  // Differs from this pattern in every bit: what a destination holds before the data arrives.
  [[nodiscard]] Pattern poison() const {
    Pattern inverse = *this;
    inverse.key_ = ~key_;
    inverse.step_ = -step_;
    return inverse;
  }

  [[nodiscard]] std::uint64_t word(std::int64_t index) const {
    return key_ + static_cast<std::uint64_t>(index) * step_;
  }

  [[nodiscard]] std::uint8_t byte(std::int64_t offset) const {
    const auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(word(offset / 8));
    return bytes.at(static_cast<std::size_t>(offset % 8));
  }

 private:
  static constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;

  // SplitMix64's output function.
  static std::uint64_t mix(std::uint64_t x) {
    x += golden_ratio;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
  }

  std::uint64_t key_;
  std::uint64_t step_ = golden_ratio;
};

}  // namespace hopmark
