// p2p.partitioned: a ping-pong of MPI 4's partitioned transfers.

#include "mpi/features.hpp"
#include "mpi/kernels.hpp"
#include "mpi/p2p/pingpong.hpp"

namespace hopmark::mpi {

#if HOPMARK_HAS_MPI_4

namespace {

class Partitioned {
 public:
  explicit Partitioned(const Link& link)
      : partitions_(static_cast<int>(link.which.number(axis::partitions))) {
    const HotBuffers buffers(link.slots, link.side);
    const MPI_Count each = link.which.number(axis::size) / partitions_;
    MPI_Psend_init(buffers.out(), partitions_, each, MPI_BYTE, link.peer, link.tag,
                   link.communicator, MPI_INFO_NULL, send_.address());
    MPI_Precv_init(buffers.in(), partitions_, each, MPI_BYTE, link.peer, link.tag,
                   link.communicator, MPI_INFO_NULL, receive_.address());
  }

  void post(void* /*in*/) { MPI_Start(receive_.address()); }
  void send(const void* /*out*/) {
    MPI_Start(send_.address());
    for (int partition = 0; partition < partitions_; ++partition) {
      MPI_Pready(partition, send_.get());
    }
    MPI_Wait(send_.address(), MPI_STATUS_IGNORE);
  }
  void await(void* /*in*/) { MPI_Wait(receive_.address(), MPI_STATUS_IGNORE); }

 private:
  int partitions_;
  PersistentRequest send_;
  PersistentRequest receive_;
};

}  // namespace

std::unique_ptr<Kernel> make_p2p_partitioned(const MpiInputs& inputs) {
  return std::make_unique<PingPong<Partitioned, HotBuffers>>(inputs);
}

#else

std::unique_ptr<Kernel> make_p2p_partitioned(const MpiInputs& /*inputs*/) {
  throw Unsupported("the library lacks MPI 4's partitioned transfers");
}

#endif

}  // namespace hopmark::mpi
