// Injects faults through OpenSHMEM's profiling interface.

#include <pshmem.h>
#include <shmem.h>

#include "../fault.hpp"

using faults::fault;

namespace {

bool strikes(size_t bytes) { return fault.strikes(static_cast<long>(bytes), pshmem_my_pe()); }

void put(void* target, const void* source, size_t bytes, int pe, const auto& call) {
  if (!strikes(bytes)) {
    call(target, source, bytes, pe);
  } else if (fault.kind == "corrupt") {
    const std::vector<char>& copy = fault.corrupted(source, 1);
    pshmem_putmem(target, copy.data(), copy.size(), pe);
  }
}

void get(void* target, const void* source, size_t bytes, int pe, const auto& call) {
  if (!strikes(bytes)) {
    call(target, source, bytes, pe);
  } else if (fault.kind == "corrupt") {
    pshmem_getmem(target, source, bytes, pe);
    static_cast<char*>(target)[fault.offset] ^= 0x10;
  }
}

// FAULT=lose-result makes the update, but returns nothing.
long update(long value, const auto& call) {
  if (!strikes(sizeof value)) return call(value);
  if (fault.kind == "corrupt") return call(value ^ 0x10);
  if (fault.kind == "narrow") return call(value & ((1L << 57) - 1));
  if (fault.kind == "lose-result") call(value);
  return 0;
}

}  // namespace

// The library's header names the parameters differently.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

void shmem_putmem(void* target, const void* source, size_t bytes, int pe) {
  put(target, source, bytes, pe, pshmem_putmem);
}

void shmem_putmem_nbi(void* target, const void* source, size_t bytes, int pe) {
  put(target, source, bytes, pe, pshmem_putmem_nbi);
}

void shmem_getmem(void* target, const void* source, size_t bytes, int pe) {
  get(target, source, bytes, pe, pshmem_getmem);
}

void shmem_getmem_nbi(void* target, const void* source, size_t bytes, int pe) {
  get(target, source, bytes, pe, pshmem_getmem_nbi);
}

long shmem_long_atomic_fetch_add(long* target, long value, int pe) {
  return update(value, [&](long sent) { return pshmem_long_atomic_fetch_add(target, sent, pe); });
}

void shmem_long_atomic_add(long* target, long value, int pe) {
  update(value, [&](long sent) { return pshmem_long_atomic_add(target, sent, pe), 0L; });
}

long shmem_long_atomic_swap(long* target, long value, int pe) {
  return update(value, [&](long sent) { return pshmem_long_atomic_swap(target, sent, pe); });
}

long shmem_long_atomic_compare_swap(long* target, long held, long value, int pe) {
  return update(value,
                [&](long sent) { return pshmem_long_atomic_compare_swap(target, held, sent, pe); });
}

void shmem_barrier_all() {
  if (fault.kind != "no-barrier") pshmem_barrier_all();
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
