#pragma once

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

#include "long_loop.hpp"

// With BARE_MEMORY=cuda, a rank's buffers lie on a GPU.
namespace bare {

template <class... Arguments>
void call_driver(const char* name, Arguments... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_GLOBAL);
  if (driver != nullptr &&
      reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name))(arguments...) == 0)
    return;
  std::fprintf(stderr, "%s failed\n", name);
  std::exit(2);
}

inline const bool uses_gpu = std::getenv("BARE_MEMORY") != nullptr;

// Before MPI_Init.
inline void take_gpu() {
  if (!uses_gpu) return;
  const char* place = std::getenv(
      std::getenv("MPI_LOCALRANKID") != nullptr ? "MPI_LOCALRANKID" : "OMPI_COMM_WORLD_LOCAL_RANK");
  int count = 0;
  int device = 0;
  void* context = nullptr;
  call_driver("cuInit", 0U);
  call_driver("cuDeviceGetCount", &count);
  call_driver("cuDeviceGet", &device, place != nullptr && count > 0 ? std::atoi(place) % count : 0);
  call_driver("cuDevicePrimaryCtxRetain", &context, device);
  call_driver("cuCtxSetCurrent", context);
}

inline Buffer message_buffer(std::size_t bytes) {
  if (!uses_gpu) return page_aligned(bytes);
  char* address = nullptr;
  call_driver("cuMemAlloc_v2", &address, whole_pages(bytes));
  return {address, [](void* taken) noexcept { call_driver("cuMemFree_v2", taken); }};
}

}  // namespace bare
