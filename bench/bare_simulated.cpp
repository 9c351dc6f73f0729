// The truth for collectives in SimGrid: each call starts on all ranks at a whole second, and
// nothing else is sent meanwhile. `bare_simulated SIZE...` prints benchmark, size and seconds.
// ONLY names one benchmark.

#include <mpi.h>
#include <simgrid/actor.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "patterns.hpp"

using bare::Blocks;
using bare::exchange_halo;

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm world = MPI_COMM_WORLD;
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(world, &rank);
  MPI_Comm_size(world, &ranks);
  for (int word = 1; word < argc; ++word) {
    const int size = std::atoi(argv[word]);
    std::vector<char> outbox(static_cast<std::size_t>(size) * static_cast<std::size_t>(ranks + 6));
    std::vector<char> inbox(outbox.size());
    char* out = outbox.data();
    char* in = inbox.data();
    std::vector<int> shares(static_cast<std::size_t>(ranks));
    for (int each = 0; int& share : shares) {
      share = size / 4 * (each + 1) / ranks - size / 4 * each / ranks;
      ++each;
    }
    Blocks even(size, ranks, 0, false);
    Blocks skewed(size, ranks, 0, true);
    Blocks rotated(size, ranks, rank, true);
    const auto own = static_cast<std::size_t>(rank);
    const auto gatherv = [&](Blocks& b) {
      MPI_Gatherv(out, b.counts[own], MPI_BYTE, in, b.counts.data(), b.starts.data(), MPI_BYTE, 0,
                  world);
    };
    const auto scatterv = [&](Blocks& b) {
      MPI_Scatterv(out, b.counts.data(), b.starts.data(), MPI_BYTE, in, b.counts[own], MPI_BYTE, 0,
                   world);
    };
    const auto allgatherv = [&](Blocks& b) {
      MPI_Allgatherv(out, b.counts[own], MPI_BYTE, in, b.counts.data(), b.starts.data(), MPI_BYTE,
                     world);
    };
    const auto alltoallv = [&](Blocks& b) {
      MPI_Alltoallv(out, b.counts.data(), b.starts.data(), MPI_BYTE, in, b.counts.data(),
                    b.starts.data(), MPI_BYTE, world);
    };
    const std::map<std::string, std::function<void()>> calls{
        {"scan", [&] { MPI_Scan(out, in, size / 4, MPI_INT, MPI_SUM, world); }},
        {"gatherv even", [&] { gatherv(even); }},
        {"gatherv skewed", [&] { gatherv(skewed); }},
        {"scatterv even", [&] { scatterv(even); }},
        {"scatterv skewed", [&] { scatterv(skewed); }},
        {"allgatherv even", [&] { allgatherv(even); }},
        {"allgatherv skewed", [&] { allgatherv(skewed); }},
        {"alltoallv even", [&] { alltoallv(even); }},
        {"alltoallv skewed", [&] { alltoallv(rotated); }},
        {"exchange halo3d", [&] { exchange_halo(3, out, in, size); }},
        {"exchange halo2d", [&] { exchange_halo(2, out, in, size); }},
        {"exchange ring", [&] { exchange_halo(1, out, in, size); }},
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
      if (const char* only = std::getenv("ONLY"); only != nullptr && name != only) continue;
      const double start = std::floor(MPI_Wtime()) + 1;
      sg_actor_sleep_for(start - MPI_Wtime());
      call();
      double seconds = MPI_Wtime() - start;
      sg_actor_sleep_for(start + 1.25 - MPI_Wtime());
      MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, world);
      if (rank == 0) std::printf("[\"%s\", %d, %.6e]\n", name.c_str(), size, seconds);
    }
  }
  MPI_Finalize();
}
