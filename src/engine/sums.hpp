#pragma once

#include <cstdint>

#include "engine/message.hpp"

// Payloads of ints that are added up at their target.
namespace hopmark {

// Sets the guard, and each int to `times` its addend. No addend is 0, and the sums of
// max_repetitions_per_pattern of them fit an int.
void write_sums(Message message, Pattern pattern, std::int64_t times);
// Sets the first and the last int to 0, which no sum is.
void poison_end_sums(const Message& message);
Check check_sums(const Message& message, Pattern pattern, std::int64_t times);

}  // namespace hopmark
