#include "mpi/features.hpp"
#include "shim.hpp"

using namespace faults;

namespace {

// FAULT=no-barrier lets each rank pass at once.
MPI_Comm barrier_of(MPI_Comm comm) { return fault.kind == "no-barrier" ? MPI_COMM_SELF : comm; }

// FAULT=linger keeps FAULT_RANK in each call for 200 µs after its work is done.
// FAULT=forced does so to all ranks while a variable forces Open MPI's first allreduce, or MPICH's
// nb.
int linger(int code) {
  const auto is_set = [](const char* name, std::string_view value) {
    return std::getenv(name) != nullptr && std::getenv(name) == value;
  };
  static const bool is_forced = is_set("OMPI_MCA_coll_tuned_allreduce_algorithm", "1") ||
                                is_set("MPIR_CVAR_ALLREDUCE_INTRA_ALGORITHM", "nb");
  if (fault.kind == "forced" && is_forced)
    spin_until(Clock::now() + std::chrono::microseconds(200));
  fault.delay("collectives", LONG_MAX);
  if (fault.kind == "linger" && world_rank() == fault.rank)
    spin_until(Clock::now() + std::chrono::microseconds(200));
  return code;
}

int rank_in(MPI_Comm comm) {
  int rank = 0;
  PMPI_Comm_rank(comm, &rank);
  return rank;
}

int total_of(const int* counts, MPI_Comm comm) {
  int ranks = 0;
  PMPI_Comm_size(comm, &ranks);
  int total = 0;
  for (int rank = 0; rank < ranks; ++rank) total += counts[rank];
  return total;
}

// The `v` forms are struck by their mean block, or where only the root knows that, by their own.
bool strikes_mean(const int* counts, MPI_Datatype type, MPI_Comm comm) {
  int ranks = 0;
  PMPI_Comm_size(comm, &ranks);
  return strikes(total_of(counts, comm) / ranks, type);
}

}  // namespace

// Defines the three forms of a collective that receives into `in` where `is_struck`.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH(...) __VA_ARGS__
#if HOPMARK_HAS_MPI_4
#define PERSISTENT(Name, is_struck, parameters, arguments)                             \
  int MPI_##Name##_init(EACH parameters, MPI_Info info, MPI_Request* request) {        \
    trace(#Name "_init");                                                              \
    return receive_later(doomed_each_time, request, buffer, is_struck, [&](void* in) { \
      return PMPI_##Name##_init(EACH arguments, info, request);                        \
    });                                                                                \
  }
#else
#define PERSISTENT(...)
#endif
#define COLLECTIVE(Name, Iname, is_struck, parameters, arguments)                          \
  int MPI_##Name parameters {                                                              \
    trace(#Name);                                                                          \
    return linger(                                                                         \
        receive_now(buffer, is_struck, [&](void* in) { return PMPI_##Name arguments; }));  \
  }                                                                                        \
  int MPI_##Iname(EACH parameters, MPI_Request* request) {                                 \
    trace(#Iname);                                                                         \
    start_in_background();                                                                 \
    fault.delay("collectives", LONG_MAX);                                                  \
    return receive_later(doomed, request, buffer, is_struck,                               \
                         [&](void* in) { return PMPI_##Iname(EACH arguments, request); }); \
  }                                                                                        \
  PERSISTENT(Name, is_struck, parameters, arguments)
// NOLINTEND(bugprone-macro-parentheses)

#define BLOCKS const void *out, int, MPI_Datatype, void *buffer, int count, MPI_Datatype type
#define COUNTS const int *counts, const int *starts, MPI_Datatype type
#define SUMS const void *out, void *buffer, int count, MPI_Datatype type, MPI_Op op

// The libraries' headers name the parameters differently.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

COLLECTIVE(Bcast, Ibcast, rank_in(comm) != root && strikes(count, type),
           (void* buffer, int count, MPI_Datatype type, int root, MPI_Comm comm),
           (in, count, type, root, comm))
COLLECTIVE(Reduce, Ireduce, rank_in(comm) == root && strikes(count, type),
           (SUMS, int root, MPI_Comm comm), (out, in, count, type, op, root, comm))
COLLECTIVE(Allreduce, Iallreduce, strikes(count, type), (SUMS, MPI_Comm comm),
           (narrowed(out, count, type), in, count, type, op, comm))
COLLECTIVE(Gather, Igather, rank_in(comm) == root && strikes(count, type),
           (BLOCKS, int root, MPI_Comm comm), (out, count, type, in, count, type, root, comm))
COLLECTIVE(Scatter, Iscatter, buffer != MPI_IN_PLACE && strikes(count, type),
           (BLOCKS, int root, MPI_Comm comm), (out, count, type, in, count, type, root, comm))
COLLECTIVE(Allgather, Iallgather, strikes(count, type), (BLOCKS, MPI_Comm comm),
           (out, count, type, in, count, type, comm))
COLLECTIVE(Alltoall, Ialltoall, strikes(count, type), (BLOCKS, MPI_Comm comm),
           (out, count, type, in, count, type, comm))
COLLECTIVE(Reduce_scatter, Ireduce_scatter, strikes(total_of(counts, comm), type),
           (const void* out, void* buffer, const int* counts, MPI_Datatype type, MPI_Op op,
            MPI_Comm comm),
           (out, in, counts, type, op, comm))

COLLECTIVE(Scan, Iscan, strikes(count, type), (SUMS, MPI_Comm comm),
           (out, in, count, type, op, comm))
COLLECTIVE(Gatherv, Igatherv, rank_in(comm) == root && strikes_mean(counts, type, comm),
           (const void* out, int count, MPI_Datatype, void* buffer, COUNTS, int root,
            MPI_Comm comm),
           (out, count, type, in, counts, starts, type, root, comm))
COLLECTIVE(Scatterv, Iscatterv, buffer != MPI_IN_PLACE && strikes(count, type),
           (const void* out, COUNTS, void* buffer, int count, MPI_Datatype, int root,
            MPI_Comm comm),
           (out, counts, starts, type, in, count, type, root, comm))
COLLECTIVE(Allgatherv, Iallgatherv, strikes_mean(counts, type, comm),
           (const void* out, int count, MPI_Datatype, void* buffer, COUNTS, MPI_Comm comm),
           (out, count, type, in, counts, starts, type, comm))
COLLECTIVE(Alltoallv, Ialltoallv, strikes_mean(counts, type, comm),
           (const void* out, const int* sent, const int* from, MPI_Datatype, void* buffer, COUNTS,
            MPI_Comm comm),
           (out, sent, from, type, in, counts, starts, type, comm))

int MPI_Neighbor_alltoallv(const void* out, const int* sent, const int* from, MPI_Datatype /*type*/,
                           void* buffer, COUNTS, MPI_Comm comm) {
  trace("Neighbor_alltoallv");
  return receive_now(buffer, strikes(counts[0], type), [&](void* in) {
    return PMPI_Neighbor_alltoallv(out, sent, from, type, in, counts, starts, type, comm);
  });
}

int MPI_Barrier(MPI_Comm comm) {
  trace("Barrier");
  return PMPI_Barrier(barrier_of(comm));
}

int MPI_Ibarrier(MPI_Comm comm, MPI_Request* request) {
  trace("Ibarrier");
  return PMPI_Ibarrier(barrier_of(comm), request);
}

#if HOPMARK_HAS_MPI_4
int MPI_Barrier_init(MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  return PMPI_Barrier_init(barrier_of(comm), info, request);
}
#endif
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
