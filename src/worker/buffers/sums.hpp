#pragma once

#include <cstdint>

#include "buffers/message.hpp"
#include "catalog/datatype.hpp"

// Payloads of small whole numbers that are added up at their target, exactly in every type.
namespace hopmark {

// How many addends one element can take. For ints that is more than max_repetitions_per_pattern.
std::int64_t most_addends(ElementType type);

// Sets the guard, and each element to `times` its addend. No addend is 0.
void write_sums(Message message, Pattern pattern, std::int64_t times,
                ElementType type = ElementType::ints);
// Sets the first and the last element to 0, which no sum is.
void poison_end_sums(const Message& message, ElementType type);
Check check_sums(const Message& message, Pattern pattern, std::int64_t times,
                 ElementType type = ElementType::ints);

}  // namespace hopmark
