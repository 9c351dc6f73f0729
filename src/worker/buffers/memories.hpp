#pragma once

#include <map>
#include <memory>
#include <string>

#include "buffers/gpu.hpp"

namespace hopmark {

// A rank's memory of each kind that the axis `memory` names.
class Memories {
 public:
  // Before the library starts, since it may tie itself to the GPU that is current then.
  void take_gpu(const GpuChooser& choose);
  // Null unless one was taken.
  [[nodiscard]] const Gpu* gpu() const { return gpu_.get(); }

  // Empty if this rank can have that kind.
  [[nodiscard]] std::string why_it_lacks(const std::string& kind) const;
  Memory& of(const std::string& kind);
  // Apart from those, for the plain copies that a case is held against.
  std::uint8_t* scratch(const std::string& kind, std::int64_t bytes);
  void settle_scratch();
  void release();
  // For a signal handler.
  [[nodiscard]] bool forbids(const void* address) const;

 private:
  using ByKind = std::map<std::string, std::unique_ptr<Memory>>;

  Memory& find_in(ByKind& all, const std::string& kind);

  std::unique_ptr<Gpu> gpu_;
  std::string lack_;
  ByKind buffers_;
  ByKind scratch_;
};

}  // namespace hopmark
