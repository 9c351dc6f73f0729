#pragma once

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

#include "base/text.hpp"
#include "buffers/memory.hpp"

namespace hopmark {

// One rank's GPU. A vendor's calls are all in the file that implements this.
class Gpu {
 public:
  struct Facts {
    std::string name;
    std::string id;  // unique among all hosts
    std::string driver;
  };

  Gpu() = default;
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  virtual ~Gpu() = default;

  [[nodiscard]] virtual Facts facts() const = 0;
  [[nodiscard]] virtual std::int64_t free_bytes() const = 0;
  // Empty if it has that value of the axis `memory`.
  [[nodiscard]] virtual std::string why_it_lacks(const std::string& kind) const = 0;
  virtual std::unique_ptr<Memory> make_memory(const std::string& kind) = 0;
  // Between any two kinds of memory. It is complete on return.
  virtual void copy(std::uint8_t* to, const std::uint8_t* from, std::int64_t bytes) const = 0;
};

// Says why, and what to do.
class NoGpu : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Picks one of the GPUs that the process may use, given their PCI addresses.
using GpuChooser = std::function<std::size_t(const Words&)>;

// Loads NVIDIA's driver, and makes the GPU the current one of this thread. Throws NoGpu.
std::unique_ptr<Gpu> open_cuda(const GpuChooser& choose);

}  // namespace hopmark
