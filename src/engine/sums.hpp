#pragma once

#include <cstdint>

#include "engine/message.hpp"

// Payloads of ints that are added up at their target.
namespace hopmark {

// Sets the guard, and each int to `times` its addend. No addend is 0, and the sums of
// max_repetitions_per_pattern of them fit an int.
void write_sums(const Message& message, Pattern pattern, std::int64_t times);
Check check_sums(const Message& message, Pattern pattern, std::int64_t times);

}  // namespace hopmark
