// shmem.pingpong: a put, a fence and a flag, for which the peer waits before it answers.

#include "shmem/kernels.hpp"

namespace hopmark::shmem {
namespace {

// The flag counts the round trips, so that a stale one never passes. Since OpenSHMEM 1.5, only
// an atomic may set it.
class PingPong final : public Kernel {
 public:
  explicit PingPong(const ShmemInputs& inputs)
      : rank_(inputs.team.rank()),
        peer_(inputs.team.pe(inputs.team.next())),
        flag_(new (inputs.team.memory()) long(0)) {
    const std::int64_t size = inputs.which.number(axis::size);
    const std::int64_t room = round_up(size + guard_bytes, page_bytes);
    source_ = {&inputs.memory, inputs.team.memory() + page_bytes, size, size + guard_bytes,
               source_guard};
    inbox_ = {&inputs.memory, source_.data + room, size, size + guard_bytes, destination_guard};
  }

  void prepare(Pattern pattern) override {
    expected_ = pattern.derive(1 - rank_);
    source_.write(pattern.derive(rank_));
    inbox_.write(expected_.poison());
    wrong_.reset();
  }

  void arm(std::int64_t /*repetitions*/) override { inbox_.poison_ends(expected_); }

  void run(std::int64_t repetitions) override {
    const long last = trip_ + repetitions;
    if (rank_ == 0) {
      while (trip_ < last) {
        put(++trip_);
        shmem_long_wait_until(flag_, SHMEM_CMP_GE, trip_);
      }
    } else {
      while (trip_ < last) {
        shmem_long_wait_until(flag_, SHMEM_CMP_GE, ++trip_);
        put(trip_);
      }
    }
  }

  // Before the engine's barrier, which would hide a flag that overtook its data.
  void finish(std::int64_t /*repetitions*/) override {
    const std::int64_t end = inbox_.size - 1;
    if (end >= 0 && !wrong_ && inbox_.data[end] != expected_.byte(end)) {
      wrong_ = {Mismatch::Part::payload, end, expected_.byte(end), inbox_.data[end]};
    }
  }

  Check verify() override {
    const Check now = inbox_.check(expected_);
    return now ? now : wrong_;
  }

 private:
  void put(long trip) const {
    shmem_putmem(inbox_.data, source_.data, static_cast<std::size_t>(source_.size), peer_);
    shmem_fence();
    shmem_long_atomic_set(flag_, trip, peer_);
  }

  int rank_;
  int peer_;
  long* flag_;
  long trip_ = 0;
  Message source_{};
  Message inbox_{};
  Pattern expected_{0};
  Check wrong_;
};

}  // namespace

std::unique_ptr<Kernel> make_pingpong(const ShmemInputs& inputs) {
  return std::make_unique<PingPong>(inputs);
}

}  // namespace hopmark::shmem
