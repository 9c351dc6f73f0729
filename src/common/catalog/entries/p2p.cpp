#include "catalog/entries/entries.hpp"
#include "catalog/exchange.hpp"
#include "catalog/message_slots.hpp"

namespace hopmark {
namespace {

Axis layout_axis() {
  return choice_axis(
      axis::layout,
      "bytes in a row, or strided doubles: by one of two datatypes, or packed by hand");
}

Axis stride_axis() {
  return {.name = axis::stride,
          .help = "the distance between the doubles that are sent, in doubles",
          .defaults = "10",
          .least = 1,
          .needs = axis::layout.only("vector resized packed")};
}

Axis cache_axis() {
  return {.name = axis::cache,
          .help = "the last-level cache's size in bytes (default: as the system reports it)",
          .least = 1,
          .needs = axis::buffers.only("cold")};
}

UnsupportedReason unless_sendable(const Case& which) {
  const std::int64_t size = which.number(axis::size);
  if (which.has(axis::mode("buffered")) && MessageSlots::attached_bytes(which) > INT_MAX) {
    return "MPI_Buffer_attach cannot take twice the messages in flight";
  }
  if (!which.has(axis::stride)) {
    return unless_fits_int(2 * which.number_or(axis::depth, 1), "twice the depth");
  }
  if (size % 8 != 0) return "a strided size must be a multiple of 8 bytes";
  return unless_fits_int(std::max(size / 8, which.number(axis::stride)),
                         "the stride or the number of doubles");
}

Benchmark p2p_pingpong() {
  return {
      .name = "p2p.pingpong",
      .api = mpi_api,
      .shape = Shape::pair,
      .timing = Timing::half_round_trip,
      .summary = "One rank sends, the other answers with a message of the same size.",
      .reports = "half the round trip",
      .axes = {size_axis("0:4M"),
               choice_axis(
                   axis::mode.only(
                       "standard synchronous buffered ready nonblocking immediate persistent"),
                   "the calls that send and receive"),
               layout_axis(), stride_axis(),
               choice_axis(axis::buffers.only("hot cold echo"),
                           "reused, never cached, or sending what was just received"),
               cache_axis(),
               choice_axis(axis::source, "receive from the peer by rank, or from MPI_ANY_SOURCE"),
               peer_axis()},
      .footprint = MessageSlots::footprint,
      .why_unsupported = unless_sendable};
}

Benchmark p2p_bandwidth() {
  return {
      .name = "p2p.bandwidth",
      .api = mpi_api,
      .shape = Shape::pairs,
      .timing = Timing::per_message,
      .summary = "Several nonblocking sends, then a short reply.",
      .reports = "time per message, over all pairs",
      .axes = {size_axis("1:4M"), direction_axis(),
               choice_axis(axis::mode.only("standard synchronous buffered ready persistent"),
                           "Isend, Issend, Ibsend, Irsend or Startall"),
               layout_axis(), stride_axis(),
               choice_axis(axis::buffers.only("hot cold single"),
                           "reused, never cached, or one for all messages in flight, as in OSU"),
               cache_axis(), depth_axis(), pairs_axis()},
      .footprint = MessageSlots::footprint,
      .why_unsupported = unless_sendable};
}

Benchmark p2p_threads() {
  return {.name = "p2p.threads",
          .api = mpi_api,
          .shape = Shape::pair,
          .timing = Timing::half_round_trip,
          .summary = "Ping-pongs from several threads at once, under MPI_THREAD_MULTIPLE.",
          .reports = "half the round trip of each thread",
          .axes = {size_axis("1:4M"),
                   {.name = axis::threads,
                    .help = "threads in each rank",
                    .defaults = "2",
                    .least = 1,
                    .multiplies_transfers = true},
                   choice_axis(axis::communicator, "one for all threads, or one for each"),
                   peer_axis()},
          .needs_threads = true,
          .footprint = MessageSlots::footprint,
          .why_unsupported = [](const Case& which) -> UnsupportedReason {
            if (which.number(axis::threads) <= 1024) return std::nullopt;
            return "the limit is 1024 threads";
          }};
}

Benchmark p2p_overlap() {
  return {.name = "p2p.overlap",
          .api = mpi_api,
          .shape = Shape::pair,
          .timing = Timing::whole,
          .summary = "How much of a nonblocking transfer hides behind computing, from 0 to 1.",
          .reports = "a transfer and an empty message back, without computing",
          .axes = {size_axis("1:4M"), choice_axis(axis::side, "what the computing rank does"),
                   peer_axis()},
          .footprint = MessageSlots::footprint};
}

Benchmark p2p_matching() {
  return {.name = "p2p.matching",
          .api = mpi_api,
          .shape = Shape::pair,
          .timing = Timing::half_round_trip,
          .summary = "A ping-pong behind a queue of entries that don't match it.",
          .reports = "half the round trip",
          .axes = {size_axis("8"),
                   choice_axis(axis::queue,
                               "receives that wait for a message, or messages for a receive"),
                   {.name = axis::depth, .help = "entries in the queue", .defaults = "0:4K"},
                   peer_axis()},
          .footprint = MessageSlots::footprint,
          .why_unsupported = [](const Case& which) -> UnsupportedReason {
            if (which.number(axis::depth) <= 64 * kibi) return std::nullopt;
            return "the limit is 65536 entries";
          }};
}

Benchmark p2p_partitioned() {
  return {.name = "p2p.partitioned",
          .api = mpi_api,
          .shape = Shape::pair,
          .timing = Timing::half_round_trip,
          .summary = "A ping-pong of MPI 4's partitioned transfers.",
          .reports = "half the round trip",
          .axes = {size_axis("1:4M"),
                   {.name = axis::partitions,
                    .help = "equal parts of the message, each marked ready",
                    .defaults = "8",
                    .least = 1},
                   peer_axis()},
          .footprint = MessageSlots::footprint,
          .why_unsupported = [](const Case& which) -> UnsupportedReason {
            const std::int64_t partitions = which.number(axis::partitions);
            if (which.number(axis::size) == 0 || which.number(axis::size) % partitions != 0) {
              return "the size must be a multiple of the partitions";
            }
            return unless_fits_int(partitions, "the number of partitions");
          }};
}

Benchmark p2p_exchange() {
  Axis pattern =
      choice_axis(axis::pattern, "who sends to whom; or a CSV file with the columns from,to,bytes");
  pattern.takes_file = true;
  Axis window = choice_axis(axis::window.only("allocate create"), "the call that makes the window");
  window.needs = axis::method.only("put");
  return {
      .name = "p2p.exchange",
      .api = mpi_api,
      .shape = Shape::all,
      .timing = Timing::call_alone,
      .summary = "Every rank exchanges messages with all its neighbours at once.",
      .reports = "one whole exchange, from a common start to its slowest rank",
      .axes =
          {{.name = axis::size,
            .help = "bytes in one message, such as one face of a halo",
            .defaults = "8:1M"},
           pattern,
           choice_axis(
               axis::method,
               "Isend and Irecv, Sendrecv, Startall, Neighbor_alltoallv, or Put between fences"),
           window,
           {.name = axis::partners,
            .help = "messages that each rank sends",
            .defaults = "6",
            .least = 1,
            .needs = axis::pattern.only("random")},
           {.name = axis::seed,
            .help = "decides the partners",
            .defaults = "1",
            .needs = axis::pattern.only("random")},
           {.name = axis::digest,
            .help = "tells pattern files apart by their rows; hopmark sets it"},
           ranks_axis()},
      .footprint =
          [](const Case& which, std::int64_t /*cache_bytes*/) {
            return 2 * messages_per_rank(which) * static_cast<double>(which.number(axis::size));
          },
      .why_unsupported = [](const Case& which) -> UnsupportedReason {
        if (which.number_or(axis::partners, 0) > most_partners) return "the limit is 1024 partners";
        if (messages_per_rank(which) * static_cast<double>(which.number(axis::size)) <= gibi)
          return std::nullopt;
        return "the limit is 1 GiB from each rank";
      },
      .messages = messages_per_rank};
}

}  // namespace

std::vector<Benchmark> p2p_entries() {
  return {p2p_pingpong(), p2p_bandwidth(),   p2p_threads(), p2p_overlap(),
          p2p_matching(), p2p_partitioned(), p2p_exchange()};
}

}  // namespace hopmark
