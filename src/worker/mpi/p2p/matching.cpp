// p2p.matching: a ping-pong behind a queue of entries that don't match it.

#include "mpi/kernels.hpp"
#include "mpi/p2p/pingpong.hpp"

namespace hopmark::mpi {
namespace {

// The entries are empty messages from the same peer on the same communicator, with other tags.
class Matching final : public PingPong<Standard, HotBuffers> {
 public:
  explicit Matching(const MpiInputs& inputs)
      : PingPong(inputs),
        team_(inputs.team),
        is_posted_(inputs.which.has(axis::queue("posted"))),
        entries_(static_cast<std::size_t>(inputs.which.number(axis::depth))) {
    for (std::size_t entry = 0; entry < entries_.size(); ++entry) {
      start(is_posted_, entry, &entries_[entry]);
    }
  }

  ~Matching() override {
    team_.barrier();
    for (std::size_t entry = 0; entry < entries_.size(); ++entry) {
      MPI_Request counterpart = MPI_REQUEST_NULL;
      start(!is_posted_, entry, &counterpart);
      MPI_Wait(&counterpart, MPI_STATUS_IGNORE);
    }
    MPI_Waitall(static_cast<int>(entries_.size()), entries_.data(), MPI_STATUSES_IGNORE);
  }

  [[nodiscard]] bool slows_other_messages() const override { return true; }

 private:
  void start(bool receives, std::size_t entry, MPI_Request* request) const {
    // MPI promises tags up to 32767 only.
    const auto tag = static_cast<int>(2 + entry % 32'000);
    if (receives) {
      MPI_Irecv(nullptr, 0, MPI_BYTE, team_.next(), tag, team_.communicator(), request);
    } else {
      MPI_Isend(nullptr, 0, MPI_BYTE, team_.next(), tag, team_.communicator(), request);
    }
  }

  MpiTeam& team_;
  bool is_posted_;
  std::vector<MPI_Request> entries_;
};

}  // namespace

std::unique_ptr<Kernel> make_p2p_matching(const MpiInputs& inputs) {
  return std::make_unique<Matching>(inputs);
}

}  // namespace hopmark::mpi
