// Halos and counted blocks, as an application would write them.
#pragma once

#include <mpi.h>

#include <array>
#include <vector>

namespace bare {

// Skewed blocks rise with the rank, starting at `first`, and their mean is `size`.
struct Blocks {
  Blocks(int size, int ranks, int first, bool is_skewed) {
    const auto before = [&](long step) {
      return static_cast<int>(size * step * (step + 1) / (ranks + 1));
    };
    for (int rank = 0, start = 0; rank < ranks; ++rank) {
      const int step = (first + rank) % ranks;
      counts.push_back(is_skewed ? before(step + 1) - before(step) : size);
      starts.push_back(start);
      start += counts.back();
    }
  }

  std::vector<int> counts;
  std::vector<int> starts;
};

// The ranks that this one sends to in a periodic grid; it receives from them in pairs reversed.
inline std::vector<int> neighbours_in_grid(int dimensions) {
  int rank = 0;
  int stride = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &stride);
  std::vector<int> extents(static_cast<std::size_t>(dimensions));
  MPI_Dims_create(stride, dimensions, extents.data());
  std::vector<int> peers;
  for (const int extent : extents) {
    stride /= extent;
    const int place = rank / stride % extent;
    if (extent > 1) {
      peers.insert(peers.end(), {rank + ((place + 1) % extent - place) * stride,
                                 rank + ((place + extent - 1) % extent - place) * stride});
    }
  }
  return peers;
}

inline void exchange_faces(const std::vector<int>& peers, const char* out, char* in, int size) {
  std::array<MPI_Request, 12> requests{};
  std::array<MPI_Status, 12> statuses{};
  const std::size_t faces = peers.size();
  const auto bytes = static_cast<std::size_t>(size);
  for (std::size_t i = 0; i < faces; ++i) {
    MPI_Irecv(in + i * bytes, size, MPI_BYTE, peers[i ^ 1], static_cast<int>(i), MPI_COMM_WORLD,
              &requests.at(i));
  }
  for (std::size_t i = 0; i < faces; ++i) {
    MPI_Isend(out + i * bytes, size, MPI_BYTE, peers[i], static_cast<int>(i), MPI_COMM_WORLD,
              &requests.at(faces + i));
  }
  MPI_Waitall(static_cast<int>(2 * faces), requests.data(), statuses.data());
}

inline void exchange_halo(int dimensions, const char* out, char* in, int size) {
  exchange_faces(neighbours_in_grid(dimensions), out, in, size);
}

}  // namespace bare
