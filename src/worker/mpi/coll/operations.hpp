#pragma once

#include <mpi.h>

#include <vector>

#include "buffers/blocks.hpp"
#include "mpi/coll/calls.hpp"
#include "mpi/elements.hpp"

// The collectives that move data.
namespace hopmark::mpi::coll {

using enum Flow::Ranks;

struct Arguments : Elements {
  void* out;
  void* in;
  bool is_root;
  MPI_Comm communicator;
  std::vector<int> shares;  // the elements that each rank gets of a split sum
};

struct Bcast : Arguments, Forms<MPI_Bcast, MPI_Ibcast, HOPMARK_IF_MPI_4(MPI_Bcast_init)> {
  static constexpr auto name = "coll.bcast";
  static constexpr Flow flow{.from = root, .to = others};
  void apply(auto call, auto... more) const {
    call(is_root ? out : in, count, type, 0, communicator, more...);
  }
};

struct Reduce : Arguments, Forms<MPI_Reduce, MPI_Ireduce, HOPMARK_IF_MPI_4(MPI_Reduce_init)> {
  static constexpr auto name = "coll.reduce";
  static constexpr Flow flow{.from = all, .to = root, .sums = true};
  void apply(auto call, auto... more) const {
    call(out, in, count, type, MPI_SUM, 0, communicator, more...);
  }
};

struct Allreduce : Arguments,
                   Forms<MPI_Allreduce, MPI_Iallreduce, HOPMARK_IF_MPI_4(MPI_Allreduce_init)> {
  static constexpr auto name = "coll.allreduce";
  static constexpr Flow flow{.from = all, .to = all, .sums = true};
  void apply(auto call, auto... more) const {
    call(out, in, count, type, MPI_SUM, communicator, more...);
  }
};

struct Gather : Arguments, Forms<MPI_Gather, MPI_Igather, HOPMARK_IF_MPI_4(MPI_Gather_init)> {
  static constexpr auto name = "coll.gather";
  static constexpr Flow flow{.from = all, .to = root};
  void apply(auto call, auto... more) const {
    call(out, count, type, in, count, type, 0, communicator, more...);
  }
};

struct Scatter : Arguments, Forms<MPI_Scatter, MPI_Iscatter, HOPMARK_IF_MPI_4(MPI_Scatter_init)> {
  static constexpr auto name = "coll.scatter";
  static constexpr Flow flow{.from = root, .to = all, .is_personal = true};
  void apply(auto call, auto... more) const {
    call(out, count, type, in, count, type, 0, communicator, more...);
  }
};

struct Allgather : Arguments,
                   Forms<MPI_Allgather, MPI_Iallgather, HOPMARK_IF_MPI_4(MPI_Allgather_init)> {
  static constexpr auto name = "coll.allgather";
  static constexpr Flow flow{.from = all, .to = all};
  void apply(auto call, auto... more) const {
    call(out, count, type, in, count, type, communicator, more...);
  }
};

struct Alltoall : Arguments,
                  Forms<MPI_Alltoall, MPI_Ialltoall, HOPMARK_IF_MPI_4(MPI_Alltoall_init)> {
  static constexpr auto name = "coll.alltoall";
  static constexpr Flow flow{.from = all, .to = all, .is_personal = true};
  void apply(auto call, auto... more) const {
    call(out, count, type, in, count, type, communicator, more...);
  }
};

struct ReduceScatter
    : Arguments,
      Forms<MPI_Reduce_scatter, MPI_Ireduce_scatter, HOPMARK_IF_MPI_4(MPI_Reduce_scatter_init)> {
  static constexpr auto name = "coll.reduce_scatter";
  static constexpr Flow flow{.from = all, .to = all, .is_personal = true, .sums = true};
  void apply(auto call, auto... more) const {
    call(out, in, shares.data(), type, MPI_SUM, communicator, more...);
  }
};

}  // namespace hopmark::mpi::coll
