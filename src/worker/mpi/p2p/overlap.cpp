// p2p.overlap: rank 0 computes between starting a transfer and waiting for it.

#include "engine/compute.hpp"
#include "mpi/kernels.hpp"
#include "mpi/p2p/link.hpp"

namespace hopmark::mpi {
namespace {

// An empty message the other way keeps one transfer from running into the next.
class Overlap final : public OverlapKernel {
 public:
  explicit Overlap(const MpiInputs& inputs)
      : link_(inputs), receives_(inputs.which.has(axis::side("receive")) == (link_.side == 0)) {}

  void prepare(Pattern pattern) override { buffers_.prepare(pattern); }
  void arm(std::int64_t /*repetitions*/) override { buffers_.arm(); }
  Check verify() override { return receives_ ? buffers_.verify() : Check(); }

  void combine(bool transfers, std::int64_t units_of_work) override {
    transfers_ = transfers;
    units_ = link_.side == 0 ? units_of_work : 0;
  }

  void run(std::int64_t repetitions) override {
    if (!transfers_) {
      for (; repetitions > 0; --repetitions) compute(units_);
    } else if (receives_) {
      for (; repetitions > 0; --repetitions) receive();
    } else {
      for (; repetitions > 0; --repetitions) send();
    }
  }

 private:
  void receive() {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(buffers_.in(), link_.count, link_.type, link_.peer, link_.tag, link_.communicator,
              &request);
    MPI_Send(nullptr, 0, MPI_BYTE, link_.peer, Link::signal_tag, link_.communicator);
    compute(units_);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }

  void send() {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Recv(nullptr, 0, MPI_BYTE, link_.peer, Link::signal_tag, link_.communicator,
             MPI_STATUS_IGNORE);
    MPI_Isend(buffers_.out(), link_.count, link_.type, link_.peer, link_.tag, link_.communicator,
              &request);
    compute(units_);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }

  Link link_;
  HotBuffers buffers_{link_.slots, link_.side};
  bool receives_;
  bool transfers_ = true;
  std::int64_t units_ = 0;
};

}  // namespace

std::unique_ptr<Kernel> make_p2p_overlap(const MpiInputs& inputs) {
  return std::make_unique<Overlap>(inputs);
}

}  // namespace hopmark::mpi
