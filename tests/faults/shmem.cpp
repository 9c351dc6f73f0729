// Injects faults into OpenSHMEM's puts; see fault.hpp.

#include <pshmem.h>
#include <shmem.h>

#include "fault.hpp"

extern "C" void shmem_putmem(void* target, const void* source, size_t len, int pe) {
  using faults::fault;
  if (!fault.strikes(static_cast<long>(len), pshmem_my_pe())) {
    pshmem_putmem(target, source, len, pe);
  } else if (fault.kind == "corrupt") {
    const std::vector<char>& copy = fault.corrupted(source, 1);
    pshmem_putmem(target, copy.data(), copy.size(), pe);
  }
}
