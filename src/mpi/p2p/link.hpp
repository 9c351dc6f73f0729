#pragma once

#include <mpi.h>

#include "mpi/handles.hpp"
#include "mpi/team.hpp"

namespace hopmark::mpi {

// The arguments that all sends and receives of a case share.
struct Link {
  Link(const Case& which, const MpiTeam& team, int peer_rank)
      : communicator(team.communicator()),
        peer(peer_rank),
        source(which.choice("source") == "any" ? MPI_ANY_SOURCE : peer_rank) {
    const std::string& layout = which.choice("layout");
    if (layout == "contiguous") {
      count = static_cast<int>(which.number("size"));
      return;
    }
    const auto doubles = static_cast<int>(which.number("size") / 8);
    const auto stride = static_cast<int>(which.number("stride"));
    if (layout == "vector") {
      count = 1;
      MPI_Type_vector(doubles, 1, stride, MPI_DOUBLE, derived.address());
    } else {
      count = doubles;
      MPI_Type_create_resized(MPI_DOUBLE, 0, MPI_Aint{8} * stride, derived.address());
    }
    MPI_Type_commit(derived.address());
    type = derived.get();
  }

  static constexpr int tag = 1;

  MPI_Comm communicator;
  int peer;
  int source;
  int count = 0;
  MPI_Datatype type = MPI_BYTE;
  Datatype derived;
};

}  // namespace hopmark::mpi
