#pragma once

#include <cstdint>

namespace hopmark {

// The work that a transfer may hide behind: a chain of multiplications that touches no memory. One
// copy of it, so that it takes the same time with and without a transfer.
[[gnu::noinline]] inline void compute(std::int64_t units) {
  for (std::uint64_t value = 3; units > 0; --units) {
    value *= value;
    asm volatile("" : "+r"(value));
  }
}

}  // namespace hopmark
