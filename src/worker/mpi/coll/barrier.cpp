// coll.barrier

#include "engine/choose.hpp"
#include "engine/latecomer.hpp"
#include "mpi/coll/calls.hpp"
#include "mpi/coll/group.hpp"
#include "mpi/kernels.hpp"

namespace hopmark::mpi {
namespace {

struct BarrierOperation : Forms<MPI_Barrier, MPI_Ibarrier, HOPMARK_IF_MPI_4(MPI_Barrier_init)> {
  void apply(auto call, auto... more) const { call(communicator, more...); }
  MPI_Comm communicator;
};

template <class Call>
class Barrier final : public Kernel {
 public:
  explicit Barrier(const MpiInputs& inputs) : group_(inputs) {}

  void prepare(Pattern pattern) override { late_ = latecomer(pattern, team_); }

  void run(std::int64_t repetitions) override {
    for (; repetitions > 0; --repetitions) call_.make(operation_);
  }

  // The others tell the latecomer when they have left.
  Check verify() override {
    MPI_Comm communicator = team_.communicator();
    if (team_.rank() != late_) {
      run(1);
      MPI_Send(nullptr, 0, MPI_BYTE, late_, 0, communicator);
      return {};
    }
    Check wrong;
    linger([&] {
      int has_left = 0;
      MPI_Status status{};
      MPI_Iprobe(MPI_ANY_SOURCE, 0, communicator, &has_left, &status);
      if (has_left != 0) wrong = {Mismatch::Part::barrier, 0, late_, status.MPI_SOURCE};
    });
    run(1);
    for (int others = 1; others < team_.size(); ++others) {
      MPI_Recv(nullptr, 0, MPI_BYTE, MPI_ANY_SOURCE, 0, communicator, MPI_STATUS_IGNORE);
    }
    return wrong;
  }

 private:
  CollectiveGroup group_;
  MpiTeam& team_ = group_.team();
  BarrierOperation operation_{{}, team_.communicator()};
  Call call_{operation_};
  int late_ = 0;
};

}  // namespace

std::unique_ptr<Kernel> make_barrier(const MpiInputs& inputs) {
  return choose<BlockingCall, NonblockingCall, PersistentCall>(
      inputs.which.choice(axis::mode),
      [&]<class Call>() { return std::make_unique<Barrier<Call>>(inputs); });
}

}  // namespace hopmark::mpi
