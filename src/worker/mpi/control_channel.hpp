#pragma once

#include <mpi.h>

#include "ranks/control_channel.hpp"

namespace hopmark::mpi {

// Waits for a request without taking a core.
void await_idly(MPI_Request& request);

class MpiControlChannel final : public ControlChannel {
 public:
  void send(int rank, const std::string& text) override;
  ControlMessage receive() override;
  std::unique_ptr<Team> pair_with(int rank, bool comes_first) override;
};

}  // namespace hopmark::mpi
