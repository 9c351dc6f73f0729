#pragma once

#include <cstdint>

#include "buffers/message.hpp"
#include "catalog/datatype.hpp"

// Payloads that are added up, exactly in every type. To write one also sets its guard.
namespace hopmark {

// An addend for each rank and element. Across the elements, addends and sums use every bit of the
// type, with both signs. No sum over any of the ranks overflows or rounds.
struct Sums {
  Pattern pattern;
  ElementType type;
  int ranks;

  // The sum over the ranks from `first` up to just below `end`.
  void write(const Message& message, int first, int end) const;
  // The same for those below `end`, in a message that starts with the element `start`.
  [[nodiscard]] Check check(const Message& message, int end, std::int64_t start = 0) const;
};

// Sets the first and the last element to 0, which no sum over all ranks is.
void poison_end_sums(const Message& message, ElementType type);

// Ints so small that they can be added more than max_repetitions_per_pattern times. Each element is
// `times` its addend, and no addend is 0.
void write_small_sums(const Message& message, Pattern pattern, std::int64_t times);
Check check_small_sums(const Message& message, Pattern pattern, std::int64_t times);

}  // namespace hopmark
