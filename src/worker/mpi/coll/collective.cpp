// The collectives that move data. The engine starts each call on all ranks at once.

#include "engine/choose.hpp"
#include "engine/compute.hpp"
#include "mpi/coll/group.hpp"
#include "mpi/coll/operations.hpp"
#include "mpi/kernels.hpp"

namespace hopmark::mpi {
namespace {

coll::Arguments arguments_for(const Case& which, const MpiTeam& team, const Flow& flow,
                              const Blocks& blocks) {
  coll::Arguments arguments{Elements::laid_out(which), blocks.out(), blocks.in(), team.rank() == 0,
                            team.communicator(),       {},           {},          0};
  if (blocks.is_in_place())
    (flow.from == Flow::Ranks::root ? arguments.in : arguments.out) = MPI_IN_PLACE;
  for (int rank = 0; flow.sums && flow.is_personal && rank < team.size(); ++rank) {
    arguments.counts.push_back(
        static_cast<int>(blocks.first_element_of(rank + 1) - blocks.first_element_of(rank)));
  }
  if (!which.has(axis::counts)) return arguments;
  // The programs with OSU's names send even blocks of other types than bytes.
  const std::int64_t each = which.has(axis::datatype) ? bytes_of(element_type_of(which)) : 1;
  for (int rank = 0; rank < team.size(); ++rank) {
    arguments.counts.push_back(static_cast<int>(blocks.bytes_of_block(rank) / each));
    arguments.starts.push_back(static_cast<int>(blocks.start_of(rank) / each));
  }
  arguments.own_count = arguments.counts[static_cast<std::size_t>(team.rank())];
  return arguments;
}

// The buffers and the checks of one operation.
template <class Operation, class Base>
class Checked : public Base {
 public:
  explicit Checked(const MpiInputs& inputs)
      : group_(inputs),
        blocks_(Operation::flow, inputs.which, group_.team(), inputs.memory),
        operation_{arguments_for(inputs.which, group_.team(), Operation::flow, blocks_), {}} {}

  void prepare(Pattern pattern) override { blocks_.prepare(group_.own(pattern)); }
  void arm(std::int64_t /*repetitions*/) override { blocks_.arm(); }
  [[nodiscard]] bool overwrites_input() const override { return blocks_.overwrites_input(); }
  void restore_input() override { blocks_.restore_input(); }
  Check verify() override { return blocks_.verify(); }

 protected:
  [[nodiscard]] const Operation& operation() const { return operation_; }

 private:
  CollectiveGroup group_;
  Blocks blocks_;
  Operation operation_;
};

template <class Operation, class Call>
class Collective final : public Checked<Operation, Kernel> {
 public:
  using Checked<Operation, Kernel>::Checked;

  void run(std::int64_t repetitions) override {
    for (; repetitions > 0; --repetitions) call_.make(this->operation());
  }

 private:
  Call call_{this->operation()};
};

// All ranks compute between starting the call and waiting for it, and make no MPI call meanwhile.
template <class Operation>
class CollectiveOverlap final : public Checked<Operation, OverlapKernel> {
 public:
  using Checked<Operation, OverlapKernel>::Checked;

  void combine(bool transfers, std::int64_t units_of_work) override {
    transfers_ = transfers;
    units_ = units_of_work;
  }

  void run(std::int64_t repetitions) override {
    for (; repetitions > 0; --repetitions) {
      MPI_Request request = MPI_REQUEST_NULL;
      if (transfers_) this->operation().apply(Operation::nonblocking, &request);
      compute(units_);
      if (transfers_) MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
  }

 private:
  bool transfers_ = true;
  std::int64_t units_ = 0;
};

}  // namespace

std::unique_ptr<Kernel> make_collective(const MpiInputs& inputs) {
  return choose<coll::Bcast, coll::Reduce, coll::Allreduce, coll::Gather, coll::Scatter,
                coll::Allgather, coll::Alltoall, coll::ReduceScatter, coll::Scan, coll::Gatherv,
                coll::Scatterv, coll::Allgatherv, coll::Alltoallv>(
      inputs.which.benchmark, [&]<class Operation>() {
        return choose<BlockingCall, NonblockingCall, PersistentCall>(
            inputs.which.choice(axis::mode),
            [&]<class Call>() { return std::make_unique<Collective<Operation, Call>>(inputs); });
      });
}

std::unique_ptr<Kernel> make_coll_overlap(const MpiInputs& inputs) {
  return choose<coll::Allreduce, coll::Bcast, coll::Reduce, coll::Gather, coll::Scatter,
                coll::Allgather, coll::Alltoall>(
      "coll." + inputs.which.choice(axis::call),
      [&]<class Operation>() { return std::make_unique<CollectiveOverlap<Operation>>(inputs); });
}

// It shows that the library has come up. The engine reports the time that that took.
std::unique_ptr<Kernel> make_startup_check(const MpiInputs& inputs) {
  const Case sum{"coll.allreduce", {{axis::size, 64}, {axis::datatype, "int"}}};
  return std::make_unique<Collective<coll::Allreduce, BlockingCall>>(
      MpiInputs{sum, inputs.team, inputs.memory, inputs.cache_bytes, inputs.may_share_cores});
}

}  // namespace hopmark::mpi
