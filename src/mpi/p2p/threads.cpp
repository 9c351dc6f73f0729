// p2p.threads: a ping-pong for each thread, told apart by tag or by communicator.

#include <fmt/format.h>

#include <deque>

#include "engine/crew.hpp"
#include "engine/seats.hpp"
#include "mpi/kernels.hpp"
#include "mpi/p2p/pingpong.hpp"

namespace hopmark::mpi {
namespace {

class Threads final : public Kernel {
 public:
  Threads(const MpiJob& job, int threads, std::vector<int> cpus)
      : crew_(static_cast<std::size_t>(threads), std::move(cpus),
              [this](std::size_t thread, std::int64_t repetitions) {
                games_[thread].run(repetitions);
              }) {
    for (int thread = 0; thread < threads; ++thread) {
      MPI_Comm communicator = job.team.communicator();
      if (job.which.has(axis::communicator("each"))) {
        MPI_Comm_dup(communicator, communicators_.emplace_back().address());
        communicator = communicators_.back().get();
      }
      games_.emplace_back(job, communicator, thread);
    }
  }

  void prepare(Pattern pattern) override {
    for (int thread = 0; Kernel & game : games_) game.prepare(pattern.derive(thread++));
  }
  void arm(std::int64_t repetitions) override {
    for (Kernel& game : games_) game.arm(repetitions);
  }
  void run(std::int64_t repetitions) override { crew_.run(repetitions); }
  Check verify() override {
    Check wrong;
    for (Kernel& game : games_) add_check(wrong, game.verify());
    return wrong;
  }

 private:
  std::vector<Communicator> communicators_;
  std::deque<PingPong<Standard, HotRoute>> games_;
  Crew crew_;
};

}  // namespace

std::unique_ptr<Kernel> make_p2p_threads(const MpiJob& job) {
  int level = 0;
  MPI_Query_thread(&level);
  if (level < MPI_THREAD_MULTIPLE) throw Unsupported("the library lacks MPI_THREAD_MULTIPLE");
  const auto threads = static_cast<int>(job.which.number(axis::threads));
  const auto cpus = seats_in(job.team, threads);
  if (!cpus && !job.may_share_cores) {
    throw Unsupported(fmt::format(
        "the ranks lack a CPU for each of their {} threads, so the time would be the scheduler's. "
        "Give them more, or add --oversubscribe",
        threads));
  }
  return std::make_unique<Threads>(job, threads, cpus.value_or(std::vector<int>()));
}

}  // namespace hopmark::mpi
