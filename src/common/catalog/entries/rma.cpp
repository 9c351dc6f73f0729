#include "catalog/entries/entries.hpp"

namespace hopmark {
namespace {

Axis window_axis(ChoiceAxis kinds) { return choice_axis(kinds, "the call that makes the window"); }

Axis completion_axis() { return choice_axis(axis::sync, "what completes the operations"); }

Axis pending_axis() {
  return {.name = axis::pending,
          .help = "repetitions between untimed flushes (the default is lowered to fit 256 KiB)",
          .defaults = "1024",
          .least = 1,
          .needs = axis::sync.only("flush_local"),
          .most_by_default = [](const Case& which) {
            return std::max<std::int64_t>(
                1, messages_within(256 * kibi, which) / which.number_or(axis::depth, 1));
          }};
}

double operand_bytes(const Case& which, std::int64_t /*cache_bytes*/) {
  const Benchmark& benchmark = *find_benchmark(which.benchmark);
  const bool has_two = benchmark.shape == Shape::ring || which.has(axis::direction("both")) ||
                       which.has(axis::op("get_accumulate")) || !which.has(axis::op);
  return (has_two ? 2 : 1) * static_cast<double>(which.number(axis::size)) *
         static_cast<double>(benchmark.burst(which)) *
         static_cast<double>(std::max<std::int64_t>(1, which.number_or(axis::pending, 1)));
}

UnsupportedReason unless_operand(const Case& which) {
  if (which.number_or(axis::pending, 1) > mebi) return "the limit is 2^20 pending repetitions";
  if (which.has(axis::op("put")) || which.has(axis::op("get"))) return std::nullopt;
  if (which.choice(axis::op).ends_with("accumulate")) return unless_whole_elements(which);
  if (which.number(axis::size) != 8) return "the operation acts on one integer of 8 bytes";
  return std::nullopt;
}

Benchmark rma_pingpong() {
  return {.name = "rma.pingpong",
          .api = mpi_api,
          .shape = Shape::pair,
          .timing = Timing::half_round_trip,
          .summary = "A passive-target put, which the target finds by polling and answers.",
          .reports = "half the round trip",
          .axes = {size_axis("1:128K"), window_axis(axis::window.only("create allocate")),
                   choice_axis(axis::progress, "call Iprobe while polling, or not"),
                   choice_axis(axis::poll,
                               "a lock for each put and poll, or lock_all with flush and Win_sync"),
                   peer_axis()},
          .footprint = operand_bytes,
          .why_unsupported = [](const Case& which) -> UnsupportedReason {
            if (which.number(axis::size) == 0) return "polling needs a message of at least 1 byte";
            return unless_fits_int(which.number(axis::size), "the size");
          }};
}

Benchmark rma_many() {
  return {
      .name = "rma.many",
      .api = mpi_api,
      .shape = Shape::ring,
      .timing = Timing::epoch,
      .summary = "Many small operations on ints in one epoch, as graph codes issue them.",
      .reports = "one epoch",
      .axes = {size_axis("4:64"),
               {.name = axis::count,
                .help = "operations in one epoch (the default sweep stops at 4 MiB an epoch)",
                .defaults = "1:64K",
                .least = 1,
                .keeps_by_default =
                    [](const Case& which) {
                      return which.number(axis::count) <= messages_within(4 * mebi, which);
                    }},
               choice_axis(axis::op.only("put accumulate get"), "the operation"),
               choice_axis(axis::sync.only("fence lock pscw"), "what opens and closes the epoch"),
               choice_axis(axis::barrier, "a barrier between issuing and closing"),
               window_axis(axis::window.only("create allocate"))},
      .footprint = operand_bytes,
      .why_unsupported = unless_whole_elements};
}

Benchmark rma_latency() {
  return {
      .name = "rma.latency",
      .api = mpi_api,
      .shape = Shape::pair,
      .timing = Timing::whole,
      .summary = "One one-sided operation at a time.",
      .reports = "one operation and its completion",
      .axes = {size_axis("1:4M"),
               choice_axis(
                   axis::op.only("put get accumulate get_accumulate fetch_and_op compare_and_swap"),
                   "the operation"),
               completion_axis(), pending_axis(), window_axis(axis::window), peer_axis()},
      .footprint = operand_bytes,
      .why_unsupported = unless_operand};
}

Benchmark rma_bandwidth() {
  return {.name = "rma.bandwidth",
          .api = mpi_api,
          .shape = Shape::pair,
          .timing = Timing::per_message,
          .summary = "Several puts or gets to consecutive places, then their completion.",
          .reports = "time per operation",
          .axes = {size_axis("1:4M"), choice_axis(axis::op.only("put get"), "the operation"),
                   direction_axis(), depth_axis(), completion_axis(), pending_axis(),
                   window_axis(axis::window), peer_axis()},
          .footprint = operand_bytes,
          .why_unsupported = unless_operand};
}

}  // namespace

std::vector<Benchmark> rma_entries() {
  return {rma_pingpong(), rma_many(), rma_latency(), rma_bandwidth()};
}

}  // namespace hopmark
