// shmem.put, shmem.get and shmem.bandwidth: copies between symmetric buffers.

#include "buffers/operands.hpp"
#include "shmem/kernels.hpp"

namespace hopmark::shmem {
namespace {

using CopyCall = void (*)(void* to, const void* from, std::size_t bytes, int pe);

// Without `quiets`, the barrier that follows each batch completes its puts.
template <CopyCall copy, Effect effect, bool quiets, bool has_bursts = false>
class Transfers final : public Kernel {
 public:
  explicit Transfers(const ShmemInputs& inputs)
      : operands_(inputs.which, inputs.team, effect),
        target_(inputs.team.pe(operands_.roles().target.value_or(0))),
        depth_(inputs.which.number_or(axis::depth, 1)),
        exposed_(inputs.team.memory()),
        local_(exposed_ + round_up(operands_.exposed_bytes(), page_bytes)) {
    operands_.place(inputs.memory, local_, exposed_);
  }

  void prepare(Pattern pattern) override { operands_.prepare(pattern); }
  void arm(std::int64_t /*repetitions*/) override { operands_.arm(); }

  void run(std::int64_t repetitions) override {
    if (!operands_.roles().target) return;
    std::uint8_t* const to = effect == Effect::puts ? exposed_ : local_;
    const std::uint8_t* const from = effect == Effect::puts ? local_ : exposed_;
    const std::int64_t size = operands_.size();
    for (; repetitions > 0; --repetitions) {
      for (std::int64_t place = 0; place < (has_bursts ? depth_ : 1); ++place) {
        copy(to + place * size, from + place * size, static_cast<std::size_t>(size), target_);
      }
      if constexpr (quiets) shmem_quiet();
    }
  }

  void finish(std::int64_t repetitions) override { operands_.count(repetitions); }
  Check verify() override { return operands_.verify(); }

 private:
  Operands operands_;
  int target_;
  std::int64_t depth_;
  std::uint8_t* exposed_;
  std::uint8_t* local_;
};

}  // namespace

std::unique_ptr<Kernel> make_put(const ShmemInputs& inputs) {
  if (inputs.which.has(axis::completion("local"))) {
    return std::make_unique<Transfers<shmem_putmem, Effect::puts, false>>(inputs);
  }
  return std::make_unique<Transfers<shmem_putmem, Effect::puts, true>>(inputs);
}

std::unique_ptr<Kernel> make_get(const ShmemInputs& inputs) {
  return std::make_unique<Transfers<shmem_getmem, Effect::gets, false>>(inputs);
}

std::unique_ptr<Kernel> make_bandwidth(const ShmemInputs& inputs) {
  if (inputs.which.has(axis::op("get"))) {
    return std::make_unique<Transfers<shmem_getmem_nbi, Effect::gets, true, true>>(inputs);
  }
  return std::make_unique<Transfers<shmem_putmem_nbi, Effect::puts, true, true>>(inputs);
}

}  // namespace hopmark::shmem
