#include "profiler/collectives.hpp"

#include "profiler/requests.hpp"

namespace hopmark::profiler {
namespace {

// A collective's size is that of its benchmark: one rank's block, or the mean block where each has
// a count. Its bytes are what this rank gives, or gets in a scatter.
struct Amount {
  std::int64_t size;
  std::int64_t bytes = size;
};

// `amount_of` takes the number of ranks. Between two groups, some arguments are left unused and
// may hold anything, so it is not asked.
void run_collective(Call& call, MPI_Comm communicator, const auto& amount_of) {
  if (!call.run()) return;
  const int ranks = library.ranks_of(communicator);
  const Amount amount = library.joins_two_groups(communicator) ? Amount{0} : amount_of(ranks);
  record(call, {{amount.size, ranks}, amount.bytes});
}

void run_with_block(Call& call, MPI_Comm communicator, MPI_Count count, MPI_Datatype type) {
  run_collective(call, communicator,
                 [=](int /*ranks*/) { return Amount{library.bytes_of(count, type)}; });
}

Amount block_for_each(int partners, MPI_Count count, MPI_Datatype type) {
  const std::int64_t size = library.bytes_of(count, type);
  return {size, size * partners};
}

std::int64_t bytes_in(int partners, Counts counts, MPI_Datatype type) {
  MPI_Count sum = 0;
  for (int rank = 0; rank < partners; ++rank) sum += counts[rank];
  return library.bytes_of(sum, type);
}

std::int64_t bytes_in(int partners, Counts counts, const MPI_Datatype* types) {
  std::int64_t bytes = 0;
  for (int rank = 0; rank < partners; ++rank) bytes += library.bytes_of(counts[rank], types[rank]);
  return bytes;
}

Amount count_for_each(int partners, Counts counts, auto types) {
  const std::int64_t bytes = bytes_in(partners, counts, types);
  return {partners > 0 ? bytes / partners : 0, bytes};
}

}  // namespace

namespace readers {

void barrier(Call& call, MPI_Comm communicator) { run_with_block(call, communicator, 0, {}); }

void bcast(Call& call, Buffer /*buffer*/, MPI_Count count, MPI_Datatype type, int /*root*/,
           MPI_Comm communicator) {
  run_with_block(call, communicator, count, type);
}

void reduce(Call& call, Buffer /*out*/, Buffer /*in*/, MPI_Count count, MPI_Datatype type,
            MPI_Op /*op*/, int /*root*/, MPI_Comm communicator) {
  run_with_block(call, communicator, count, type);
}

void allreduce(Call& call, Buffer /*out*/, Buffer /*in*/, MPI_Count count, MPI_Datatype type,
               MPI_Op /*op*/, MPI_Comm communicator) {
  run_with_block(call, communicator, count, type);
}

void reduce_scatter(Call& call, Buffer /*out*/, Buffer /*in*/, Counts counts, MPI_Datatype type,
                    MPI_Op /*op*/, MPI_Comm communicator) {
  run_collective(call, communicator,
                 [=](int ranks) { return Amount{bytes_in(ranks, counts, type)}; });
}

void reduce_scatter_block(Call& call, Buffer /*out*/, Buffer /*in*/, MPI_Count count,
                          MPI_Datatype type, MPI_Op /*op*/, MPI_Comm communicator) {
  run_collective(call, communicator,
                 [=](int ranks) { return Amount{library.bytes_of(count * ranks, type)}; });
}

// The other side's counts and type mean something only at the root, which alone may be in place.
void gather(Call& call, Buffer out, MPI_Count out_count, MPI_Datatype out_type, Buffer /*in*/,
            MPI_Count in_count, MPI_Datatype in_type, int /*root*/, MPI_Comm communicator) {
  if (out == MPI_IN_PLACE) return run_with_block(call, communicator, in_count, in_type);
  run_with_block(call, communicator, out_count, out_type);
}

void scatter(Call& call, Buffer /*out*/, MPI_Count out_count, MPI_Datatype out_type, Buffer in,
             MPI_Count in_count, MPI_Datatype in_type, int /*root*/, MPI_Comm communicator) {
  if (in == MPI_IN_PLACE) return run_with_block(call, communicator, out_count, out_type);
  run_with_block(call, communicator, in_count, in_type);
}

void gatherv(Call& call, Buffer out, MPI_Count out_count, MPI_Datatype out_type, Buffer /*in*/,
             Counts in_counts, Displacements /*in_places*/, MPI_Datatype in_type, int root,
             MPI_Comm communicator) {
  if (out != MPI_IN_PLACE) return run_with_block(call, communicator, out_count, out_type);
  run_collective(call, communicator,
                 [=](int /*ranks*/) { return Amount{library.bytes_of(in_counts[root], in_type)}; });
}

void scatterv(Call& call, Buffer /*out*/, Counts out_counts, Displacements /*out_places*/,
              MPI_Datatype out_type, Buffer in, MPI_Count in_count, MPI_Datatype in_type, int root,
              MPI_Comm communicator) {
  if (in != MPI_IN_PLACE) return run_with_block(call, communicator, in_count, in_type);
  run_collective(call, communicator, [=](int /*ranks*/) {
    return Amount{library.bytes_of(out_counts[root], out_type)};
  });
}

void allgather(Call& call, Buffer /*out*/, MPI_Count /*out_count*/, MPI_Datatype /*out_type*/,
               Buffer /*in*/, MPI_Count in_count, MPI_Datatype in_type, MPI_Comm communicator) {
  run_with_block(call, communicator, in_count, in_type);
}

void alltoall(Call& call, Buffer /*out*/, MPI_Count /*out_count*/, MPI_Datatype /*out_type*/,
              Buffer /*in*/, MPI_Count in_count, MPI_Datatype in_type, MPI_Comm communicator) {
  run_collective(call, communicator,
                 [=](int ranks) { return block_for_each(ranks, in_count, in_type); });
}

void neighbor_alltoall(Call& call, Buffer /*out*/, MPI_Count out_count, MPI_Datatype out_type,
                       Buffer /*in*/, MPI_Count /*in_count*/, MPI_Datatype /*in_type*/,
                       MPI_Comm communicator) {
  run_collective(call, communicator, [=](int /*ranks*/) {
    return block_for_each(library.out_degree(communicator), out_count, out_type);
  });
}

void allgatherv(Call& call, Buffer /*out*/, MPI_Count /*out_count*/, MPI_Datatype /*out_type*/,
                Buffer /*in*/, Counts in_counts, Displacements /*in_places*/, MPI_Datatype in_type,
                MPI_Comm communicator) {
  run_collective(call, communicator, [=](int ranks) {
    return Amount{bytes_in(ranks, in_counts, in_type) / ranks,
                  library.bytes_of(in_counts[library.own_rank_in(communicator)], in_type)};
  });
}

void neighbor_allgatherv(Call& call, Buffer out, MPI_Count out_count, MPI_Datatype out_type,
                         Buffer in, Counts /*in_counts*/, Displacements /*in_places*/,
                         MPI_Datatype in_type, MPI_Comm communicator) {
  neighbor_alltoall(call, out, out_count, out_type, in, 0, in_type, communicator);
}

void alltoallv(Call& call, Buffer out, Counts out_counts, Displacements /*out_places*/,
               MPI_Datatype out_type, Buffer /*in*/, Counts in_counts, Displacements /*in_places*/,
               MPI_Datatype in_type, MPI_Comm communicator) {
  run_collective(call, communicator, [=](int ranks) {
    return out == MPI_IN_PLACE ? count_for_each(ranks, in_counts, in_type)
                               : count_for_each(ranks, out_counts, out_type);
  });
}

void alltoallw(Call& call, Buffer out, Counts out_counts, Displacements /*out_places*/,
               const MPI_Datatype* out_types, Buffer /*in*/, Counts in_counts,
               Displacements /*in_places*/, const MPI_Datatype* in_types, MPI_Comm communicator) {
  run_collective(call, communicator, [=](int ranks) {
    return out == MPI_IN_PLACE ? count_for_each(ranks, in_counts, in_types)
                               : count_for_each(ranks, out_counts, out_types);
  });
}

void neighbor_alltoallv(Call& call, Buffer /*out*/, Counts out_counts, Displacements /*out_places*/,
                        MPI_Datatype out_type, Buffer /*in*/, Counts /*in_counts*/,
                        Displacements /*in_places*/, MPI_Datatype /*in_type*/,
                        MPI_Comm communicator) {
  run_collective(call, communicator, [=](int /*ranks*/) {
    return count_for_each(library.out_degree(communicator), out_counts, out_type);
  });
}

void neighbor_alltoallw(Call& call, Buffer /*out*/, Counts out_counts, Displacements /*out_places*/,
                        const MPI_Datatype* out_types, Buffer /*in*/, Counts /*in_counts*/,
                        Displacements /*in_places*/, const MPI_Datatype* /*in_types*/,
                        MPI_Comm communicator) {
  run_collective(call, communicator, [=](int /*ranks*/) {
    return count_for_each(library.out_degree(communicator), out_counts, out_types);
  });
}

}  // namespace readers
}  // namespace hopmark::profiler
