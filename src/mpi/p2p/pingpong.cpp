// p2p.pingpong: one rank sends, the other answers with a message of the same size.

#include "mpi/p2p/pingpong.hpp"

#include "engine/choose.hpp"
#include "mpi/kernels.hpp"

namespace hopmark::mpi {

std::unique_ptr<Kernel> make_p2p_pingpong(const MpiJob& job) {
  return choose<Standard, Synchronous, Buffered, Ready, Nonblocking, Immediate, Persistent>(
      job.which.choice("mode"), [&]<class Mode>() {
        return choose<HotRoute, ColdRoute, EchoRoute>(
            job.which.choice("buffers"),
            [&]<class Route>() { return std::make_unique<PingPong<Mode, Route>>(job); });
      });
}

}  // namespace hopmark::mpi
