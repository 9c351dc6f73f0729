#pragma once

#include <mpi.h>

#include "buffers/policies.hpp"
#include "mpi/elements.hpp"
#include "mpi/team.hpp"

namespace hopmark::mpi {

// What all sends and receives of a case, or of one of its threads, share: their arguments, their
// memory and, for buffered sends, the attached buffer.
class Link : public Elements {
 public:
  explicit Link(const MpiInputs& inputs) : Link(inputs, inputs.team.communicator(), 0) {}
  Link(const MpiInputs& inputs, MPI_Comm own_communicator, int thread);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  // For an empty message that says "go on".
  static constexpr int signal_tag = 0;

  const Case& which;
  std::int64_t cache_bytes;
  MPI_Comm communicator;
  int peer;
  int source;
  int tag;
  int side;  // 0 in the team's first half, which starts; otherwise 1
  Slots slots;

 private:
  HostMemory attached_;  // where the slots are on a GPU
};

}  // namespace hopmark::mpi
