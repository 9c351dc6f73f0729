#pragma once

#include "engine/kernel.hpp"
#include "mpi/p2p/modes.hpp"

namespace hopmark::mpi {

// One rank sends, the other answers with a message of the same size.
template <class Mode, class BufferPolicy>
class PingPong : public Kernel {
 public:
  // Takes what a Link does.
  explicit PingPong(const auto&... arguments) : link_(arguments...) {}

  void prepare(Pattern pattern) final {
    buffers_.prepare(pattern);
    if constexpr (requires { mode_.prepare(buffers_); }) mode_.prepare(buffers_);
  }

  void arm(std::int64_t repetitions) final {
    buffers_.arm();
    if constexpr (requires { mode_.stage(buffers_, repetitions); })
      mode_.stage(buffers_, repetitions);
    if (link_.side == 1) mode_.post(buffers_.in());
  }

  void run(std::int64_t repetitions) final {
    if (link_.side == 0) {
      ping(repetitions);
    } else {
      pong(repetitions);
    }
  }

  Check verify() final { return buffers_.verify(); }

 private:
  void ping(std::int64_t repetitions) {
    for (; repetitions > 0; --repetitions, buffers_.advance()) {
      buffers_.stamp();
      mode_.post(buffers_.in());
      mode_.send(buffers_.out());
      mode_.await(buffers_.in());
    }
  }

  // Posts the next receive before it answers, so that even a ready send always finds one.
  void pong(std::int64_t repetitions) {
    while (repetitions-- > 0) {
      mode_.await(buffers_.in());
      const void* answer = buffers_.out();
      buffers_.advance();
      if (repetitions > 0) mode_.post(buffers_.in());
      mode_.send(answer);
    }
  }

  Link link_;
  Mode mode_{link_};
  BufferPolicy buffers_{link_.slots, link_.side};
};

}  // namespace hopmark::mpi
