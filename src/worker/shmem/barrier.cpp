// shmem.barrier

#include "engine/latecomer.hpp"
#include "shmem/kernels.hpp"

namespace hopmark::shmem {
namespace {

class Barrier final : public Kernel {
 public:
  explicit Barrier(const ShmemInputs& inputs)
      : team_(inputs.team), entered_(new (team_.memory()) long(0)) {}

  void prepare(Pattern pattern) override { late_ = latecomer(pattern, team_); }

  void run(std::int64_t repetitions) override {
    for (; repetitions > 0; --repetitions) shmem_barrier_all();
  }

  // Those who have left look whether the latecomer has entered.
  Check verify() override {
    if (team_.rank() == late_) linger(shmem_quiet);
    *entered_ = ++checks_;
    run(1);
    if (shmem_long_g(entered_, team_.pe(late_)) == checks_) return {};
    return Mismatch{Mismatch::Part::barrier, 0, late_, team_.rank()};
  }

 private:
  ShmemTeam& team_;
  long* entered_;
  long checks_ = 0;
  int late_ = 0;
};

}  // namespace

std::unique_ptr<Kernel> make_barrier(const ShmemInputs& inputs) {
  return std::make_unique<Barrier>(inputs);
}

}  // namespace hopmark::shmem
