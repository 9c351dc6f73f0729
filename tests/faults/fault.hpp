#pragma once

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

// A fault that a preloaded library injects through the profiling interface, as the environment
// says:
//
//   FAULT         corrupt, drop, hang, crash, exit, slow, or one that names its own place
//   FAULT_BYTES   the size of the transfers that it strikes
//   FAULT_RANK    the rank on which it does; default: all
//   FAULT_PEER    the rank whose messages it strikes in MPI_Recv; default: all
//   FAULT_OFFSET  the byte that `corrupt` flips; past the payload, it hits a guard
//   FAULT_AFTER   how many such transfers pass first
//   FAULT_EVERY   strike only one in so many
//   FAULT_ONLY    strike only the transfer with this number
//   FAULT_CALL    what `delay` slows by 20 µs, from FAULT_BYTES up: Send, Ssend, Isend, Start, or
//                 sends of the type `derived` or `plain`; or `collectives`; or Win_fence; or Put,
//                 by more for each that is pending
//   FAULT_START_MS  how long `slow-start` delays MPI_Init
//   FAULT_TO      the largest size that `delay` slows
//   FAULT_ONLY_BYTES  overrides both that and FAULT_BYTES
namespace faults {

inline long setting(const char* name, long absent) {
  const char* text = std::getenv(name);
  return text == nullptr ? absent : std::stol(text);
}

using Clock = std::chrono::steady_clock;

inline void spin_until(Clock::time_point until) {
  while (Clock::now() < until) {
  }
}

struct Fault {
  std::string kind = std::getenv("FAULT") == nullptr ? "" : std::getenv("FAULT");
  long bytes = setting("FAULT_ONLY_BYTES", setting("FAULT_BYTES", -1));
  long rank = setting("FAULT_RANK", -1);
  long peer = setting("FAULT_PEER", -1);
  long offset = setting("FAULT_OFFSET", 0);
  long after = setting("FAULT_AFTER", 0);
  long every = setting("FAULT_EVERY", 1);
  long only = setting("FAULT_ONLY", 0);
  std::string call = std::getenv("FAULT_CALL") == nullptr ? "" : std::getenv("FAULT_CALL");
  long to = setting("FAULT_ONLY_BYTES", setting("FAULT_TO", LONG_MAX));
  std::atomic<long> seen = 0;

  void delay(const char* this_call, long transfer_bytes, long microseconds = 20) const {
    if (kind != "delay" || call != this_call || transfer_bytes < bytes || transfer_bytes > to)
      return;
    spin_until(Clock::now() + std::chrono::microseconds(microseconds));
  }

  // Whether this transfer is struck. A fault that ends the rank's work does so here.
  bool strikes(long transfer_bytes, int own_rank) {
    if (kind == "delay" || transfer_bytes != bytes || (rank >= 0 && rank != own_rank)) return false;
    const long number = ++seen;
    if (number <= after || (number - after) % every != 0 || (only > 0 && number != only))
      return false;
    if (kind == "crash") {
      std::fputs("injected: the fabric is on fire\n", stderr);
      std::raise(SIGSEGV);
    }
    if (kind == "exit") _exit(0);
    if (kind == "slow") usleep(1000);
    while (kind == "hang") pause();
    return true;
  }

  // A copy of the payload with one byte flipped, which lives until the next call. It is longer
  // than the payload if the byte lies past it.
  [[nodiscard]] const std::vector<char>& corrupted(const void* payload, long unit) const {
    static std::vector<char> copy;
    copy.assign(static_cast<const char*>(payload), static_cast<const char*>(payload) + bytes);
    if (offset >= bytes) copy.resize(static_cast<std::size_t>((offset / unit + 1) * unit));
    copy[static_cast<std::size_t>(offset)] ^= 0x10;
    return copy;
  }
};

inline Fault fault;

}  // namespace faults
