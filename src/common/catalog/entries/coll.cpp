#include "catalog/entries/entries.hpp"

namespace hopmark {
namespace {

Benchmark barrier() {
  return {.name = "coll.barrier",
          .api = mpi_api,
          .shape = Shape::all,
          .timing = Timing::call_alone,
          .summary = "MPI_Barrier.",
          .reports = "one call, from a common start to its slowest rank",
          .axes = {choice_axis(axis::mode.only("blocking nonblocking persistent"),
                               "the call itself, or started and then waited for"),
                   {.name = axis::ranks,
                    .help = "how many of the ranks take part (default: all)",
                    .least = 2,
                    .ranks = RankUse{1, 0},
                    .multiplies_transfers = true}}};
}

// A rank's buffers hold `blocks` of the size, and `blocks_per_rank` more for each rank.
template <int blocks, int blocks_per_rank>
Benchmark collective(const std::string& name, const std::string& summary) {
  Benchmark entry = barrier();
  entry.name = name;
  entry.summary = summary;
  entry.axes.insert(entry.axes.begin(), size_axis("1:1M"));
  entry.footprint = [](const Case& which, std::int64_t /*cache_bytes*/) {
    return static_cast<double>(which.number(axis::size)) *
           static_cast<double>(blocks + blocks_per_rank * which.number(axis::ranks));
  };
  return entry;
}

Benchmark reduction(const std::string& name, const std::string& summary) {
  Benchmark entry = collective<2, 0>(name, summary);
  entry.axes.front().defaults = "4:1M";
  entry.axes.push_back(choice_axis(axis::datatype, "what is summed"));
  entry.why_unsupported = unless_whole_elements;
  return entry;
}

}  // namespace

std::vector<Benchmark> coll_entries() {
  return {barrier(),
          collective<1, 0>("coll.bcast", "MPI_Bcast from rank 0."),
          reduction("coll.reduce", "MPI_Reduce, summing at rank 0."),
          reduction("coll.allreduce", "MPI_Allreduce, summing."),
          collective<1, 1>("coll.gather", "MPI_Gather of the size from each rank, at rank 0."),
          collective<1, 1>("coll.scatter", "MPI_Scatter of the size to each rank, from rank 0."),
          collective<1, 1>("coll.allgather", "MPI_Allgather of the size from each rank."),
          collective<0, 2>("coll.alltoall", "MPI_Alltoall of the size between each two ranks."),
          reduction("coll.reduce_scatter",
                    "MPI_Reduce_scatter, summing and splitting the size among the ranks.")};
}

}  // namespace hopmark
