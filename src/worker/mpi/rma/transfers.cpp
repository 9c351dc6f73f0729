// rma.many, rma.latency and rma.bandwidth: one or more operations, and their completion.

#include "engine/choose.hpp"
#include "mpi/kernels.hpp"
#include "mpi/rma/epochs.hpp"
#include "mpi/rma/operations.hpp"

namespace hopmark::mpi {
namespace {

// What does not depend on the operation or the synchronization.
class TransferBuffers : public EpochKernel {
 public:
  TransferBuffers(const MpiInputs& inputs, Effect effect)
      : operands_(inputs.which, inputs.team, effect),
        window_(inputs, operands_.exposed_bytes()),
        local_(inputs.memory.take(operands_.local_bytes())),
        access_{elements_of(inputs.which, effect), operands_.roles().target.value_or(0),
                window_.get(), operands_.result_offset()},
        start_(window_.start_at(access_.target)),
        burst_(operands_.roles().target
                   ? find_benchmark(inputs.which.benchmark)->burst(inputs.which)
                   : 0) {
    operands_.place(inputs.memory, local_, window_.memory());
  }

  [[nodiscard]] std::int64_t most_repetitions() const final {
    return operands_.pending() > 0 ? operands_.pending() : INT64_MAX;
  }

 protected:
  Operands operands_;
  Window window_;
  std::uint8_t* local_;
  Access access_;
  MPI_Aint start_;
  std::int64_t burst_;

 private:
  static Elements elements_of(const Case& which, Effect effect) {
    const bool copies = effect == Effect::puts || effect == Effect::gets;
    return (copies && which.benchmark != "rma.many" ? Elements::bytes
                                                    : Elements::ints)(which.number(axis::size));
  }
};

template <class Operation, class Sync>
class Transfers final : public TransferBuffers {
 public:
  explicit Transfers(const MpiInputs& inputs)
      : TransferBuffers(inputs, Operation::effect),
        sync_(window_, operands_.roles(), inputs.team) {}

  void prepare(Pattern pattern) override {
    sync_.access([&] { operands_.prepare(pattern); });
  }
  bool prepare_for_one(Pattern pattern) override {
    if constexpr (Operation::effect == Effect::puts || Operation::effect == Effect::gets)
      return false;
    sync_.access([&] { operands_.prepare_for_one(pattern); });
    return true;
  }
  void arm(std::int64_t /*repetitions*/) override {
    sync_.access([&] { operands_.arm(); });
  }

  void run(std::int64_t repetitions) override {
    if (Sync::is_passive && burst_ == 0) return;
    const std::int64_t step = operands_.pending() > 0 ? operands_.group_bytes() : 0;
    for (std::int64_t group = 0; repetitions > 0; --repetitions, group += step) {
      issue_from(group);
      sync_.close();
    }
  }
  void issue() override { issue_from(0); }
  void close() override { sync_.close(); }

  void finish(std::int64_t repetitions) override {
    sync_.settle();
    operands_.count(repetitions);
  }
  Check verify() override {
    Check wrong;
    sync_.access([&] { wrong = operands_.verify(); });
    return wrong;
  }

 private:
  void issue_from(std::int64_t offset) {
    sync_.open();
    for (std::int64_t left = burst_; left > 0; --left, offset += operands_.size()) {
      operation_.issue(access_, local_ + offset, start_ + offset);
    }
  }

  Operation operation_;
  Sync sync_;
};

}  // namespace

std::unique_ptr<Kernel> make_rma_transfers(const MpiInputs& inputs) {
  const std::string& op = inputs.which.choice(axis::op);
  const std::string& sync = inputs.which.choice(axis::sync);
  if (inputs.which.has(axis::turns("on"))) {
    return choose<Put, Get>(op, [&]<class Operation>() {
      return choose<FencesInTurn, PscwInTurn>(
          sync, [&]<class Sync>() { return std::make_unique<Transfers<Operation, Sync>>(inputs); });
    });
  }
  if (inputs.which.has(axis::barrier("on"))) {
    return choose<Put, Get, Accumulate>(op, [&]<class Operation>() {
      return choose<FenceEpochs, LockEpochs, PscwEpochs>(sync, [&]<class Sync>() {
        return std::make_unique<Transfers<Operation, AfterBarrier<Sync>>>(inputs);
      });
    });
  }
  return choose<Put, Get, Accumulate, GetAccumulate, FetchAndOp, CompareAndSwap>(
      op, [&]<class Operation>() {
        return choose<Flushes, LocalFlushes, LockEpochs, LockAllEpochs, PscwEpochs, FenceEpochs>(
            sync,
            [&]<class Sync>() { return std::make_unique<Transfers<Operation, Sync>>(inputs); });
      });
}

}  // namespace hopmark::mpi
