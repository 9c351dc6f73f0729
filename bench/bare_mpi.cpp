// `bare_mpi BENCHMARK SIZE...` prints each size and the time of its long loop, in seconds.

#include <cstdio>

#include "mpi_loops.hpp"

int main(int argc, char** argv) {
  bare::take_gpu();
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int word = 2; word < argc; ++word) {
    const int size = std::atoi(argv[word]);
    const double seconds = bare::loops().at(argv[1])(rank, size);
    if (rank == 0) std::printf("%d %.6e\n", size, seconds);
  }
  MPI_Finalize();
}
