// The driver. Its device and managed addresses fault when the host touches them. A copy to such an
// address lands only when the context is synchronized, as a real one may.

#include <sys/mman.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "../faults/fault.hpp"
#include "stand_in.hpp"

namespace {

constexpr int invalid_value = 1;
constexpr int out_of_memory = 2;
constexpr int no_device = 100;
constexpr int invalid_context = 201;
constexpr std::size_t span = std::size_t{1} << 38;
constexpr std::size_t page = 4096;

// Addresses lie in its first half, and their bytes in its second.
char* const arena = static_cast<char*>(
    mmap(nullptr, 2 * span, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));

struct Allocation {
  std::size_t bytes;
  bool is_managed;
  bool is_resident = false;
};

std::map<char*, Allocation> allocations;
std::size_t next_offset = 0;
std::size_t used_bytes = 0;
std::vector<std::pair<char*, std::string>> pending_copies;
std::vector<int> visible;
thread_local void* context = nullptr;

std::size_t capacity() {
  return static_cast<std::size_t>(faults::setting("STAND_IN_FREE", 8L << 30));
}

bool is_on_gpu(const char* address) { return address >= arena && address < arena + span; }

Allocation* allocation_of(const char* address, std::size_t bytes) {
  const auto above = allocations.upper_bound(const_cast<char*>(address));
  if (above == allocations.begin()) return nullptr;
  auto& [start, allocation] = *std::prev(above);
  return address + bytes <= start + allocation.bytes ? &allocation : nullptr;
}

void land_copies() {
  for (const auto& [to, bytes] : pending_copies) std::ranges::copy(bytes, to + span);
  pending_copies.clear();
}

int allocate(char** address, std::size_t bytes, bool is_managed) {
  if (context == nullptr) return invalid_context;
  if (bytes == 0) return invalid_value;
  if (used_bytes + bytes > capacity()) return out_of_memory;
  *address = arena + next_offset;
  next_offset += (bytes / page + 2) * page;
  used_bytes += bytes;
  allocations[*address] = {bytes, is_managed};
  return mprotect(*address + span, bytes, PROT_READ | PROT_WRITE) == 0 ? 0 : out_of_memory;
}

void complain(const char* text) { std::fprintf(stderr, "BROKEN: %s\n", text); }

}  // namespace

std::uintptr_t stand_in::translated(std::uintptr_t value) {
  return value - reinterpret_cast<std::uintptr_t>(arena) < span ? value + span : value;
}

void stand_in::require_settled(std::uintptr_t address) {
  if (translated(address) == address) return;
  require_context();
  if (!pending_copies.empty()) complain("a copy is still under way");
  const Allocation* allocation =
      allocation_of(arena + (address - reinterpret_cast<std::uintptr_t>(arena)), 0);
  if (allocation != nullptr && allocation->is_managed && !allocation->is_resident)
    complain("managed pages are not on the GPU");
}

void stand_in::require_context() {
  if (context == nullptr && !visible.empty()) complain("the thread has no context");
}

extern "C" {

int cuInit(unsigned /*flags*/) {
  const long count = faults::setting("STAND_IN_GPUS", 2);
  const char* chosen = std::getenv("CUDA_VISIBLE_DEVICES");
  std::istringstream list(chosen != nullptr ? chosen : "0,1,2,3,4,5,6,7");
  visible.clear();
  for (int number = 0; list >> number && number >= 0 && number < count; list.ignore())
    visible.push_back(number);
  return visible.empty() ? no_device : 0;
}

int cuGetErrorString(int code, const char** text) {
  *text = code == out_of_memory ? "out of memory" : "invalid use";
  return 0;
}

int cuDriverGetVersion(int* version) {
  *version = 12040;
  return 0;
}

int cuDeviceGetCount(int* count) {
  *count = static_cast<int>(visible.size());
  return 0;
}

int cuDeviceGet(int* device, int ordinal) {
  *device = visible.at(static_cast<std::size_t>(ordinal));
  return 0;
}

int cuDeviceGetName(char* name, int length, int /*device*/) {
  return std::snprintf(name, static_cast<std::size_t>(length), "Stand-in GPU") > 0 ? 0
                                                                                   : invalid_value;
}

int cuDeviceGetPCIBusId(char* address, int length, int device) {
  return std::snprintf(address, static_cast<std::size_t>(length), "FFFF:%02X:00.0", device) > 0
             ? 0
             : invalid_value;
}

int cuDeviceGetUuid_v2(char* uuid, int device) {
  std::memset(uuid, device, 16);
  return 0;
}

int cuDeviceGetAttribute(int* value, int /*attribute*/, int /*device*/) {
  *value = 1;
  return 0;
}

int cuDevicePrimaryCtxRetain(void** made, int /*device*/) {
  *made = &visible;
  return 0;
}

int cuCtxSetCurrent(void* chosen) {
  context = chosen;
  return 0;
}

int cuCtxSynchronize() {
  land_copies();
  return context != nullptr ? 0 : invalid_context;
}

int cuMemGetInfo_v2(std::size_t* free, std::size_t* total) {
  *total = capacity();
  *free = *total - used_bytes;
  return 0;
}

int cuMemAlloc_v2(char** address, std::size_t bytes) { return allocate(address, bytes, false); }

int cuMemAllocManaged(char** address, std::size_t bytes, unsigned flags) {
  return flags == 1 ? allocate(address, bytes, true) : invalid_value;
}

int cuMemFree_v2(char* address) {
  const std::size_t bytes = allocations.at(address).bytes;
  allocations.erase(address);
  used_bytes -= bytes;
  madvise(address + span, bytes, MADV_DONTNEED);
  return mprotect(address + span, bytes, PROT_NONE);
}

int cuMemHostAlloc(void** address, std::size_t bytes, unsigned /*flags*/) {
  return posix_memalign(address, page, bytes);
}

int cuMemFreeHost(void* address) {
  std::free(address);
  return 0;
}

int cuMemcpy(char* to, const char* from, std::size_t bytes) {
  if (context == nullptr) return invalid_context;
  if ((is_on_gpu(to) && allocation_of(to, bytes) == nullptr) ||
      (is_on_gpu(from) && allocation_of(from, bytes) == nullptr))
    return invalid_value;
  land_copies();
  const char* source = is_on_gpu(from) ? from + span : from;
  if (is_on_gpu(to)) {
    pending_copies.emplace_back(to, std::string(source, bytes));
    allocation_of(to, bytes)->is_resident = false;
  } else {
    std::memcpy(to, source, bytes);
  }
  return 0;
}

int cuMemPrefetchAsync(const char* address, std::size_t bytes, int /*device*/, void* /*stream*/) {
  Allocation* allocation = allocation_of(address, bytes);
  if (allocation == nullptr || !allocation->is_managed) return invalid_value;
  allocation->is_resident = true;
  return 0;
}
}
