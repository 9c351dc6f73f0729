#include "buffers/memories.hpp"

#include <algorithm>

#include "catalog/memory.hpp"

namespace hopmark {

void Memories::take_gpu(const GpuChooser& choose) {
  try {
    gpu_ = open_cuda(choose);
  } catch (const NoGpu& reason) {
    lack_ = reason.what();
  }
}

std::string Memories::why_it_lacks(const std::string& kind) const {
  if (kind == host_memory) return "";
  return gpu_ ? gpu_->why_it_lacks(kind) : lack_;
}

Memory& Memories::find_in(ByKind& all, const std::string& kind) {
  std::unique_ptr<Memory>& memory = all[kind];
  if (!memory)
    memory = kind == host_memory ? std::make_unique<HostMemory>() : gpu_->make_memory(kind);
  return *memory;
}

Memory& Memories::of(const std::string& kind) { return find_in(buffers_, kind); }

std::uint8_t* Memories::scratch(const std::string& kind, std::int64_t bytes) {
  return find_in(scratch_, kind).take(bytes);
}

void Memories::settle_scratch() {
  for (const auto& [kind, memory] : scratch_) memory->settle();
}

void Memories::release() {
  buffers_.clear();
  scratch_.clear();
}

bool Memories::forbids(const void* address) const {
  return std::ranges::any_of(buffers_,
                             [&](const auto& entry) { return entry.second->forbids(address); });
}

}  // namespace hopmark
