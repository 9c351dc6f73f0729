#pragma once

#include <cstdint>
#include <vector>

#include "engine/kernel.hpp"
#include "ranks/rank_context.hpp"
#include "ranks/team.hpp"

// The one loop that times a kernel, for runs, searches, scans and the programs with OSU's names.
namespace hopmark {

// How the ranks begin a timed run. By itself, each begins as soon as it is ready.
class Start {
 public:
  explicit Start(const RankContext& context) : context_(context) {}
  Start(const Start&) = delete;
  Start& operator=(const Start&) = delete;
  virtual ~Start() = default;

  // Follows untimed work, which takes some ranks longer than others.
  virtual void gather() {}
  // Returns the clock's reading at which this rank begins.
  virtual double await() { return context_.clock(); }
  // Follows each run. Returns false, on all ranks, for one that began badly.
  virtual bool was_good(double /*seconds*/, std::int64_t /*repetitions*/) { return true; }
  // Whether a run that was good, since the last call, was mostly a wait for a late rank.
  virtual bool take_lateness() { return false; }

 protected:
  const RankContext& context_;
};

class StartAfterBarrier final : public Start {
 public:
  StartAfterBarrier(Team& team, const RankContext& context) : Start(context), team_(team) {}

  double await() override {
    team_.barrier();
    return context_.clock();
  }

 private:
  Team& team_;
};

// Ranks leave a barrier up to a message's time apart, and that must be a small part of a batch.
// Returns the least time of one, which is the same on all ranks.
double batch_to_hide_skew_s(Team& team, const RankContext& context);

struct Runs {
  std::int64_t count;
  std::int64_t repetitions;  // in each
  bool repeats_bad_starts = false;
};

// This rank's time for each run. The caller has armed the kernel for all of their repetitions.
std::vector<double> time_runs(Kernel& kernel, Start& start, const Runs& runs, const Clock& clock);

}  // namespace hopmark
