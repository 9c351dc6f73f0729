#pragma once
// The yardsticks for MPI, on two ranks: long loops with nothing around them.

#include <mpi.h>

#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "device.hpp"
#include "long_loop.hpp"
#include "patterns.hpp"

namespace bare {

constexpr int depth = 64;

double on_rank_0(const auto& repetition) {
  return long_loop([&](int repetitions) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = now();
    while (repetitions-- > 0) repetition();
    double seconds = now() - start;
    MPI_Bcast(&seconds, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    return seconds;
  });
}

inline double pingpong(int rank, int size) {
  const Buffer out = message_buffer(static_cast<std::size_t>(size));
  const Buffer in = message_buffer(static_cast<std::size_t>(size));
  const auto round_trip = [&] {
    if (rank == 0) MPI_Send(out.get(), size, MPI_BYTE, 1, 1, MPI_COMM_WORLD);
    MPI_Recv(in.get(), size, MPI_BYTE, 1 - rank, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank == 1) MPI_Send(out.get(), size, MPI_BYTE, 0, 1, MPI_COMM_WORLD);
  };
  return on_rank_0(round_trip) / 2;
}

inline double receiving_at_steps(int rank, int size, std::size_t step) {
  const Buffer buffer =
      message_buffer(static_cast<std::size_t>(size) + (rank == 0 ? 0 : depth * step));
  std::array<MPI_Request, depth> requests{};
  std::array<MPI_Status, depth> statuses{};
  const auto burst = [&] {
    char* place = buffer.get();
    for (MPI_Request& request : requests) {
      if (rank == 0) MPI_Isend(buffer.get(), size, MPI_BYTE, 1, 1, MPI_COMM_WORLD, &request);
      if (rank == 1) MPI_Irecv(place, size, MPI_BYTE, 0, 1, MPI_COMM_WORLD, &request);
      place += rank == 1 ? step : 0;
    }
    MPI_Waitall(depth, requests.data(), statuses.data());
    if (rank == 1) MPI_Send(nullptr, 0, MPI_BYTE, 0, 2, MPI_COMM_WORLD);
    if (rank == 0) MPI_Recv(nullptr, 0, MPI_BYTE, 1, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  };
  return on_rank_0(burst) / depth;
}

inline double bandwidth(int rank, int size) {
  return receiving_at_steps(rank, size, static_cast<std::size_t>(size));
}

// As the other suites do it, to show what that is worth.
inline double bandwidth_into_one_buffer(int rank, int size) {
  return receiving_at_steps(rank, size, 0);
}

template <int puts>
double put_and_flush(int rank, int size) {
  const MPI_Aint bytes = MPI_Aint{size} * puts;
  const Buffer out = page_aligned(static_cast<std::size_t>(rank == 0 ? bytes : 0));
  char* exposed = nullptr;
  MPI_Win window = MPI_WIN_NULL;
  MPI_Win_allocate(rank == 1 ? bytes : 0, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &exposed, &window);
  MPI_Win_lock_all(0, window);
  const double seconds = on_rank_0([&] {
    if (rank == 1) return;
    for (MPI_Aint place = 0; place < bytes; place += size) {
      MPI_Put(out.get() + place, size, MPI_BYTE, 1, place, size, MPI_BYTE, window);
    }
    MPI_Win_flush(1, window);
  });
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
  return seconds / puts;
}

inline double clock_cost() {
  constexpr int readings = 10'000;
  const double start = now();
  for (int reading = 1; reading < readings; ++reading) now();
  return (now() - start) / readings;
}

// Each call on the rank that was slowest in it. The ranks share a clock, and start at the ticks of
// a timetable; a call for which one came late does not count.
double by_timetable(int size, const auto& call) {
  double tick_s = 1e-6 + size * 1e-9;
  double each_s = 0;
  const auto time_calls = [&](int repetitions) {
    double start = now() + 20e-6;
    MPI_Bcast(&start, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    std::vector<double> times(static_cast<std::size_t>(repetitions));
    for (double& seconds : times) {
      double began = now();
      while (began < start) began = now();
      call();
      seconds = began - start < 1e-7 ? now() - began : HUGE_VAL;
      start += tick_s;
    }
    std::vector<double> slowest(times.size());
    MPI_Allreduce(times.data(), slowest.data(), repetitions, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    std::erase(slowest, HUGE_VAL);
    each_s =
        std::accumulate(slowest.begin(), slowest.end(), 0.0) / static_cast<double>(slowest.size());
    const double took_s = tick_s * repetitions;
    tick_s = 2 * std::ssize(slowest) > repetitions ? 1.5 * each_s + 0.5e-6 : 1.5 * tick_s;
    return took_s;
  };
  // One stall can make a rank late for every call of a loop.
  do {
    long_loop(time_calls);
  } while (std::isnan(each_s));
  return each_s - clock_cost();
}

inline double allreduce(int /*rank*/, int size) {
  const Buffer out = page_aligned(static_cast<std::size_t>(size));
  const Buffer in = page_aligned(static_cast<std::size_t>(size));
  return by_timetable(size, [&] {
    MPI_Allreduce(out.get(), in.get(), size / 4, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  });
}

inline double alltoallv(int /*rank*/, int size) {
  const Buffer out = page_aligned(2 * static_cast<std::size_t>(size));
  const Buffer in = page_aligned(2 * static_cast<std::size_t>(size));
  const Blocks blocks(size, 2, 0, false);
  return by_timetable(size, [&] {
    MPI_Alltoallv(out.get(), blocks.counts.data(), blocks.starts.data(), MPI_BYTE, in.get(),
                  blocks.counts.data(), blocks.starts.data(), MPI_BYTE, MPI_COMM_WORLD);
  });
}

inline double exchange(int /*rank*/, int size) {
  const Buffer out = page_aligned(2 * static_cast<std::size_t>(size));
  const Buffer in = page_aligned(2 * static_cast<std::size_t>(size));
  const std::vector<int> peers = neighbours_in_grid(3);
  return by_timetable(size, [&] { exchange_faces(peers, out.get(), in.get(), size); });
}

// The cheapest calls there are, so that what a profiler adds to each stands out.
inline double calls_to_self(int rank, int size) {
  const Buffer buffer = page_aligned(2 * static_cast<std::size_t>(size));
  return on_rank_0([&] {
           MPI_Request request = MPI_REQUEST_NULL;
           MPI_Irecv(buffer.get(), size, MPI_BYTE, rank, 0, MPI_COMM_WORLD, &request);
           MPI_Send(buffer.get() + size, size, MPI_BYTE, rank, 0, MPI_COMM_WORLD);
           MPI_Wait(&request, MPI_STATUS_IGNORE);
         }) /
         3;
}

inline const std::map<std::string, double (*)(int rank, int size)>& loops() {
  static const std::map<std::string, double (*)(int, int)> all{
      {"p2p.pingpong", pingpong},
      {"p2p.bandwidth", bandwidth},
      {"one-buffer", bandwidth_into_one_buffer},
      {"rma.latency", put_and_flush<1>},
      {"rma.bandwidth", put_and_flush<depth>},
      {"coll.allreduce", allreduce},
      {"coll.alltoallv", alltoallv},
      {"p2p.exchange", exchange},
      {"calls", calls_to_self}};
  return all;
}

}  // namespace bare
