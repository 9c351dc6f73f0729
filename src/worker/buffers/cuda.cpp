// GPU memory through NVIDIA's driver API, which is loaded at run time.

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <array>
#include <cstdlib>

#include "base/machine.hpp"
#include "buffers/gpu.hpp"

namespace hopmark {

namespace {

// The few parts of cuda.h that are used. An address on the GPU has a pointer's size, and under
// unified addressing its value too.
using Context = void*;
constexpr int no_device = 100;
constexpr int stub_library = 34;
constexpr int has_unified_addressing = 41;
constexpr int has_concurrent_managed_access = 89;
constexpr unsigned attach_global = 1;

// The driver stays loaded, since the MPI library uses it too.
void* driver() {
  static void* const handle = dlopen("libcuda.so.1", RTLD_NOW | RTLD_GLOBAL);
  return handle;
}

// A function of the driver. Its arguments must have exactly the types that cuda.h gives them.
class Call {
 public:
  explicit Call(const char* name) : name_(name), function_(dlsym(driver(), name)) {
    if (function_ == nullptr) {
      throw NoGpu(
          fmt::format("the CUDA driver lacks {}. Install one for CUDA 11.4 or later", name));
    }
  }

  template <class... Arguments>
  [[nodiscard]] int status(Arguments... arguments) const {
    return reinterpret_cast<int (*)(Arguments...)>(function_)(arguments...);
  }

  void operator()(auto... arguments) const { check(status(arguments...)); }

  void check(int code) const {
    if (code == 0) return;
    const char* text = "an unknown error";
    static_cast<void>(Call("cuGetErrorString").status(code, &text));
    throw NoGpu(fmt::format("{} failed: {}. See what nvidia-smi says", name_,
                            text != nullptr ? text : std::to_string(code)));
  }

 private:
  const char* name_;
  void* function_;
};

class CudaGpu final : public Gpu {
 public:
  // The primary context is the one that MPI libraries and the CUDA runtime use.
  explicit CudaGpu(int device) : device_(device) {
    Call("cuDevicePrimaryCtxRetain")(&context_, device_);
    enter_thread();
    if (attribute(has_unified_addressing) == 0)
      throw NoGpu("the GPU has no unified addressing. Choose another with CUDA_VISIBLE_DEVICES");
  }

  [[nodiscard]] Facts facts() const override {
    std::array<char, 256> name{};
    std::array<std::uint8_t, 16> uuid{};
    int version = 0;
    Call("cuDeviceGetName")(name.data(), static_cast<int>(name.size()), device_);
    Call("cuDeviceGetUuid_v2")(uuid.data(), device_);
    Call("cuDriverGetVersion")(&version);
    const std::string module = first_line("/sys/module/nvidia/version");
    return {name.data(), fmt::format("{:02x}", fmt::join(uuid, "")),
            fmt::format("driver {}for CUDA {}.{}", module.empty() ? "" : module + " ",
                        version / 1000, version % 1000 / 10)};
  }

  [[nodiscard]] std::int64_t free_bytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    Call("cuMemGetInfo_v2")(&free, &total);
    return static_cast<std::int64_t>(free);
  }

  [[nodiscard]] std::string why_it_lacks(const std::string& kind) const override {
    const bool lacks = kind == "managed" && attribute(has_concurrent_managed_access) == 0;
    return lacks ? "the GPU cannot migrate managed pages on request. Use memory=cuda" : "";
  }

  std::unique_ptr<Memory> make_memory(const std::string& kind) override;

  // cuMemcpy may return before a copy to the GPU has landed.
  void copy(std::uint8_t* to, const std::uint8_t* from, std::int64_t bytes) const override {
    if (bytes == 0) return;
    copy_(to, from, static_cast<std::size_t>(bytes));
    synchronize_();
  }

  void prefetch(const std::uint8_t* address, std::int64_t bytes) const {
    prefetch_(address, static_cast<std::size_t>(bytes), device_, Context());
    synchronize_();
  }

  void enter_thread() const { Call("cuCtxSetCurrent")(context_); }

 private:
  [[nodiscard]] int attribute(int which) const {
    int value = 0;
    Call("cuDeviceGetAttribute")(&value, which, device_);
    return value;
  }

  int device_;
  Context context_ = nullptr;
  Call copy_{"cuMemcpy"};
  Call prefetch_{"cuMemPrefetchAsync"};
  Call synchronize_{"cuCtxSynchronize"};
};

// The CPU works on a copy in pinned memory. That also keeps managed pages from migrating to it.
class CudaMemory final : public Memory {
 public:
  CudaMemory(const CudaGpu& gpu, std::string kind) : gpu_(gpu), kind_(std::move(kind)) {}
  ~CudaMemory() override { free(); }

  std::uint8_t* take(std::int64_t bytes) override {
    used_ = bytes;
    if (bytes <= bytes_) return data_;
    free();
    const auto size = static_cast<std::size_t>(bytes);
    if (is_pinned()) {
      Call("cuMemHostAlloc")(&data_, size, 0U);
    } else if (kind_ == "managed") {
      Call("cuMemAllocManaged")(&data_, size, attach_global);
    } else {
      Call("cuMemAlloc_v2")(&data_, size);
    }
    bytes_ = bytes;
    return data_;
  }

  void release() override {
    free();
    second_.reset();
  }

  std::uint8_t* draft(std::uint8_t* address, std::int64_t bytes) override {
    if (is_pinned()) return address;
    if (!staging_) staging_ = std::make_unique<CudaMemory>(gpu_, "pinned");
    return staging_->take(bytes);
  }

  std::uint8_t* load(std::uint8_t* address, std::int64_t bytes) override {
    std::uint8_t* copy = draft(address, bytes);
    if (!is_pinned()) gpu_.copy(copy, address, bytes);
    return copy;
  }

  void store(std::uint8_t* address, std::int64_t bytes) override {
    if (!is_pinned()) gpu_.copy(address, staging_->data_, bytes);
  }

  Memory* second() override {
    if (!second_) second_ = std::make_unique<CudaMemory>(gpu_, kind_);
    return second_.get();
  }

  void settle() override {
    for (const CudaMemory* part : {this, second_.get()}) {
      if (kind_ == "managed" && part != nullptr && part->used_ > 0)
        gpu_.prefetch(part->data_, part->used_);
    }
  }

  void enter_thread() override { gpu_.enter_thread(); }

  [[nodiscard]] bool forbids(const void* address) const override {
    const auto holds = [&](const CudaMemory* part) {
      return part != nullptr && address >= part->data_ && address < part->data_ + part->bytes_;
    };
    return !is_pinned() && (holds(this) || holds(second_.get()));
  }

 private:
  [[nodiscard]] bool is_pinned() const { return kind_ == "pinned"; }

  void free() {
    if (data_ != nullptr) static_cast<void>(free_.status(data_));
    data_ = nullptr;
    bytes_ = 0;
  }

  const CudaGpu& gpu_;
  std::string kind_;
  Call free_{is_pinned() ? "cuMemFreeHost" : "cuMemFree_v2"};
  std::uint8_t* data_ = nullptr;
  std::int64_t bytes_ = 0;
  std::int64_t used_ = 0;
  std::unique_ptr<CudaMemory> staging_;
  std::unique_ptr<CudaMemory> second_;
};

std::unique_ptr<Memory> CudaGpu::make_memory(const std::string& kind) {
  return std::make_unique<CudaMemory>(*this, kind);
}

}  // namespace

// The driver itself hides the GPUs that CUDA_VISIBLE_DEVICES leaves out.
std::unique_ptr<Gpu> open_cuda(const GpuChooser& choose) {
  const std::string no_driver =
      "there is no CUDA driver (libcuda.so.1). Run on a node with an NVIDIA GPU, or use "
      "memory=host";
  if (driver() == nullptr) throw NoGpu(no_driver);
  const Call start("cuInit");
  const int status = start.status(0U);
  if (status == stub_library) {
    throw NoGpu(
        "libcuda.so.1 is the toolkit's stub, and no CUDA driver. Take its folder out of "
        "LD_LIBRARY_PATH, and run on a node with a GPU");
  }
  int count = 0;
  if (status != no_device) {
    start.check(status);
    Call("cuDeviceGetCount")(&count);
  }
  if (count == 0) {
    const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
    throw NoGpu(
        visible != nullptr
            ? fmt::format("CUDA_VISIBLE_DEVICES='{}' leaves no GPU. Unset it, or name a GPU in it",
                          visible)
            : "the CUDA driver finds no GPU. Ask the scheduler for one, or use memory=host");
  }
  std::vector<int> devices(static_cast<std::size_t>(count));
  Words addresses;
  for (int& device : devices) {
    std::array<char, 32> address{};
    Call("cuDeviceGet")(&device, static_cast<int>(addresses.size()));
    Call("cuDeviceGetPCIBusId")(address.data(), static_cast<int>(address.size()), device);
    addresses.emplace_back(address.data());
  }
  return std::make_unique<CudaGpu>(devices.at(choose(addresses)));
}

}  // namespace hopmark
