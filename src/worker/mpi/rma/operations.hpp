#pragma once

#include <mpi.h>

#include <cstring>

#include "buffers/operands.hpp"
#include "mpi/elements.hpp"

// The values of the axis `op`.
namespace hopmark::mpi {

// The arguments that all operations of a case share.
struct Access : Elements {
  int target;
  MPI_Win window;
  std::int64_t result_offset;
};

struct Put {
  static constexpr auto name = "put";
  static constexpr Effect effect = Effect::puts;
  static void issue(const Access& a, std::uint8_t* local, MPI_Aint place) {
    MPI_Put(local, a.count, a.type, a.target, place, a.count, a.type, a.window);
  }
};

struct Get {
  static constexpr auto name = "get";
  static constexpr Effect effect = Effect::gets;
  static void issue(const Access& a, std::uint8_t* local, MPI_Aint place) {
    MPI_Get(local, a.count, a.type, a.target, place, a.count, a.type, a.window);
  }
};

struct Accumulate {
  static constexpr auto name = "accumulate";
  static constexpr Effect effect = Effect::adds;
  static void issue(const Access& a, std::uint8_t* local, MPI_Aint place) {
    MPI_Accumulate(local, a.count, a.type, a.target, place, a.count, a.type, MPI_SUM, a.window);
  }
};

struct GetAccumulate {
  static constexpr auto name = "get_accumulate";
  static constexpr Effect effect = Effect::adds_and_fetches;
  static void issue(const Access& a, std::uint8_t* local, MPI_Aint place) {
    MPI_Get_accumulate(local, a.count, a.type, local + a.result_offset, a.count, a.type, a.target,
                       place, a.count, a.type, MPI_SUM, a.window);
  }
};

// The atomics take two small sums as one integer. Neither is large enough to carry into the other.
struct FetchAndOp {
  static constexpr auto name = "fetch_and_op";
  static constexpr Effect effect = Effect::adds_and_fetches;
  static void issue(const Access& a, std::uint8_t* local, MPI_Aint place) {
    MPI_Fetch_and_op(local, local + a.result_offset, MPI_INT64_T, a.target, place, MPI_SUM,
                     a.window);
  }
};

// Adds by swapping, as a lock-free counter does: the last result tells what the target holds.
class CompareAndSwap {
 public:
  static constexpr auto name = "compare_and_swap";
  static constexpr Effect effect = Effect::adds_and_fetches;

  void issue(const Access& a, std::uint8_t* local, MPI_Aint place) {
    std::uint64_t addend = 0;
    std::memcpy(&addend, local, sizeof addend);
    std::memcpy(&held_, local + a.result_offset, sizeof held_);
    held_ += addend;
    sum_ = held_ + addend;
    MPI_Compare_and_swap(&sum_, &held_, local + a.result_offset, MPI_INT64_T, a.target, place,
                         a.window);
  }

 private:
  std::uint64_t held_ = 0;
  std::uint64_t sum_ = 0;
};

}  // namespace hopmark::mpi
