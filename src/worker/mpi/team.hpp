#pragma once

#include <mpi.h>

#include "engine/library.hpp"
#include "mpi/features.hpp"
#include "mpi/handles.hpp"
#include "ranks/team.hpp"

namespace hopmark::mpi {

// The engine's own traffic goes past the profiling interface, so a tool there sees only what is
// measured. It is collective wherever a kernel's receive could match it.
class MpiTeam : public Team {
 public:
  explicit MpiTeam(MPI_Comm communicator) : communicator_(communicator) {
    MPI_Comm_rank(communicator_, &rank_);
    MPI_Comm_size(communicator_, &size_);
  }
  explicit MpiTeam(Communicator owned) : MpiTeam(owned.get()) { owned_ = std::move(owned); }

  [[nodiscard]] MPI_Comm communicator() const { return communicator_; }
  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  // The counterpart's rank in the communicator.
  [[nodiscard]] virtual int peer() const { return counterpart(); }
  void barrier() override {
    // SimGrid's barrier lets rank 0 out a message's time before the other.
    if (HOPMARK_IS_SIMULATED != 0 && size_ == 2) return void(gather(char{}));
    PMPI_Barrier(communicator_);
  }

  std::vector<double> maxima(std::vector<double> mine) override {
    PMPI_Allreduce(MPI_IN_PLACE, mine.data(), static_cast<int>(mine.size()), MPI_DOUBLE, MPI_MAX,
                   communicator_);
    return mine;
  }
  void send(int rank, double value) override {
    PMPI_Send(&value, 1, MPI_DOUBLE, rank, own_tag, communicator_);
  }
  double receive(int rank) override {
    double value = 0;
    PMPI_Recv(&value, 1, MPI_DOUBLE, rank, own_tag, communicator_, MPI_STATUS_IGNORE);
    return value;
  }
  void drive_progress() override {
    int found = 0;
    PMPI_Iprobe(next(), own_tag, communicator_, &found, MPI_STATUS_IGNORE);
  }

 private:
  static constexpr int own_tag = 32765;

  void gather_bytes(const void* mine, void* all, std::size_t bytes) override {
    const int count = static_cast<int>(bytes);
    PMPI_Allgather(mine, count, MPI_BYTE, all, count, MPI_BYTE, communicator_);
  }

  Communicator owned_;
  MPI_Comm communicator_;
  int rank_ = 0;
  int size_ = 0;
};

using MpiInputs = KernelInputs<MpiTeam>;

}  // namespace hopmark::mpi
