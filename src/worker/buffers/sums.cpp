#include "buffers/sums.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace hopmark {
namespace {

template <class T>
struct Sums {
  static constexpr std::int64_t bytes = sizeof(T);
  static constexpr int addend_bits = bytes == 1 ? 2 : 6;
  static constexpr std::int64_t most_addends =
      ((std::int64_t{1} << std::min(31, std::numeric_limits<T>::digits)) - 1) >> addend_bits;

  static T sum_at(std::int64_t index, Pattern pattern, std::int64_t times) {
    return static_cast<T>(static_cast<int>(times) *
                          (1 + static_cast<int>(pattern.word(index) >> (64 - addend_bits))));
  }

  static T element_at(const std::uint8_t* data, std::int64_t index) {
    T value = 0;
    std::memcpy(&value, data + index * bytes, sizeof value);
    return value;
  }

  static void write(Message message, Pattern pattern, std::int64_t times) {
    for (std::int64_t index = 0; index < message.size / bytes; ++index) {
      const T sum = sum_at(index, pattern, times);
      std::memcpy(message.data + index * bytes, &sum, sizeof sum);
    }
  }

  static Check check(const Message& message, Pattern pattern, std::int64_t times) {
    // With no early exit, so that the compiler can vectorize it.
    int differs = 0;
    for (std::int64_t index = 0; index < message.size / bytes; ++index)
      differs |= static_cast<int>(element_at(message.data, index) != sum_at(index, pattern, times));
    if (differs == 0) return std::nullopt;

    Check wrong;
    for (std::int64_t index = 0; index < message.size / bytes; ++index) {
      const T expected = sum_at(index, pattern, times);
      const T found = element_at(message.data, index);
      if (found == expected) continue;
      add_check(wrong, Mismatch{Mismatch::Part::sum, index * bytes, expected, found});
      index = message.next_piece(index * bytes) / bytes - 1;
    }
    return wrong;
  }
};

static_assert(Sums<int>::most_addends > max_repetitions_per_pattern);

auto with_sums_of(ElementType type, const auto& use) {
  if (type == ElementType::chars) return use(Sums<signed char>());
  if (type == ElementType::floats) return use(Sums<float>());
  return type == ElementType::doubles ? use(Sums<double>()) : use(Sums<int>());
}

}  // namespace

std::int64_t most_addends(ElementType type) {
  return with_sums_of(type, [](auto sums) { return decltype(sums)::most_addends; });
}

void write_sums(Message message, Pattern pattern, std::int64_t times, ElementType type) {
  Message draft = message;
  draft.data = message.memory->draft(message.data, message.room);
  with_sums_of(type, [&](auto sums) { decltype(sums)::write(draft, pattern, times); });
  std::fill(draft.data + message.size, draft.data + message.room, message.guard);
  message.memory->store(message.data, message.room);
}

void poison_end_sums(const Message& message, ElementType type) {
  if (message.size == 0) return;
  message.fill(0, bytes_of(type), 0);
  message.fill(message.size - bytes_of(type), bytes_of(type), 0);
}

Check check_sums(const Message& message, Pattern pattern, std::int64_t times, ElementType type) {
  const Check wrong = with_sums_of(
      type, [&](auto sums) { return decltype(sums)::check(message.loaded(), pattern, times); });
  return wrong ? wrong : message.check_guard();
}

}  // namespace hopmark
