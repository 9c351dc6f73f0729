// p2p.threads: a ping-pong for each thread, told apart by tag or by communicator.

#include <algorithm>
#include <deque>

#include "mpi/kernels.hpp"
#include "mpi/p2p/pingpong.hpp"
#include "ranks/cpu_assignment.hpp"
#include "ranks/thread_pool.hpp"

namespace hopmark::mpi {
namespace {

class Threads final : public Kernel {
 public:
  Threads(const MpiInputs& inputs, int threads, std::vector<int> cpus)
      : most_repetitions_(cpus.empty() ? std::max(1, 128 / threads) : INT64_MAX),
        pool_(
            static_cast<std::size_t>(threads), std::move(cpus),
            [this](std::size_t thread, std::int64_t repetitions) {
              pingpongs_[thread].run(repetitions);
            },
            [&memory = inputs.memory] { memory.enter_thread(); }) {
    for (int thread = 0; thread < threads; ++thread) {
      MPI_Comm communicator = inputs.team.communicator();
      if (inputs.which.has(axis::communicator("each"))) {
        MPI_Comm_dup(communicator, communicators_.emplace_back().address());
        communicator = communicators_.back().get();
      }
      pingpongs_.emplace_back(inputs, communicator, thread);
    }
  }

  void prepare(Pattern pattern) override {
    for (int thread = 0; Kernel & pingpong : pingpongs_) pingpong.prepare(pattern.derive(thread++));
  }
  void arm(std::int64_t repetitions) override {
    for (Kernel& pingpong : pingpongs_) pingpong.arm(repetitions);
  }
  void run(std::int64_t repetitions) override { pool_.run(repetitions); }
  Check verify() override {
    Check wrong;
    for (Kernel& pingpong : pingpongs_) add_check(wrong, pingpong.verify());
    return wrong;
  }
  [[nodiscard]] std::int64_t most_repetitions() const override { return most_repetitions_; }

 private:
  // Threads that share a CPU can fall out of step with their peers, until the batch ends. Each
  // message then waits for the scheduler, and a long batch would look like a hang.
  std::int64_t most_repetitions_;
  std::vector<Communicator> communicators_;
  std::deque<PingPong<Standard, HotBuffers>> pingpongs_;
  ThreadPool pool_;
};

}  // namespace

std::unique_ptr<Kernel> make_p2p_threads(const MpiInputs& inputs) {
  int level = 0;
  MPI_Query_thread(&level);
  if (level < MPI_THREAD_MULTIPLE) throw Unsupported("the library lacks MPI_THREAD_MULTIPLE");
  const auto threads = static_cast<int>(inputs.which.number(axis::threads));
  const auto cpus = assign_team_cpus(inputs.team, threads);
  if (!cpus && !inputs.may_share_cores) {
    throw Unsupported("the ranks lack a CPU for each of their " + std::to_string(threads) +
                      " threads, so the time would include waiting for one. Give them more, or add "
                      "--oversubscribe");
  }
  return std::make_unique<Threads>(inputs, threads, cpus.value_or(std::vector<int>()));
}

}  // namespace hopmark::mpi
