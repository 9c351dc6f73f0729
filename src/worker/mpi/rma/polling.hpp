#pragma once

#include <mpi.h>

#include <algorithm>

#include "base/clock.hpp"
#include "mpi/rma/window.hpp"

// The values of the axes `poll` and `progress`: how a passive target watches its window.
namespace hopmark::mpi {

class PollUnderLock {
 public:
  static constexpr auto name = "lock";

  PollUnderLock(const Window& window, MpiTeam& /*team*/) : window_(window) {}

  void put(const void* source, int bytes, int target) const {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, target, 0, window_.get());
    MPI_Put(source, bytes, MPI_BYTE, target, 0, bytes, MPI_BYTE, window_.get());
    MPI_Win_unlock(target, window_.get());
  }
  void load(const auto& access) const { window_.under_own_lock(access); }
  void update(const auto& access) const { window_.under_own_lock(access); }

 private:
  const Window& window_;
};

class PollWithSync {
 public:
  static constexpr auto name = "sync";

  PollWithSync(const Window& window, MpiTeam& team) : window_(window.get()) {
    const std::string reason = team.first_text(
        window.is_unified() ? "" : "polling inside an epoch needs the unified memory model");
    if (!reason.empty()) throw Unsupported(reason);
    MPI_Win_lock_all(0, window_);
  }
  PollWithSync(const PollWithSync&) = delete;
  PollWithSync& operator=(const PollWithSync&) = delete;
  ~PollWithSync() { MPI_Win_unlock_all(window_); }

  void put(const void* source, int bytes, int target) const {
    MPI_Put(source, bytes, MPI_BYTE, target, 0, bytes, MPI_BYTE, window_);
    MPI_Win_flush(target, window_);
  }
  void load(const auto& access) const {
    MPI_Win_sync(window_);
    access();
  }
  void update(const auto& access) const {
    load(access);
    MPI_Win_sync(window_);
  }

 private:
  MPI_Win window_;
};

struct Probe {
  static constexpr auto name = "probe";
  static void drive(MPI_Comm communicator) {
    int found = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, communicator, &found, MPI_STATUS_IGNORE);
  }
};

struct NoProgress {
  static constexpr auto name = "none";
  static void drive(MPI_Comm /*communicator*/) {}
};

// MPI does not promise that a put lands while its target only polls. Where it doesn't, the case
// is unsupported, not a hang. Rank 0 puts `source`, and rank 1 watches the last byte.
template <class Poll>
void require_passive_progress(const Poll& poll, MpiTeam& team, const Message& source,
                              const Message& inbox) {
  const double patience_s = 0.5 + static_cast<double>(source.size) / 1e7;
  volatile std::uint8_t& watched = inbox.data[inbox.size - 1];
  const auto has_landed = [&] {
    bool landed = false;
    poll.load([&] { landed = watched != 0; });
    return landed;
  };
  std::fill_n(source.data, source.size, 1);
  poll.update([&] { watched = 0; });
  team.barrier();

  bool timed_out = false;
  if (team.rank() == 0) {
    poll.put(source.data, static_cast<int>(source.size), 1);
  } else {
    const double until = steady_seconds() + patience_s;
    while (!timed_out && !has_landed()) timed_out = steady_seconds() > until;
  }
  team.barrier();
  // A put that has not landed even now is lost, which the case itself will show.
  if (team.any(timed_out && has_landed())) {
    throw Unsupported(
        "the library delivers a put only while its target drives progress; use progress=probe");
  }
}

}  // namespace hopmark::mpi
