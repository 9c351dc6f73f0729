#pragma once
// The yardstick for OpenSHMEM, on two PEs: each puts to the other and waits, in a long loop.

#include <shmem.h>

#include <map>
#include <string>

#include "long_loop.hpp"

namespace bare {

inline double own_s = 0;

inline double put_and_quiet(int /*rank*/, int bytes) {
  const auto size = static_cast<std::size_t>(bytes);
  void* out = shmem_align(4096, size);
  void* in = shmem_align(4096, size);
  std::memset(out, 1, size);
  const int other = 1 - shmem_my_pe();
  const double seconds = long_loop([&](int repetitions) {
    shmem_barrier_all();
    const double start = now();
    while (repetitions-- > 0) {
      shmem_putmem(in, out, size, other);
      shmem_quiet();
    }
    own_s = now() - start;
    shmem_barrier_all();
    return (own_s + shmem_double_g(&own_s, other)) / 2;
  });
  shmem_free(in);
  shmem_free(out);
  return seconds;
}

inline const std::map<std::string, double (*)(int rank, int size)>& loops() {
  static const std::map<std::string, double (*)(int, int)> all{{"shmem.put", put_and_quiet}};
  return all;
}

}  // namespace bare
