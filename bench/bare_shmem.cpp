// The yardstick for OpenSHMEM, on two PEs: each puts to the other and waits, in a long loop.
// `bare_shmem shmem.put SIZE...` prints each size and its time in seconds.

#include <shmem.h>

#include <cstdio>

#include "long_loop.hpp"

namespace {

double own_s = 0;

double put_and_quiet(std::size_t size) {
  void* out = shmem_align(4096, size);
  void* in = shmem_align(4096, size);
  std::memset(out, 1, size);
  const int other = 1 - shmem_my_pe();
  const double seconds = bare::long_loop([&](int repetitions) {
    shmem_barrier_all();
    const double start = bare::now();
    while (repetitions-- > 0) {
      shmem_putmem(in, out, size, other);
      shmem_quiet();
    }
    own_s = bare::now() - start;
    shmem_barrier_all();
    return (own_s + shmem_double_g(&own_s, other)) / 2;
  });
  shmem_free(in);
  shmem_free(out);
  return seconds;
}

}  // namespace

int main(int argc, char** argv) {
  shmem_init();
  for (int word = 2; word < argc; ++word) {
    const std::size_t size = std::strtoul(argv[word], nullptr, 10);
    const double seconds = put_and_quiet(size);
    if (shmem_my_pe() == 0) std::printf("%zu %.6e\n", size, seconds);
  }
  shmem_finalize();
}
