#pragma once

#include <sys/mman.h>

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>

// What the yardsticks share. They use none of hopmark's code.
namespace bare {

inline double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

using Buffer = std::unique_ptr<char, std::function<void(void*)>>;

inline std::size_t whole_pages(std::size_t bytes) { return (bytes / 4096 + 1) * 4096; }

// Freeing a large block would make malloc keep its memory, and so speed up a library's later calls.
inline Buffer page_aligned(std::size_t bytes) {
  Buffer buffer(static_cast<char*>(mmap(nullptr, whole_pages(bytes), PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
                [bytes](void* start) { munmap(start, whole_pages(bytes)); });
  std::memset(buffer.get(), 1, whole_pages(bytes));
  return buffer;
}

// One repetition's time in a loop of 10 ms, after as long a time of warming up. `time_of` takes a
// number of repetitions, and must return the same time on all ranks.
double long_loop(const auto& time_of) {
  int repetitions = 1;
  double seconds = 0;
  while (seconds < 0.004) seconds = time_of(repetitions *= 2);
  repetitions = static_cast<int>(repetitions * 0.01 / seconds) + 1;
  return time_of(repetitions) / repetitions;
}

}  // namespace bare
