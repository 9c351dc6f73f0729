// Whether a send completes before its receive is posted. No clock takes part.

#include "mpi/kernels.hpp"
#include "mpi/p2p/link.hpp"

namespace hopmark::mpi {
namespace {

class HeldReceive final : public ProbeKernel {
 public:
  explicit HeldReceive(const MpiInputs& inputs) : link_(inputs) {}

  void prepare(Pattern pattern) override { buffers_.prepare(pattern); }

  void run(std::int64_t /*repetitions*/) override {
    MPI_Request request = MPI_REQUEST_NULL;
    if (link_.side == 0) {
      MPI_Isend(buffers_.out(), link_.count, link_.type, link_.peer, link_.tag, link_.communicator,
                &request);
    }
    // An eager message may go in fragments, each of which needs both ranks inside the library. So
    // they talk of other things, for more turns than it can have fragments.
    const std::int64_t turns = 64 + link_.which.number(axis::size) / 1024;
    int is_done = 0;
    for (std::int64_t turn = 0; turn < turns && is_done == 0; ++turn) {
      if (link_.side == 0) MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
      int answer = 0;
      PMPI_Sendrecv(&is_done, 1, MPI_INT, link_.peer, Link::signal_tag, &answer, 1, MPI_INT,
                    link_.peer, Link::signal_tag, link_.communicator, MPI_STATUS_IGNORE);
      is_done |= answer;
    }
    has_waited_ = is_done == 0;

    if (link_.side == 0) {
      MPI_Wait(&request, MPI_STATUS_IGNORE);
    } else {
      MPI_Recv(buffers_.in(), link_.count, link_.type, link_.peer, link_.tag, link_.communicator,
               MPI_STATUS_IGNORE);
    }
  }

  Check verify() override { return link_.side == 0 ? Check() : buffers_.verify(); }
  [[nodiscard]] bool has_waited() const override { return has_waited_; }

 private:
  Link link_;
  HotBuffers buffers_{link_.slots, link_.side};
  bool has_waited_ = false;
};

}  // namespace

std::unique_ptr<ProbeKernel> make_p2p_probe(const MpiInputs& inputs) {
  return std::make_unique<HeldReceive>(inputs);
}

}  // namespace hopmark::mpi
