#include "mpi/team.hpp"

#include <bit>
#include <vector>

namespace hopmark::mpi {
namespace {

constexpr int tree_tag = 0;
constexpr int clock_tag = 1;

}  // namespace

MpiTeam::MpiTeam(MPI_Comm communicator) : communicator_(communicator) {
  MPI_Comm_rank(communicator_, &rank_);
  MPI_Comm_size(communicator_, &size_);
}

// Made at its first use, since a scan must get by without any collective.
MPI_Comm MpiTeam::own_communicator() {
  if (!duplicate_) PMPI_Comm_dup(communicator_, duplicate_.emplace().address());
  return duplicate_->get();
}

void MpiTeam::barrier() { PMPI_Barrier(communicator_); }

void MpiTeam::send(int rank, double value) {
  PMPI_Send(&value, 1, MPI_DOUBLE, rank, clock_tag, own_communicator());
}

double MpiTeam::receive(int rank) {
  double value = 0;
  PMPI_Recv(&value, 1, MPI_DOUBLE, rank, clock_tag, own_communicator(), MPI_STATUS_IGNORE);
  return value;
}

void MpiTeam::drive_progress() {
  int found = 0;
  PMPI_Iprobe(next(), clock_tag, own_communicator(), &found, MPI_STATUS_IGNORE);
}

// Up and down a binomial tree. The library's own reductions are among the things under test, and
// a user may have set them to an algorithm that is slow or wrong.
void MpiTeam::combine_bytes(void* value, std::size_t bytes, const Join& join) {
  MPI_Comm own = own_communicator();
  const int count = static_cast<int>(bytes);
  const int span =
      rank_ == 0 ? static_cast<int>(std::bit_ceil(static_cast<unsigned>(size_))) : rank_ & -rank_;
  std::vector<char> higher(bytes);
  for (int step = 1; step < span && rank_ + step < size_; step *= 2) {
    PMPI_Recv(higher.data(), count, MPI_BYTE, rank_ + step, tree_tag, own, MPI_STATUS_IGNORE);
    join(higher.data());
  }
  if (rank_ > 0) {
    PMPI_Send(value, count, MPI_BYTE, rank_ - span, tree_tag, own);
    PMPI_Recv(value, count, MPI_BYTE, rank_ - span, tree_tag, own, MPI_STATUS_IGNORE);
  }
  for (int step = span / 2; step > 0; step /= 2) {
    if (rank_ + step < size_) PMPI_Send(value, count, MPI_BYTE, rank_ + step, tree_tag, own);
  }
}

void MpiTeam::gather_bytes(const void* mine, void* all, std::size_t bytes) {
  const int count = static_cast<int>(bytes);
  PMPI_Gather(mine, count, MPI_BYTE, all, count, MPI_BYTE, 0, communicator_);
}

void MpiTeam::scatter_bytes(const void* all, void* mine, std::size_t bytes) {
  const int count = static_cast<int>(bytes);
  PMPI_Scatter(all, count, MPI_BYTE, mine, count, MPI_BYTE, 0, communicator_);
}

}  // namespace hopmark::mpi
