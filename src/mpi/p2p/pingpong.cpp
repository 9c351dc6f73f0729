// p2p.pingpong: one rank sends, the other answers with a message of the same size.

#include "engine/choose.hpp"
#include "engine/routes.hpp"
#include "mpi/kernels.hpp"
#include "mpi/p2p/modes.hpp"

namespace hopmark::mpi {
namespace {

template <class Mode, class Route>
class PingPong final : public Kernel {
 public:
  explicit PingPong(const MpiJob& job)
      : starts_(job.team.rank() == 0),
        link_(job.which, job.team, job.team.next()),
        slots_(job.which, job.cache_bytes),
        memory_(job.scratch.take(slots_.total_bytes() + attached_bytes())),
        mode_(make_mode()),
        route_({slots_, memory_}, job.team.rank()) {}

  void prepare(Pattern pattern) override { route_.prepare(pattern); }

  void arm(std::int64_t repetitions) override {
    route_.arm();
    if constexpr (std::is_same_v<Mode, Persistent>) mode_.stage(route_, repetitions);
    if (!starts_) mode_.post(route_.in());
  }

  void run(std::int64_t repetitions) override {
    if (starts_) {
      ping(repetitions);
    } else {
      pong(repetitions);
    }
  }

  Check verify() override { return route_.verify(); }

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

  [[nodiscard]] std::int64_t attached_bytes() const {
    return std::is_same_v<Mode, Buffered> ? Buffered::bytes_needed(link_) : 0;
  }

  Mode make_mode() {
    if constexpr (std::is_same_v<Mode, Buffered>) {
      return Mode(link_, memory_ + slots_.total_bytes());
    } else {
      return Mode(link_);
    }
  }

  bool starts_;
  Link link_;
  MessageSlots slots_;
  std::uint8_t* memory_;
  Mode mode_;
  Route route_;
};

}  // namespace

std::unique_ptr<Kernel> make_p2p_pingpong(const MpiJob& job) {
  return choose<Standard, Synchronous, Buffered, Ready, Nonblocking, Immediate, Persistent>(
      job.which.choice("mode"), [&]<class Mode>() {
        return choose<HotRoute, ColdRoute, EchoRoute>(
            job.which.choice("buffers"),
            [&]<class Route>() { return std::make_unique<PingPong<Mode, Route>>(job); });
      });
}

}  // namespace hopmark::mpi
