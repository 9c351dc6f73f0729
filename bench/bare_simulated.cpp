// The truth for collectives in SimGrid: each call starts on all ranks at a whole second, and
// nothing else is sent meanwhile. `bare_simulated SIZE...` prints benchmark, size and seconds.

#include <mpi.h>
#include <simgrid/actor.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <vector>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm world = MPI_COMM_WORLD;
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(world, &rank);
  MPI_Comm_size(world, &ranks);
  for (int word = 1; word < argc; ++word) {
    const int size = std::atoi(argv[word]);
    std::vector<char> outbox(static_cast<std::size_t>(size) * static_cast<std::size_t>(ranks));
    std::vector<char> inbox(outbox.size());
    char* out = outbox.data();
    char* in = inbox.data();
    std::vector<int> shares(static_cast<std::size_t>(ranks));
    for (int each = 0; int& share : shares) {
      share = size / 4 * (each + 1) / ranks - size / 4 * each / ranks;
      ++each;
    }
    const std::map<std::string, std::function<void()>> calls{
        {"barrier", [&] { MPI_Barrier(world); }},
        {"bcast", [&] { MPI_Bcast(out, size, MPI_BYTE, 0, world); }},
        {"reduce", [&] { MPI_Reduce(out, in, size / 4, MPI_INT, MPI_SUM, 0, world); }},
        {"allreduce", [&] { MPI_Allreduce(out, in, size / 4, MPI_INT, MPI_SUM, world); }},
        {"gather", [&] { MPI_Gather(out, size, MPI_BYTE, in, size, MPI_BYTE, 0, world); }},
        {"scatter", [&] { MPI_Scatter(out, size, MPI_BYTE, in, size, MPI_BYTE, 0, world); }},
        {"allgather", [&] { MPI_Allgather(out, size, MPI_BYTE, in, size, MPI_BYTE, world); }},
        {"alltoall", [&] { MPI_Alltoall(out, size, MPI_BYTE, in, size, MPI_BYTE, world); }},
        {"reduce_scatter",
         [&] { MPI_Reduce_scatter(out, in, shares.data(), MPI_INT, MPI_SUM, world); }}};
    for (const auto& [name, call] : calls) {
      const double start = std::floor(MPI_Wtime()) + 1;
      sg_actor_sleep_for(start - MPI_Wtime());
      call();
      double seconds = MPI_Wtime() - start;
      sg_actor_sleep_for(start + 1.25 - MPI_Wtime());
      MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, world);
      if (rank == 0) std::printf("[\"coll.%s\", %d, %.6e]\n", name.c_str(), size, seconds);
    }
  }
  MPI_Finalize();
}
