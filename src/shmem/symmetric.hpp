#pragma once

#include <shmem.h>

#include <cstdint>
#include <memory>

#include "core/units.hpp"
#include "engine/kernel.hpp"

namespace hopmark::shmem {

using SymmetricMemory = std::unique_ptr<std::uint8_t, void (*)(void*)>;

// Collective. Throws Unsupported if the symmetric heap is too small.
inline SymmetricMemory allocate_symmetric(std::int64_t bytes) {
  constexpr std::size_t page_bytes = 4096;
  void* memory = shmem_align(page_bytes, static_cast<std::size_t>(bytes));
  if (memory == nullptr) {
    throw Unsupported("the symmetric heap cannot hold " + format_bytes(bytes) +
                      "; raise SHMEM_SYMMETRIC_SIZE and SHMEM_SYMMETRIC_HEAP_SIZE");
  }
  return {static_cast<std::uint8_t*>(memory), shmem_free};
}

}  // namespace hopmark::shmem
