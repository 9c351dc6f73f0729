// The readers of collective calls.
#pragma once

#include "profiler/call.hpp"

namespace hopmark::profiler {

// A count for each rank: of int, or in a large-count call of MPI_Count.
class Counts {
 public:
  Counts(const int* counts) : narrow_(counts) {}
  Counts(const MPI_Count* counts) : wide_(counts) {}
  MPI_Count operator[](int rank) const { return wide_ != nullptr ? wide_[rank] : narrow_[rank]; }

 private:
  const int* narrow_ = nullptr;
  const MPI_Count* wide_ = nullptr;
};

namespace readers {

using Buffer = const void*;
using Displacements = const void*;

void barrier(Call& call, MPI_Comm communicator);
void bcast(Call& call, Buffer buffer, MPI_Count count, MPI_Datatype type, int root,
           MPI_Comm communicator);
void reduce(Call& call, Buffer out, Buffer in, MPI_Count count, MPI_Datatype type, MPI_Op op,
            int root, MPI_Comm communicator);
void allreduce(Call& call, Buffer out, Buffer in, MPI_Count count, MPI_Datatype type, MPI_Op op,
               MPI_Comm communicator);
inline constexpr auto scan = allreduce;
inline constexpr auto exscan = allreduce;
void reduce_scatter(Call& call, Buffer out, Buffer in, Counts counts, MPI_Datatype type, MPI_Op op,
                    MPI_Comm communicator);
void reduce_scatter_block(Call& call, Buffer out, Buffer in, MPI_Count count, MPI_Datatype type,
                          MPI_Op op, MPI_Comm communicator);

// Those with the same arguments are declared together.
using Rooted = void(Call& call, Buffer out, MPI_Count out_count, MPI_Datatype out_type, Buffer in,
                    MPI_Count in_count, MPI_Datatype in_type, int root, MPI_Comm communicator);
Rooted gather, scatter;
void gatherv(Call& call, Buffer out, MPI_Count out_count, MPI_Datatype out_type, Buffer in,
             Counts in_counts, Displacements in_places, MPI_Datatype in_type, int root,
             MPI_Comm communicator);
void scatterv(Call& call, Buffer out, Counts out_counts, Displacements out_places,
              MPI_Datatype out_type, Buffer in, MPI_Count in_count, MPI_Datatype in_type, int root,
              MPI_Comm communicator);

using EqualBlocks = void(Call& call, Buffer out, MPI_Count out_count, MPI_Datatype out_type,
                         Buffer in, MPI_Count in_count, MPI_Datatype in_type,
                         MPI_Comm communicator);
EqualBlocks allgather, alltoall, neighbor_alltoall;
inline constexpr auto neighbor_allgather = neighbor_alltoall;

using CountedIn = void(Call& call, Buffer out, MPI_Count out_count, MPI_Datatype out_type,
                       Buffer in, Counts in_counts, Displacements in_places, MPI_Datatype in_type,
                       MPI_Comm communicator);
CountedIn allgatherv, neighbor_allgatherv;

template <class Types>
using CountedBothWays = void(Call& call, Buffer out, Counts out_counts, Displacements out_places,
                             Types out_types, Buffer in, Counts in_counts, Displacements in_places,
                             Types in_types, MPI_Comm communicator);
CountedBothWays<MPI_Datatype> alltoallv, neighbor_alltoallv;
CountedBothWays<const MPI_Datatype*> alltoallw, neighbor_alltoallw;

}  // namespace readers
}  // namespace hopmark::profiler
