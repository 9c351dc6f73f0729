#pragma once

#include <mpi.h>

#include "engine/post.hpp"

namespace hopmark::mpi {

// Waits for a request without taking a core.
void await_idly(MPI_Request& request, MPI_Status* status);

class MpiPost final : public Post {
 public:
  void send(int rank, const std::string& text) override;
  Letter receive() override;
  std::unique_ptr<Team> pair_with(int rank, bool comes_first) override;
};

}  // namespace hopmark::mpi
