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
  void* out;  // either may be MPI_IN_PLACE
  void* in;
  bool is_root;
  MPI_Comm communicator;
  // By rank: the elements of a split sum, or the bytes of blocks that have counts.
  std::vector<int> counts;
  std::vector<int> starts;
  int own_count;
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
    call(out, in, counts.data(), type, MPI_SUM, communicator, more...);
  }
};

struct Scan : Arguments, Forms<MPI_Scan, MPI_Iscan, HOPMARK_IF_MPI_4(MPI_Scan_init)> {
  static constexpr auto name = "coll.scan";
  static constexpr Flow flow{.from = all, .to = all, .sums = true, .is_prefix = true};
  void apply(auto call, auto... more) const {
    call(out, in, count, type, MPI_SUM, communicator, more...);
  }
};

struct Gatherv : Arguments, Forms<MPI_Gatherv, MPI_Igatherv, HOPMARK_IF_MPI_4(MPI_Gatherv_init)> {
  static constexpr auto name = "coll.gatherv";
  static constexpr Flow flow = Gather::flow;
  void apply(auto call, auto... more) const {
    call(out, own_count, type, in, counts.data(), starts.data(), type, 0, communicator, more...);
  }
};

struct Scatterv : Arguments,
                  Forms<MPI_Scatterv, MPI_Iscatterv, HOPMARK_IF_MPI_4(MPI_Scatterv_init)> {
  static constexpr auto name = "coll.scatterv";
  static constexpr Flow flow = Scatter::flow;
  void apply(auto call, auto... more) const {
    call(out, counts.data(), starts.data(), type, in, own_count, type, 0, communicator, more...);
  }
};

struct Allgatherv : Arguments,
                    Forms<MPI_Allgatherv, MPI_Iallgatherv, HOPMARK_IF_MPI_4(MPI_Allgatherv_init)> {
  static constexpr auto name = "coll.allgatherv";
  static constexpr Flow flow = Allgather::flow;
  void apply(auto call, auto... more) const {
    call(out, own_count, type, in, counts.data(), starts.data(), type, communicator, more...);
  }
};

struct Alltoallv : Arguments,
                   Forms<MPI_Alltoallv, MPI_Ialltoallv, HOPMARK_IF_MPI_4(MPI_Alltoallv_init)> {
  static constexpr auto name = "coll.alltoallv";
  static constexpr Flow flow = Alltoall::flow;
  void apply(auto call, auto... more) const {
    call(out, counts.data(), starts.data(), type, in, counts.data(), starts.data(), type,
         communicator, more...);
  }
};

}  // namespace hopmark::mpi::coll
