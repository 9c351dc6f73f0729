// The collectives that move data. The engine starts each call on all ranks at once.

#include "engine/choose.hpp"
#include "mpi/coll/operations.hpp"
#include "mpi/kernels.hpp"

namespace hopmark::mpi {
namespace {

coll::Arguments arguments_for(const MpiInputs& inputs, const Flow& flow, const Blocks& blocks) {
  std::vector<int> shares;
  for (int rank = 0; flow.sums && flow.is_personal && rank < inputs.team.size(); ++rank) {
    shares.push_back(
        static_cast<int>(blocks.first_element_of(rank + 1) - blocks.first_element_of(rank)));
  }
  return {Elements::laid_out(inputs.which), blocks.out(),     blocks.in(), inputs.team.rank() == 0,
          inputs.team.communicator(),       std::move(shares)};
}

template <class Operation, class Call>
class Collective final : public Kernel {
 public:
  explicit Collective(const MpiInputs& inputs)
      : blocks_(Operation::flow, inputs.which, inputs.team, inputs.memory),
        operation_{arguments_for(inputs, Operation::flow, blocks_), {}} {}

  void prepare(Pattern pattern) override { blocks_.prepare(pattern); }
  void arm(std::int64_t /*repetitions*/) override { blocks_.arm(); }
  void run(std::int64_t repetitions) override {
    for (; repetitions > 0; --repetitions) call_.make(operation_);
  }
  Check verify() override { return blocks_.verify(); }

 private:
  Blocks blocks_;
  Operation operation_;
  Call call_{operation_};
};

}  // namespace

std::unique_ptr<Kernel> make_collective(const MpiInputs& inputs) {
  return choose<coll::Bcast, coll::Reduce, coll::Allreduce, coll::Gather, coll::Scatter,
                coll::Allgather, coll::Alltoall, coll::ReduceScatter>(
      inputs.which.benchmark, [&]<class Operation>() {
        return choose<BlockingCall, NonblockingCall, PersistentCall>(
            inputs.which.choice(axis::mode),
            [&]<class Call>() { return std::make_unique<Collective<Operation, Call>>(inputs); });
      });
}

}  // namespace hopmark::mpi
