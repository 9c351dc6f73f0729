#pragma once

#include <mpi.h>

#include <optional>
#include "engine/library.hpp"
#include "mpi/features.hpp"
#include "mpi/handles.hpp"
#include "ranks/team.hpp"

namespace hopmark::mpi {

// The engine's own traffic goes past the profiling interface, so a tool there sees only what is
// measured. It has a communicator of its own, so no kernel's receive can match it.
class MpiTeam : public Team {
 public:
  explicit MpiTeam(MPI_Comm communicator);
  explicit MpiTeam(Communicator owned) : MpiTeam(owned.get()) { owned_ = std::move(owned); }

  [[nodiscard]] MPI_Comm communicator() const { return communicator_; }
  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  // The counterpart's rank in the communicator.
  [[nodiscard]] virtual int peer() const { return counterpart(); }

  void barrier() override;
  void send(int rank, double value) override;
  double receive(int rank) override;
  void drive_progress() override;

 private:
  void combine_bytes(void* value, std::size_t bytes, const Join& join) override;
  void gather_bytes(const void* mine, void* all, std::size_t bytes) override;
  void scatter_bytes(const void* all, void* mine, std::size_t bytes) override;
  MPI_Comm own_communicator();

  Communicator owned_;
  std::optional<Handle<MPI_Comm, PMPI_Comm_free>> duplicate_;
  MPI_Comm communicator_;
  int rank_ = 0;
  int size_ = 0;
};

using MpiInputs = KernelInputs<MpiTeam>;

}  // namespace hopmark::mpi
