// The yardstick: a long Send/Recv loop with nothing around it. For each size on its command line
// it prints the size and half the round trip in seconds.

#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <vector>

namespace {

constexpr double warm_up_s = 0.02;
constexpr double loop_s = 0.05;

using Buffer = std::unique_ptr<void, void (*)(void*)>;

Buffer page_aligned(int bytes) {
  constexpr std::size_t page = 4096;
  const std::size_t whole_pages = (static_cast<std::size_t>(bytes) / page + 1) * page;
  Buffer buffer(std::aligned_alloc(page, whole_pages), std::free);
  std::memset(buffer.get(), 1, whole_pages);
  return buffer;
}

// Rank 0's time, on both ranks.
double time_loop(int rank, const Buffer& out, const Buffer& in, int size, int trips) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (int trip = 0; trip < trips; ++trip) {
    if (rank == 0) MPI_Send(out.get(), size, MPI_BYTE, 1, 1, MPI_COMM_WORLD);
    MPI_Recv(in.get(), size, MPI_BYTE, 1 - rank, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1) MPI_Send(out.get(), size, MPI_BYTE, 0, 1, MPI_COMM_WORLD);
  }
  double seconds = MPI_Wtime() - start;
  MPI_Bcast(&seconds, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  return seconds;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (const std::string& word : std::vector<std::string>(argv + 1, argv + argc)) {
    const int size = std::stoi(word);
    const Buffer out = page_aligned(size);
    const Buffer in = page_aligned(size);
    int trips = 1;
    double seconds = 0;
    while (seconds < warm_up_s / 2) seconds = time_loop(rank, out, in, size, trips *= 2);
    trips = static_cast<int>(trips * loop_s / seconds) + 1;
    seconds = time_loop(rank, out, in, size, trips);
    if (rank == 0) std::printf("%d %.6e\n", size, seconds / trips / 2);
  }
  MPI_Finalize();
}
