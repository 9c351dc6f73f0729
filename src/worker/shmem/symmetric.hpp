#pragma once

#include <shmem.h>

#include <cstdint>
#include <memory>

#include "base/units.hpp"
#include "engine/kernel.hpp"

namespace hopmark::shmem {

constexpr std::int64_t page_bytes = 4096;

// Symmetric memory that one visit after another uses. All PEs must allocate it together, also
// those that take no part in a case.
class Arena {
 public:
  // Collective. It adds room for guards and alignment.
  void reserve(std::int64_t bytes) {
    wanted_ = bytes + 4 * page_bytes;
    if (memory_ && wanted_ <= bytes_) return;
    memory_.reset();
    memory_.reset(shmem_align(page_bytes, static_cast<std::size_t>(wanted_)));
    bytes_ = wanted_;
  }

  // Throws Unsupported if the symmetric heap was too small.
  [[nodiscard]] std::uint8_t* memory() const {
    if (!memory_) {
      throw Unsupported("the symmetric heap cannot hold " +
                        format_memory(static_cast<double>(wanted_)) +
                        "; raise SHMEM_SYMMETRIC_SIZE and SHMEM_SYMMETRIC_HEAP_SIZE");
    }
    return static_cast<std::uint8_t*>(memory_.get());
  }

 private:
  std::unique_ptr<void, void (*)(void*)> memory_{nullptr, shmem_free};
  std::int64_t bytes_ = 0;
  std::int64_t wanted_ = 0;
};

}  // namespace hopmark::shmem
