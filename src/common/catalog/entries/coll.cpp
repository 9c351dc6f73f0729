#include "catalog/entries/entries.hpp"

namespace hopmark {
namespace {

Axis groups_axis() {
  return {.name = axis::groups,
          .help = "communicators of consecutive ranks that make the call at once",
          .defaults = "1",
          .least = 1};
}

UnsupportedReason unless_groups_fit(const Case& which) {
  if (2 * which.number_or(axis::groups, 1) <= which.number(axis::ranks)) return std::nullopt;
  return "each group needs 2 ranks or more. Start more with -n, or choose fewer groups";
}

UnsupportedReason unless_summable(const Case& which) {
  const UnsupportedReason reason = unless_groups_fit(which);
  return reason ? reason : unless_whole_elements(which);
}

Benchmark barrier() {
  return {.name = "coll.barrier",
          .api = mpi_api,
          .shape = Shape::all,
          .timing = Timing::call_alone,
          .summary = "MPI_Barrier.",
          .reports = "one call, from a common start to its slowest rank",
          .axes = {choice_axis(axis::mode.only("blocking nonblocking persistent"),
                               "the call itself, or started and then waited for"),
                   ranks_axis(), groups_axis()},
          .why_unsupported = unless_groups_fit};
}

// nccl-tests' factors, each times the share of the call's data that `size` is.
double once(double /*ranks*/) { return 1; }
double to_each_other(double ranks) { return ranks - 1; }
double all_but_own_part(double ranks) { return (ranks - 1) / ranks; }
double there_and_back(double ranks) { return 2 * all_but_own_part(ranks); }

// A rank's buffers hold `blocks` of the size, and `blocks_per_rank` more for each rank.
template <int blocks, int blocks_per_rank>
Benchmark collective(const std::string& name, const std::string& summary,
                     double (*bus_share)(double)) {
  Benchmark entry = barrier();
  entry.name = name;
  entry.summary = summary;
  entry.axes.insert(entry.axes.begin(), size_axis("1:1M"));
  entry.footprint = [](const Case& which, std::int64_t /*cache_bytes*/) {
    return static_cast<double>(which.number(axis::size)) *
           static_cast<double>(blocks + blocks_per_rank * group_size(which));
  };
  entry.bus_share = bus_share;
  return entry;
}

Benchmark with_in_place(Benchmark entry) {
  entry.axes.push_back(choice_axis(axis::place, "two buffers, or MPI_IN_PLACE"));
  return entry;
}

Benchmark reduction(const std::string& name, const std::string& summary,
                    double (*bus_share)(double)) {
  Benchmark entry = collective<2, 0>(name, summary, bus_share);
  entry.axes.front().defaults = "4:1M";
  entry.axes.push_back(choice_axis(axis::datatype, "what is summed"));
  entry.why_unsupported = unless_summable;
  return with_in_place(entry);
}

template <int blocks, int blocks_per_rank>
Benchmark of_blocks(const std::string& name, const std::string& summary) {
  return with_in_place(collective<blocks, blocks_per_rank>(name, summary, to_each_other));
}

template <int blocks, int blocks_per_rank>
Benchmark of_counted_blocks(const std::string& name, const std::string& summary) {
  Benchmark entry = of_blocks<blocks, blocks_per_rank>(name, summary);
  entry.axes.push_back(choice_axis(
      axis::counts, "blocks of the size, or rising with the rank to about twice the size"));
  entry.why_unsupported = [](const Case& which) -> UnsupportedReason {
    if (which.number(axis::size) <= INT_MAX / group_size(which)) return unless_groups_fit(which);
    return "the size times the ranks does not fit an int";
  };
  return entry;
}

Benchmark overlap() {
  Benchmark entry = collective<0, 2>(
      "coll.overlap", "How much of a nonblocking collective hides behind computing, from 0 to 1.",
      nullptr);
  entry.reports = "the call and its wait, without computing";
  entry.axes = {size_axis("4:1M"), choice_axis(axis::call, "the collective"), ranks_axis(),
                groups_axis()};
  entry.footprint = [](const Case& which, std::int64_t /*cache_bytes*/) {
    const bool has_blocks =
        !axis::call.only("allreduce bcast reduce").offers(which.choice(axis::call));
    return 2 * static_cast<double>(which.number(axis::size)) *
           static_cast<double>(has_blocks ? group_size(which) : 1);
  };
  entry.why_unsupported = [](const Case& which) {
    return which.choice(axis::call).ends_with("reduce") ? unless_summable(which)
                                                        : unless_groups_fit(which);
  };
  return entry;
}

}  // namespace

std::vector<Benchmark> coll_entries() {
  return {
      barrier(),
      collective<1, 0>("coll.bcast", "MPI_Bcast from rank 0.", once),
      reduction("coll.reduce", "MPI_Reduce, summing at rank 0.", once),
      reduction("coll.allreduce", "MPI_Allreduce, summing.", there_and_back),
      of_blocks<1, 1>("coll.gather", "MPI_Gather of the size from each rank, at rank 0."),
      of_blocks<1, 1>("coll.scatter", "MPI_Scatter of the size to each rank, from rank 0."),
      of_blocks<1, 1>("coll.allgather", "MPI_Allgather of the size from each rank."),
      of_blocks<0, 2>("coll.alltoall", "MPI_Alltoall of the size between each two ranks."),
      reduction("coll.reduce_scatter",
                "MPI_Reduce_scatter, summing and splitting the size among the ranks.",
                all_but_own_part),
      reduction("coll.scan", "MPI_Scan, summing over the ranks up to each.", once),
      of_counted_blocks<2, 1>("coll.gatherv",
                              "MPI_Gatherv at rank 0, of blocks whose mean is the size."),
      of_counted_blocks<2, 1>("coll.scatterv",
                              "MPI_Scatterv from rank 0, of blocks whose mean is the size."),
      of_counted_blocks<2, 1>("coll.allgatherv",
                              "MPI_Allgatherv of blocks whose mean is the size."),
      of_counted_blocks<0, 2>("coll.alltoallv", "MPI_Alltoallv of blocks whose mean is the size."),
      overlap()};
}

std::vector<Benchmark> startup_entries() {
  return {{.name = "mpi.startup",
           .api = mpi_api,
           .shape = Shape::all,
           .timing = Timing::startup,
           .summary = "MPI_Init, once in each launch. A first allreduce is checked, but not timed.",
           .reports = "MPI_Init on its slowest rank",
           .axes = {{.name = axis::ranks,
                     .help = "all that are started; set it with -n",
                     .least = 2,
                     .ranks = RankUse{1, 0},
                     .multiplies_transfers = true}}}};
}

}  // namespace hopmark
