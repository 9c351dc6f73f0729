// shmem.atomic: rank 0 raises a counter at its peer, one operation at a time.

#include "engine/choose.hpp"
#include "shmem/kernels.hpp"

namespace hopmark::shmem {
namespace {

// Each raises the counter from `held` by `step`, and returns what it found there.
struct FetchAdd {
  static constexpr auto name = "fetch_add";
  static long raise(long* counter, long /*held*/, long step, int pe) {
    return shmem_long_atomic_fetch_add(counter, step, pe);
  }
};

struct Add {
  static constexpr auto name = "add";
  static long raise(long* counter, long held, long step, int pe) {
    shmem_long_atomic_add(counter, step, pe);
    shmem_quiet();
    return held;
  }
};

struct Swap {
  static constexpr auto name = "swap";
  static long raise(long* counter, long held, long step, int pe) {
    return shmem_long_atomic_swap(counter, held + step, pe);
  }
};

struct CompareSwap {
  static constexpr auto name = "compare_swap";
  static long raise(long* counter, long held, long step, int pe) {
    return shmem_long_atomic_compare_swap(counter, held, held + step, pe);
  }
};

template <class Operation>
class Atomic final : public Kernel {
 public:
  explicit Atomic(const ShmemInputs& inputs)
      : is_origin_(inputs.team.rank() == 0),
        peer_(inputs.team.pe(1)),
        counter_(new (inputs.team.memory()) long(0)) {}

  void prepare(Pattern pattern) override {
    *counter_ = held_ = static_cast<long>(pattern.word(0) >> 8);
    step_ = 1 + static_cast<long>(pattern.word(1) >> 40);
    wrong_.reset();
  }

  bool prepare_for_one(Pattern pattern) override {
    *counter_ = held_ = static_cast<long>(pattern.word(0)) / 2;
    step_ = static_cast<long>(pattern.derive(0).word(0)) / 2;
    wrong_.reset();
    return true;
  }

  void run(std::int64_t repetitions) override {
    if (!is_origin_) return;
    for (long held = held_; repetitions > 0; --repetitions, held += step_) {
      const long found = Operation::raise(counter_, held, step_, peer_);
      if (found != held && !wrong_) [[unlikely]] {
        wrong_ = {Mismatch::Part::sum, 0, held, found};
      }
    }
  }

  void finish(std::int64_t repetitions) override { held_ += repetitions * step_; }

  Check verify() override {
    if (is_origin_ || *counter_ == held_) return wrong_;
    return Mismatch{Mismatch::Part::sum, 0, held_, *counter_};
  }

 private:
  bool is_origin_;
  int peer_;
  long* counter_;
  long held_ = 0;
  long step_ = 0;
  Check wrong_;
};

}  // namespace

std::unique_ptr<Kernel> make_atomic(const ShmemInputs& inputs) {
  return choose<FetchAdd, Add, Swap, CompareSwap>(
      inputs.which.choice(axis::op),
      [&]<class Operation>() { return std::make_unique<Atomic<Operation>>(inputs); });
}

}  // namespace hopmark::shmem
