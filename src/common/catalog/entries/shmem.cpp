#include "catalog/entries/entries.hpp"

namespace hopmark {
namespace {

double source_and_destination(const Case& which, std::int64_t /*cache_bytes*/) {
  return 2 * static_cast<double>(which.number(axis::size));
}

Benchmark shmem_put() {
  return {.name = "shmem.put",
          .api = shmem_api,
          .shape = Shape::ring,
          .timing = Timing::whole,
          .summary = "OpenSHMEM shmem_putmem between symmetric buffers.",
          .reports = "one put, averaged over the PEs",
          .axes = {size_axis("1:8K"),
                   choice_axis(axis::completion,
                               "shmem_quiet after each put, or only until the source is free")},
          .footprint = source_and_destination};
}

Benchmark shmem_get() {
  return {.name = "shmem.get",
          .api = shmem_api,
          .shape = Shape::ring,
          .timing = Timing::whole,
          .summary = "OpenSHMEM shmem_getmem between symmetric buffers.",
          .reports = "one get, averaged over the PEs",
          .axes = {size_axis("1:8K")},
          .footprint = source_and_destination};
}

Benchmark shmem_bandwidth() {
  return {.name = "shmem.bandwidth",
          .api = shmem_api,
          .shape = Shape::pairs,
          .timing = Timing::per_message,
          .summary = "Several nonblocking puts or gets to consecutive places, then shmem_quiet.",
          .reports = "time per operation, over all pairs",
          .axes = {size_axis("1:4M"), choice_axis(axis::op.only("put get"), "the operation"),
                   depth_axis(), pairs_axis()},
          .footprint = [](const Case& which, std::int64_t /*cache_bytes*/) {
            return static_cast<double>(which.number(axis::size)) *
                   static_cast<double>(which.number(axis::depth));
          }};
}

Benchmark shmem_pingpong() {
  return {.name = "shmem.pingpong",
          .api = shmem_api,
          .shape = Shape::pair,
          .timing = Timing::half_round_trip,
          .summary = "A put, a fence and a flag, for which the peer waits before it answers.",
          .reports = "half the round trip",
          .axes = {size_axis("1:4M"), peer_axis()},
          .footprint = source_and_destination};
}

Benchmark shmem_atomic() {
  return {.name = "shmem.atomic",
          .api = shmem_api,
          .shape = Shape::pair,
          .timing = Timing::whole,
          .summary = "One atomic operation at a time, on a long.",
          .reports = "one operation and its completion",
          .axes = {choice_axis(axis::op.only("fetch_add add swap compare_swap"), "the operation"),
                   peer_axis()}};
}

Benchmark shmem_barrier() {
  return {.name = "shmem.barrier",
          .api = shmem_api,
          .shape = Shape::all,
          .timing = Timing::whole,
          .summary = "OpenSHMEM shmem_barrier_all.",
          .reports = "one call, on the slowest PE",
          .axes = {}};
}

}  // namespace

std::vector<Benchmark> shmem_entries() {
  return {shmem_put(),      shmem_get(),    shmem_bandwidth(),
          shmem_pingpong(), shmem_atomic(), shmem_barrier()};
}

}  // namespace hopmark
