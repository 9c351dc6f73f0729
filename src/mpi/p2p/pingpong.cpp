// p2p.pingpong: one rank sends, the other answers with a message of the same size.

#include "mpi/p2p/pingpong.hpp"

#include "engine/choose.hpp"
#include "mpi/kernels.hpp"
#include "mpi/p2p/packed.hpp"

namespace hopmark::mpi {

std::unique_ptr<Kernel> make_p2p_pingpong(const MpiJob& job) {
  return choose<Standard, Synchronous, Buffered, Ready, Nonblocking, Immediate, Persistent>(
      job.which.choice(axis::mode), [&]<class Mode>() {
        return choose<HotRoute, ColdRoute, EchoRoute>(
            job.which.choice(axis::buffers), [&]<class Route>() -> std::unique_ptr<Kernel> {
              if (job.which.has(axis::layout("packed")))
                return std::make_unique<PingPong<Packed<Mode>, Route>>(job);
              return std::make_unique<PingPong<Mode, Route>>(job);
            });
      });
}

}  // namespace hopmark::mpi
