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

// Until `test` sets its flag.
void poll_idly(const auto& test) {
  // A library may need several calls to take in one message.
  constexpr int tests_between_naps = 8;
  for (int tests = 1, done = 0; test(&done), done == 0; ++tests) {
    if (tests % tests_between_naps == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace

void await_idly(MPI_Request& request) {
  if (HOPMARK_IS_SIMULATED != 0) return void(PMPI_Wait(&request, MPI_STATUS_IGNORE));
  poll_idly([&](int* done) { PMPI_Test(&request, done, MPI_STATUS_IGNORE); });
}

void MpiControlChannel::send(int rank, const std::string& text) {
  PMPI_Send(text.data(), static_cast<int>(std::min(text.size(), longest_text)), MPI_BYTE, rank,
            control_tag, MPI_COMM_WORLD);
}

ControlChannel::ControlMessage MpiControlChannel::receive() {
  MPI_Status status{};
  // SimGrid's probes poll, and its receives sleep.
  if (HOPMARK_IS_SIMULATED != 0) {
    std::string text(longest_text, '\0');
    PMPI_Recv(text.data(), longest_text, MPI_BYTE, MPI_ANY_SOURCE, control_tag, MPI_COMM_WORLD,
              &status);
    return {status.MPI_SOURCE, text.substr(0, text.find('\0'))};
  }
  // MPICH 5 may never complete a receive from any source that is only tested.
  poll_idly([&](int* found) {
    PMPI_Iprobe(MPI_ANY_SOURCE, control_tag, MPI_COMM_WORLD, found, &status);
  });
  int length = 0;
  PMPI_Get_count(&status, MPI_BYTE, &length);
  std::string text(static_cast<std::size_t>(length), '\0');
  PMPI_Recv(text.data(), length, MPI_BYTE, status.MPI_SOURCE, control_tag, MPI_COMM_WORLD,
            MPI_STATUS_IGNORE);
  return {status.MPI_SOURCE, text};
}

std::unique_ptr<Team> MpiControlChannel::pair_with(int rank, bool comes_first) {
  return std::make_unique<PairTeam>(rank, comes_first);
}

}  // namespace hopmark::mpi
