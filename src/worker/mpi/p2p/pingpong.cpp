// p2p.pingpong: one rank sends, the other answers with a message of the same size.

#include "mpi/p2p/pingpong.hpp"

#include "engine/choose.hpp"
#include "mpi/kernels.hpp"
#include "mpi/p2p/packed.hpp"

namespace hopmark::mpi {

std::unique_ptr<Kernel> make_p2p_pingpong(const MpiInputs& inputs) {
  const bool is_packed = inputs.which.has(axis::layout("packed"));
  return choose<Standard, Synchronous, Buffered, Ready, Nonblocking, Immediate, Persistent>(
      inputs.which.choice(axis::mode), [&]<class Mode>() {
        return choose<HotBuffers, ColdBuffers, EchoBuffers>(
            inputs.which.choice(axis::buffers),
            [&]<class BufferPolicy>() -> std::unique_ptr<Kernel> {
              if (is_packed) return std::make_unique<PingPong<Packed<Mode>, BufferPolicy>>(inputs);
              return std::make_unique<PingPong<Mode, BufferPolicy>>(inputs);
            });
      });
}

}  // namespace hopmark::mpi
