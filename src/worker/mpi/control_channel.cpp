#include "mpi/control_channel.hpp"

#include <thread>

#include "mpi/features.hpp"
#include "mpi/team.hpp"

namespace hopmark::mpi {
namespace {

// Above those of the kernels, and within what every library allows.
constexpr int control_tag = 32767;
constexpr int pair_tag = 32766;

// Two ranks of the world's communicator. Only point-to-point kernels can run on it.
class PairTeam final : public MpiTeam {
 public:
  PairTeam(int peer, bool comes_first)
      : MpiTeam(MPI_COMM_WORLD), peer_(peer), place_(comes_first ? 0 : 1) {}

  [[nodiscard]] int rank() const override { return place_; }
  [[nodiscard]] int size() const override { return 2; }
  [[nodiscard]] int peer() const override { return peer_; }
  void barrier() override {
    PMPI_Sendrecv(nullptr, 0, MPI_BYTE, peer_, pair_tag, nullptr, 0, MPI_BYTE, peer_, pair_tag,
                  MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }

 private:
  int peer_;
  int place_;
};

}  // namespace

void await_idly(MPI_Request& request, MPI_Status* status) {
  if (HOPMARK_IS_SIMULATED != 0) PMPI_Wait(&request, status);
  // A library may need several calls to take in one message.
  constexpr int tests_between_naps = 8;
  for (int tests = 1, done = 0; request != MPI_REQUEST_NULL; ++tests) {
    PMPI_Test(&request, &done, status);
    if (done == 0 && tests % tests_between_naps == 0)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void MpiControlChannel::send(int rank, const std::string& text) {
  PMPI_Send(text.data(), static_cast<int>(std::min(text.size(), longest_text)), MPI_BYTE, rank,
            control_tag, MPI_COMM_WORLD);
}

ControlChannel::ControlMessage MpiControlChannel::receive() {
  std::string text(longest_text, '\0');
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Status status{};
  PMPI_Irecv(text.data(), static_cast<int>(text.size()), MPI_BYTE, MPI_ANY_SOURCE, control_tag,
             MPI_COMM_WORLD, &request);
  await_idly(request, &status);
  int length = 0;
  PMPI_Get_count(&status, MPI_BYTE, &length);
  return {status.MPI_SOURCE, text.substr(0, static_cast<std::size_t>(length))};
}

std::unique_ptr<Team> MpiControlChannel::pair_with(int rank, bool comes_first) {
  return std::make_unique<PairTeam>(rank, comes_first);
}

}  // namespace hopmark::mpi
