#include "buffers/memory.hpp"

#include <sys/mman.h>

#include <new>

namespace hopmark {

// A mapping cannot grow in place: registering part of it for RDMA splits it, and mremap then fails.
std::uint8_t* HostMemory::take(std::int64_t bytes) {
  const auto wanted = static_cast<std::size_t>(bytes);
  if (wanted > bytes_) {
    release();
    void* fresh = mmap(nullptr, wanted, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (fresh == MAP_FAILED) throw std::bad_alloc();
    memory_ = fresh;
    bytes_ = wanted;
  }
  return static_cast<std::uint8_t*>(memory_);
}

void HostMemory::release() {
  if (memory_ != nullptr) munmap(memory_, bytes_);
  memory_ = nullptr;
  bytes_ = 0;
}

}  // namespace hopmark
