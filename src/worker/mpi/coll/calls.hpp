#pragma once

#include <mpi.h>

#include "engine/kernel.hpp"
#include "mpi/features.hpp"
#include "mpi/handles.hpp"

// The values of the axis `mode` of a collective. An `Operation` has the three forms of its call,
// and `apply`, which passes one of them its arguments and any more.
namespace hopmark::mpi {

struct BlockingCall {
  static constexpr auto name = "blocking";

  explicit BlockingCall(const auto& /*operation*/) {}
  static void make(const auto& operation) { operation.apply(operation.blocking); }
};

struct NonblockingCall {
  static constexpr auto name = "nonblocking";

  explicit NonblockingCall(const auto& /*operation*/) {}
  static void make(const auto& operation) {
    MPI_Request request = MPI_REQUEST_NULL;
    operation.apply(operation.nonblocking, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
};

class PersistentCall {
 public:
  static constexpr auto name = "persistent";

  explicit PersistentCall([[maybe_unused]] const auto& operation) {
#if HOPMARK_HAS_MPI_4
    operation.apply(operation.persistent, MPI_INFO_NULL, request_.address());
#else
    throw Unsupported("the library lacks MPI 4's persistent collectives");
#endif
  }
  void make(const auto& /*operation*/) {
    MPI_Start(request_.address());
    MPI_Wait(request_.address(), MPI_STATUS_IGNORE);
  }

 private:
  PersistentRequest request_;
};

template <auto blocking_call, auto nonblocking_call, auto persistent_call>
struct Forms {
  static constexpr auto blocking = blocking_call;
  static constexpr auto nonblocking = nonblocking_call;
  static constexpr auto persistent = persistent_call;
};

}  // namespace hopmark::mpi
