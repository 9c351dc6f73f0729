#include "engine/sums.hpp"

#include <algorithm>
#include <climits>
#include <cstring>

#include "engine/kernel.hpp"

namespace hopmark {
namespace {

constexpr std::int64_t int_bytes = sizeof(int);
constexpr int addend_bits = 6;
static_assert((max_repetitions_per_pattern + 1) << addend_bits <= INT_MAX);

int sum_at(std::int64_t index, Pattern pattern, std::int64_t times) {
  return static_cast<int>(times) *
         (1 + static_cast<int>(pattern.word(index) >> (64 - addend_bits)));
}

int int_at(const std::uint8_t* data, std::int64_t index) {
  int value = 0;
  std::memcpy(&value, data + index * int_bytes, sizeof value);
  return value;
}

}  // namespace

void write_sums(Message message, Pattern pattern, std::int64_t times) {
  for (std::int64_t index = 0; index < message.size / int_bytes; ++index) {
    const int sum = sum_at(index, pattern, times);
    std::memcpy(message.data + index * int_bytes, &sum, sizeof sum);
  }
  std::fill(message.data + message.size, message.data + message.room, message.guard);
}

void poison_end_sums(const Message& message) {
  if (message.size == 0) return;
  std::fill_n(message.data, int_bytes, 0);
  std::fill_n(message.data + message.size - int_bytes, int_bytes, 0);
}

Check check_sums(const Message& message, Pattern pattern, std::int64_t times) {
  const std::int64_t ints = message.size / int_bytes;
  // With no early exit, so that the compiler can vectorize it.
  int differences = 0;
  for (std::int64_t index = 0; index < ints; ++index) {
    differences |= int_at(message.data, index) ^ sum_at(index, pattern, times);
  }
  if (differences == 0) return message.check_guard();

  Check wrong;
  for (std::int64_t index = 0; index < ints; ++index) {
    const int expected = sum_at(index, pattern, times);
    const int found = int_at(message.data, index);
    if (found == expected) continue;
    add_check(wrong, Mismatch{Mismatch::Part::sum, index * int_bytes, expected, found});
    index = message.next_piece(index * int_bytes) / int_bytes - 1;
  }
  return wrong;
}

}  // namespace hopmark
