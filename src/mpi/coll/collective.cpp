// The collectives that move data. The engine starts each call on all ranks at once.

#include "engine/choose.hpp"
#include "mpi/coll/operations.hpp"
#include "mpi/kernels.hpp"

namespace hopmark::mpi {
namespace {

coll::Arguments arguments_for(const MpiJob& job, const Flow& flow, const Blocks& blocks) {
  std::vector<int> shares;
  for (int rank = 0; flow.sums && rank < job.team.size(); ++rank) {
    shares.push_back(
        static_cast<int>(blocks.first_element_of(rank + 1) - blocks.first_element_of(rank)));
  }
  return {Elements::laid_out(job.which), blocks.out(),     blocks.in(), job.team.rank() == 0,
          job.team.communicator(),       std::move(shares)};
}

template <class Operation, class Call>
class Collective final : public Kernel {
 public:
  explicit Collective(const MpiJob& job)
      : blocks_(Operation::flow, job.which, job.team, job.memory),
        operation_{arguments_for(job, Operation::flow, blocks_), {}} {}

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

std::unique_ptr<Kernel> make_collective(const MpiJob& job) {
  return choose<coll::Bcast, coll::Reduce, coll::Allreduce, coll::Gather, coll::Scatter,
                coll::Allgather, coll::Alltoall, coll::ReduceScatter>(
      job.which.benchmark, [&]<class Operation>() {
        return choose<BlockingCall, NonblockingCall, PersistentCall>(
            job.which.choice(axis::mode),
            [&]<class Call>() { return std::make_unique<Collective<Operation, Call>>(job); });
      });
}

}  // namespace hopmark::mpi
