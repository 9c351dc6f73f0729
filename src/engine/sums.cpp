#include "engine/sums.hpp"

#include <algorithm>
#include <climits>
#include <cstring>

#include "engine/kernel.hpp"

namespace hopmark {
namespace {

constexpr std::int64_t int_bytes = sizeof(int);
constexpr std::int64_t largest_addend = 127;
static_assert(largest_addend * max_repetitions_per_pattern <= INT_MAX);

int sum_at(std::int64_t offset, Pattern pattern, std::int64_t times) {
  const auto high_bits = static_cast<std::int64_t>(pattern.word(offset / int_bytes) >> 40);
  return static_cast<int>(times * (1 + high_bits % largest_addend));
}

}  // namespace

void write_sums(const Message& message, Pattern pattern, std::int64_t times) {
  for (std::int64_t offset = 0; offset < message.size; offset += int_bytes) {
    const int sum = sum_at(offset, pattern, times);
    std::memcpy(message.data + offset, &sum, sizeof sum);
  }
  std::fill(message.data + message.size, message.data + message.room, message.guard);
}

Check check_sums(const Message& message, Pattern pattern, std::int64_t times) {
  for (std::int64_t offset = 0; offset < message.size; offset += int_bytes) {
    int found = 0;
    std::memcpy(&found, message.data + offset, sizeof found);
    const int expected = sum_at(offset, pattern, times);
    if (found != expected) return Mismatch{Mismatch::Part::sum, offset, expected, found};
  }
  return message.check_guard();
}

}  // namespace hopmark
