// p2p.bandwidth: several nonblocking sends, then a short reply.

#include "engine/choose.hpp"
#include "mpi/kernels.hpp"
#include "mpi/p2p/bursts.hpp"
#include "mpi/p2p/packed.hpp"
#include "ranks/roles.hpp"

namespace hopmark::mpi {
namespace {

// osu_bibw has none.
bool has_reply(const Case& which) {
  return !(which.has(axis::buffers("single")) && which.has(axis::direction("both")) &&
           which.has(axis::mode("standard")));
}

template <class Mode, class BufferPolicy>
class Bandwidth final : public Kernel {
 public:
  explicit Bandwidth(const MpiInputs& inputs)
      : link_(inputs),
        roles_(inputs.which, inputs.team),
        pair_(std::min(inputs.team.rank(), link_.peer)) {}

  void prepare(Pattern pattern) override {
    inbox_.prepare(pattern.derive(pair_));
    outbox_ = inbox_;
    if constexpr (requires { mode_.prepare(inbox_); }) mode_.prepare(inbox_);
  }

  void arm(std::int64_t repetitions) override {
    if (roles_.origin) inbox_.arm();
    if constexpr (requires { mode_.stage(inbox_, repetitions); }) {
      mode_.stage(roles_.origin ? inbox_ : outbox_, repetitions);
    }
    if constexpr (posts_ahead) mode_.post(inbox_);
  }

  void run(std::int64_t repetitions) override {
    const int replies_to = roles_.origin.value_or(MPI_PROC_NULL);
    const int reply_from = roles_.target.value_or(MPI_PROC_NULL);
    while (repetitions-- > 0) {
      if constexpr (!posts_ahead) mode_.post(inbox_);
      mode_.send(outbox_);
      mode_.wait();
      if (posts_ahead && repetitions > 0) mode_.post(inbox_);
      if (!replies_) continue;
      MPI_Sendrecv(nullptr, 0, MPI_BYTE, replies_to, Link::signal_tag, nullptr, 0, MPI_BYTE,
                   reply_from, Link::signal_tag, link_.communicator, MPI_STATUS_IGNORE);
    }
  }

  Check verify() override { return roles_.origin ? inbox_.verify() : Check(); }

 private:
  // A ready send must find its receive, so the reply says that the next ones are posted.
  static constexpr bool posts_ahead = Mode::posts_ahead;

  Link link_;
  Roles roles_;
  int pair_;
  bool replies_ = has_reply(link_.which);
  int depth_ = static_cast<int>(link_.slots.depth());
  Mode mode_{link_, roles_.origin ? depth_ : 0, roles_.target ? depth_ : 0};
  BufferPolicy inbox_{link_.slots, link_.side};
  BufferPolicy outbox_ = inbox_;
};

}  // namespace

std::unique_ptr<Kernel> make_p2p_bandwidth(const MpiInputs& inputs) {
  const bool is_packed = inputs.which.has(axis::layout("packed"));
  return choose<StandardBurst, SynchronousBurst, BufferedBurst, ReadyBurst, PersistentBurst>(
      inputs.which.choice(axis::mode), [&]<class Mode>() {
        return choose<HotBurstBuffers, ColdBuffers, SingleBurstBuffers>(
            inputs.which.choice(axis::buffers),
            [&]<class BufferPolicy>() -> std::unique_ptr<Kernel> {
              if (is_packed)
                return std::make_unique<Bandwidth<PackedBurst<Mode>, BufferPolicy>>(inputs);
              return std::make_unique<Bandwidth<Mode, BufferPolicy>>(inputs);
            });
      });
}

}  // namespace hopmark::mpi
