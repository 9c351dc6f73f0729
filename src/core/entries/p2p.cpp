#include "core/entries/entries.hpp"
#include "core/message_slots.hpp"

namespace hopmark {
namespace {

Axis layout_axis() {
  return {.name = "layout",
          .help = "bytes in a row, or strided doubles: by one of two datatypes, or packed by hand",
          .choices = {"contiguous", "vector", "resized", "packed"}};
}

Axis stride_axis() {
  return {.name = "stride",
          .help = "one double in every so many is sent",
          .defaults = "10",
          .least = 1,
          .needs_axis = "layout",
          .needs_values = {"vector", "resized", "packed"}};
}

Axis cache_axis() {
  return {.name = "cache",
          .help = "bytes of last-level cache, in place of the size found",
          .least = 1,
          .needs_axis = "buffers",
          .needs_values = {"cold"}};
}

Objection unless_sendable(const Case& which) {
  const std::int64_t size = which.number("size");
  if (which.has("mode", "buffered") && MessageSlots::attached_bytes(which) > INT_MAX) {
    return "MPI_Buffer_attach cannot take twice the messages in flight";
  }
  if (which.find("stride") == nullptr) {
    return unless_fits_int(2 * which.number_or("depth", 1), "twice the depth");
  }
  if (size % 8 != 0) return "a strided size must be a multiple of 8 bytes";
  return unless_fits_int(std::max(size / 8, which.number("stride")),
                         "the stride or the number of doubles");
}

Benchmark p2p_pingpong() {
  return {.name = "p2p.pingpong",
          .api = Api::mpi,
          .shape = Shape::pair,
          .timing = Timing::half_round_trip,
          .summary = "One rank sends, the other answers with a message of the same size.",
          .reports = "half the round trip",
          .axes = {size_axis("0:4M"),
                   {.name = "mode",
                    .help = "the calls that send and receive",
                    .choices = {"standard", "synchronous", "buffered", "ready", "nonblocking",
                                "immediate", "persistent"}},
                   layout_axis(),
                   stride_axis(),
                   {.name = "buffers",
                    .help = "reused, never cached, or sending what was just received",
                    .choices = {"hot", "cold", "echo"}},
                   cache_axis(),
                   {.name = "source",
                    .help = "receive from the peer by rank, or from MPI_ANY_SOURCE",
                    .choices = {"named", "any"}},
                   peer_axis()},
          .footprint = MessageSlots::footprint,
          .objection = unless_sendable};
}

Benchmark p2p_bandwidth() {
  return {.name = "p2p.bandwidth",
          .api = Api::mpi,
          .shape = Shape::pairs,
          .timing = Timing::per_message,
          .summary = "Several nonblocking sends, then a short reply.",
          .reports = "time per message, over all pairs",
          .axes = {size_axis("1:4M"),
                   direction_axis(),
                   {.name = "mode",
                    .help = "Isend, Issend, Ibsend, Irsend or Startall",
                    .choices = {"standard", "synchronous", "buffered", "ready", "persistent"}},
                   layout_axis(),
                   stride_axis(),
                   {.name = "buffers",
                    .help = "reused, never cached, or one for all messages in flight, as in OSU",
                    .choices = {"hot", "cold", "single"}},
                   cache_axis(),
                   depth_axis(),
                   pairs_axis()},
          .footprint = MessageSlots::footprint,
          .objection = unless_sendable};
}

Benchmark p2p_threads() {
  return {.name = "p2p.threads",
          .api = Api::mpi,
          .shape = Shape::pair,
          .timing = Timing::half_round_trip,
          .summary = "Ping-pongs from several threads at once, under MPI_THREAD_MULTIPLE.",
          .reports = "half the round trip of each thread",
          .axes = {size_axis("1:4M"),
                   {.name = "threads", .help = "threads in each rank", .defaults = "2", .least = 1},
                   {.name = "communicator",
                    .help = "one for all threads, or one for each",
                    .choices = {"shared", "each"}},
                   peer_axis()},
          .needs_threads = true,
          .footprint = MessageSlots::footprint,
          .objection = [](const Case& which) -> Objection {
            if (which.number("threads") <= 1024) return std::nullopt;
            return "the limit is 1024 threads";
          }};
}

Benchmark p2p_overlap() {
  return {.name = "p2p.overlap",
          .api = Api::mpi,
          .shape = Shape::pair,
          .timing = Timing::whole,
          .summary = "How much of a nonblocking transfer hides behind computing, from 0 to 1.",
          .reports = "a transfer and an empty message back, without computing",
          .axes = {size_axis("1:4M"),
                   {.name = "side",
                    .help = "what the computing rank does",
                    .choices = {"send", "receive"}},
                   peer_axis()},
          .footprint = MessageSlots::footprint};
}

Benchmark p2p_matching() {
  return {.name = "p2p.matching",
          .api = Api::mpi,
          .shape = Shape::pair,
          .timing = Timing::half_round_trip,
          .summary = "A ping-pong behind a queue of entries that don't match it.",
          .reports = "half the round trip",
          .axes = {size_axis("8"),
                   {.name = "queue",
                    .help = "receives that wait for a message, or messages for a receive",
                    .choices = {"posted", "unexpected"}},
                   {.name = "depth", .help = "entries in the queue", .defaults = "0:4K"},
                   peer_axis()},
          .footprint = MessageSlots::footprint,
          .objection = [](const Case& which) -> Objection {
            if (which.number("depth") <= 64 * kibi) return std::nullopt;
            return "the limit is 65536 entries";
          }};
}

Benchmark p2p_partitioned() {
  return {.name = "p2p.partitioned",
          .api = Api::mpi,
          .shape = Shape::pair,
          .timing = Timing::half_round_trip,
          .summary = "A ping-pong of MPI 4's partitioned transfers.",
          .reports = "half the round trip",
          .axes = {size_axis("1:4M"),
                   {.name = "partitions",
                    .help = "equal parts of the message, each marked ready",
                    .defaults = "8",
                    .least = 1},
                   peer_axis()},
          .footprint = MessageSlots::footprint,
          .objection = [](const Case& which) -> Objection {
            const std::int64_t partitions = which.number("partitions");
            if (which.number("size") == 0 || which.number("size") % partitions != 0) {
              return "the size must be a multiple of the partitions";
            }
            return unless_fits_int(partitions, "the number of partitions");
          }};
}

}  // namespace

std::vector<Benchmark> p2p_entries() {
  return {p2p_pingpong(), p2p_bandwidth(), p2p_threads(),
          p2p_overlap(),  p2p_matching(),  p2p_partitioned()};
}

}  // namespace hopmark
