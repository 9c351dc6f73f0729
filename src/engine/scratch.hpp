#pragma once

#include <cstdint>

namespace hopmark {

// Page-aligned memory that one visit after another uses for its buffers. Fresh pages would cost
// each visit more time than its measurement.
class Scratch {
 public:
  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { release(); }

  // Valid until the next call.
  std::uint8_t* take(std::int64_t bytes);
  void release();

 private:
  void* memory_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace hopmark
