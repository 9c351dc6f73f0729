#pragma once

#include <mpi.h>

#include "mpi/handles.hpp"
#include "mpi/rma/window.hpp"

// The values of the axis `sync`: how an epoch from each rank to the next is opened and closed.
// `access` runs loads and stores of the own window between epochs; all ranks call it.
namespace hopmark::mpi {

class FenceEpochs {
 public:
  static constexpr auto name = "fence";

  FenceEpochs(const Window& window, const MpiTeam& /*team*/) : window_(window.get()) {}

  // The fence that closed the last epoch has opened this one.
  void open() const {}
  void close() const { MPI_Win_fence(0, window_); }
  void access(const auto& loads_and_stores) const {
    loads_and_stores();
    MPI_Win_fence(0, window_);
  }

 private:
  MPI_Win window_;
};

class LockEpochs {
 public:
  static constexpr auto name = "lock";

  LockEpochs(const Window& window, const MpiTeam& team) : window_(window), target_(team.next()) {}

  void open() const { MPI_Win_lock(MPI_LOCK_SHARED, target_, 0, window_.get()); }
  void close() const { MPI_Win_unlock(target_, window_.get()); }
  void access(const auto& loads_and_stores) const { window_.under_own_lock(loads_and_stores); }

 private:
  const Window& window_;
  int target_;
};

class PscwEpochs {
 public:
  static constexpr auto name = "pscw";

  PscwEpochs(const Window& window, const MpiTeam& team)
      : window_(window.get()),
        origin_(group_of(team.previous(), team)),
        target_(group_of(team.next(), team)) {}

  // Start may block until the target has posted, so all post first.
  void open() const {
    MPI_Win_post(origin_.get(), 0, window_);
    MPI_Win_start(target_.get(), 0, window_);
  }
  void close() const {
    MPI_Win_complete(window_);
    MPI_Win_wait(window_);
  }
  static void access(const auto& loads_and_stores) { loads_and_stores(); }

 private:
  static Group group_of(int rank, const MpiTeam& team) {
    Group all;
    Group one;
    MPI_Comm_group(team.communicator(), all.address());
    MPI_Group_incl(all.get(), 1, &rank, one.address());
    return one;
  }

  MPI_Win window_;
  Group origin_;
  Group target_;
};

}  // namespace hopmark::mpi
