#pragma once

#include "engine/kernel.hpp"
#include "mpi/p2p/modes.hpp"

namespace hopmark::mpi {

// One rank sends, the other answers with a message of the same size.
template <class Mode, class Route>
class PingPong : public Kernel {
 public:
  // Takes what a Link does.
  explicit PingPong(const auto&... arguments) : link_(arguments...) {}

  void prepare(Pattern pattern) final {
    route_.prepare(pattern);
    if constexpr (requires { mode_.prepare(route_); }) mode_.prepare(route_);
  }

  void arm(std::int64_t repetitions) final {
    route_.arm();
    if constexpr (requires { mode_.stage(route_, repetitions); }) mode_.stage(route_, repetitions);
    if (link_.side == 1) mode_.post(route_.in());
  }

  void run(std::int64_t repetitions) final {
    if (link_.side == 0) {
      ping(repetitions);
    } else {
      pong(repetitions);
    }
  }

  Check verify() final { return route_.verify(); }

 private:
  void ping(std::int64_t repetitions) {
    for (; repetitions > 0; --repetitions, route_.advance()) {
      route_.stamp();
      mode_.post(route_.in());
      mode_.send(route_.out());
      mode_.await(route_.in());
    }
  }

  // Posts the next receive before it answers, so that even a ready send always finds one.
  void pong(std::int64_t repetitions) {
    while (repetitions-- > 0) {
      mode_.await(route_.in());
      const void* answer = route_.out();
      route_.advance();
      if (repetitions > 0) mode_.post(route_.in());
      mode_.send(answer);
    }
  }

  Link link_;
  Mode mode_{link_};
  Route route_{link_.slots, link_.side};
};

}  // namespace hopmark::mpi
