#pragma once

#include <mpi.h>

#include "mpi/handles.hpp"
#include "mpi/rma/window.hpp"
#include "ranks/roles.hpp"

// The values of the axis `sync`: what comes before and after a repetition's operations. A passive
// target makes neither call. `access` runs loads and stores of the own window between batches, and
// `settle` completes a batch at its target; all ranks call those.
namespace hopmark::mpi {

class Epochs {
 public:
  Epochs(const Window& window, const Roles& roles, const MpiTeam& /*team*/)
      : window_(window), target_(roles.target.value_or(MPI_PROC_NULL)) {}

  void settle() const {}

 protected:
  const Window& window_;
  int target_;
};

struct FenceEpochs : Epochs {
  static constexpr auto name = "fence";
  static constexpr bool is_passive = false;
  using Epochs::Epochs;

  // The fence that closed the last epoch has opened this one.
  void open() const {}
  void close() const { MPI_Win_fence(0, window_.get()); }
  void access(const auto& loads_and_stores) const {
    loads_and_stores();
    MPI_Win_fence(0, window_.get());
  }
};

struct LockEpochs : Epochs {
  static constexpr auto name = "lock";
  static constexpr bool is_passive = true;
  using Epochs::Epochs;

  void open() const { MPI_Win_lock(MPI_LOCK_SHARED, target_, 0, window_.get()); }
  void close() const { MPI_Win_unlock(target_, window_.get()); }
  void access(const auto& loads_and_stores) const { window_.under_own_lock(loads_and_stores); }
};

struct LockAllEpochs : LockEpochs {
  static constexpr auto name = "lock_all";
  using LockEpochs::LockEpochs;

  void open() const { MPI_Win_lock_all(0, window_.get()); }
  void close() const { MPI_Win_unlock_all(window_.get()); }
};

// One epoch lasts for the whole visit.
struct Flushes : Epochs {
  static constexpr auto name = "flush";
  static constexpr bool is_passive = true;

  Flushes(const Window& window, const Roles& roles, const MpiTeam& team)
      : Epochs(window, roles, team) {
    MPI_Win_lock_all(0, window_.get());
  }
  Flushes(const Flushes&) = delete;
  Flushes& operator=(const Flushes&) = delete;
  ~Flushes() { MPI_Win_unlock_all(window_.get()); }

  void open() const {}
  void close() const { MPI_Win_flush(target_, window_.get()); }
  void access(const auto& loads_and_stores) const {
    MPI_Win_sync(window_.get());
    loads_and_stores();
    MPI_Win_sync(window_.get());
  }
};

struct LocalFlushes : Flushes {
  static constexpr auto name = "flush_local";
  using Flushes::Flushes;

  void close() const { MPI_Win_flush_local(target_, window_.get()); }
  void settle() const { MPI_Win_flush_all(window_.get()); }
};

class PscwEpochs : public Epochs {
 public:
  static constexpr auto name = "pscw";
  static constexpr bool is_passive = false;

  PscwEpochs(const Window& window, const Roles& roles, const MpiTeam& team)
      : Epochs(window, roles, team), roles_(roles) {
    Group all;
    MPI_Comm_group(team.communicator(), all.address());
    if (roles.origin) MPI_Group_incl(all.get(), 1, &*roles.origin, origins_.address());
    if (roles.target) MPI_Group_incl(all.get(), 1, &*roles.target, targets_.address());
  }

  // Start may block until the target has posted, so all post first.
  void open() const {
    if (roles_.origin) MPI_Win_post(origins_.get(), 0, window_.get());
    if (roles_.target) MPI_Win_start(targets_.get(), 0, window_.get());
  }
  void close() const {
    if (roles_.target) MPI_Win_complete(window_.get());
    if (roles_.origin) MPI_Win_wait(window_.get());
  }
  static void access(const auto& loads_and_stores) { loads_and_stores(); }

 protected:
  Roles roles_;
  Group origins_;
  Group targets_;
};

// As OSU has them: rank 0 has an epoch, and then rank 1. A repetition is both.
class FencesInTurn : public FenceEpochs {
 public:
  FencesInTurn(const Window& window, const Roles& roles, const MpiTeam& team)
      : FenceEpochs(window, roles, team), goes_first_(team.rank() == 0) {}

  void open() const {
    FenceEpochs::close();
    if (!goes_first_) FenceEpochs::close();
  }
  void close() const {
    FenceEpochs::close();
    if (goes_first_) FenceEpochs::close();
  }

 private:
  bool goes_first_;
};

class PscwInTurn : public PscwEpochs {
 public:
  PscwInTurn(const Window& window, const Roles& roles, const MpiTeam& team)
      : PscwEpochs(window, roles, team), goes_first_(team.rank() == 0) {}

  void open() const {
    if (!goes_first_) expose();
    MPI_Win_start(targets_.get(), 0, window_.get());
  }
  void close() const {
    MPI_Win_complete(window_.get());
    if (goes_first_) expose();
  }

 private:
  void expose() const {
    MPI_Win_post(origins_.get(), 0, window_.get());
    MPI_Win_wait(window_.get());
  }

  bool goes_first_;
};

// The axis `barrier`.
template <class Plain>
class AfterBarrier : public Plain {
 public:
  static constexpr bool is_passive = false;

  AfterBarrier(const Window& window, const Roles& roles, const MpiTeam& team)
      : Plain(window, roles, team), communicator_(team.communicator()) {}

  void close() const {
    MPI_Barrier(communicator_);
    Plain::close();
  }

 private:
  MPI_Comm communicator_;
};

}  // namespace hopmark::mpi
