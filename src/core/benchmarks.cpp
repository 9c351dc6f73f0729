// The catalog's entries. Each has a kernel under src/mpi or src/shmem.

#include <climits>

#include "core/catalog.hpp"
#include "core/message_slots.hpp"
#include "core/units.hpp"

namespace hopmark {
namespace {

using Objection = std::optional<std::string>;

Axis size_axis(std::string defaults) {
  return {.name = "size", .help = "bytes in one operation", .defaults = std::move(defaults)};
}

Axis peer_axis() {
  return {.name = "peer", .help = "rank 0's partner; each other rank in turn", .least = 1};
}

Axis window_axis() {
  return {.name = "window",
          .help = "Win_create over Alloc_mem, or Win_allocate",
          .choices = {"create", "allocate"}};
}

double source_and_destination(const Case& which, std::int64_t /*cache_bytes*/) {
  return 2 * find_benchmark(which.benchmark)->bytes_moved(which);
}

Objection exceeds_int(std::int64_t count) {
  if (count <= INT_MAX) return std::nullopt;
  return "the message has more elements than an int can count";
}

Benchmark p2p_pingpong() {
  return {.name = "p2p.pingpong",
          .api = Api::mpi,
          .shape = Shape::pair,
          .summary = "One rank sends, the other answers with a message of the same size.",
          .reports = "half the round trip",
          .axes = {size_axis("0:4M"),
                   {.name = "mode",
                    .help = "the calls that send and receive",
                    .choices = {"standard", "synchronous", "buffered", "ready", "nonblocking",
                                "immediate", "persistent"}},
                   {.name = "layout",
                    .help = "bytes in a row, or doubles strided by one of two datatypes",
                    .choices = {"contiguous", "vector", "resized"}},
                   {.name = "stride",
                    .help = "one double in every so many is sent",
                    .defaults = "10",
                    .least = 1,
                    .needs_axis = "layout",
                    .needs_values = {"vector", "resized"}},
                   {.name = "buffers",
                    .help = "reused, never cached, or sending what was just received",
                    .choices = {"hot", "cold", "echo"}},
                   {.name = "cache",
                    .help = "bytes of last-level cache, in place of the size found",
                    .least = 1,
                    .needs_axis = "buffers",
                    .needs_values = {"cold"}},
                   {.name = "source",
                    .help = "receive from the peer by rank, or from MPI_ANY_SOURCE",
                    .choices = {"named", "any"}},
                   peer_axis()},
          .times_per_repetition = 2,
          .footprint = MessageSlots::footprint,
          .objection = [](const Case& which) -> Objection {
            const std::int64_t size = which.number("size");
            const bool strided = which.choice("layout") != "contiguous";
            if (strided && size % 8 != 0) return "a strided size must be a multiple of 8 bytes";
            if (which.number_or("stride", 1) > INT_MAX) return "the stride does not fit an int";
            if (which.choice("mode") == "buffered" && size > gibi - mebi) {
              return "MPI_Buffer_attach cannot take two messages of this size";
            }
            return exceeds_int(strided ? size / 8 : size);
          }};
}

Benchmark rma_pingpong() {
  return {.name = "rma.pingpong",
          .api = Api::mpi,
          .shape = Shape::pair,
          .summary = "A passive-target put, which the target finds by polling and answers.",
          .reports = "half the round trip",
          .axes = {size_axis("1:128K"),
                   window_axis(),
                   {.name = "progress",
                    .help = "call Iprobe while polling, or not",
                    .choices = {"probe", "none"}},
                   {.name = "poll",
                    .help = "a lock for each put and poll, or lock_all with flush and Win_sync",
                    .choices = {"lock", "sync"}},
                   peer_axis()},
          .times_per_repetition = 2,
          .footprint = source_and_destination,
          .objection = [](const Case& which) -> Objection {
            if (which.number("size") == 0) return "polling needs a message of at least 1 byte";
            return exceeds_int(which.number("size"));
          }};
}

Benchmark rma_many() {
  return {.name = "rma.many",
          .api = Api::mpi,
          .shape = Shape::ring,
          .summary = "Many small operations on ints in one epoch, as graph codes issue them.",
          .reports = "one epoch",
          .axes = {size_axis("4:64"),
                   {.name = "count",
                    .help = "operations in one epoch",
                    .defaults = "1:64K",
                    .least = 1},
                   {.name = "op", .help = "the operation", .choices = {"put", "accumulate", "get"}},
                   {.name = "sync",
                    .help = "what opens and closes the epoch",
                    .choices = {"fence", "lock", "pscw"}},
                   {.name = "barrier",
                    .help = "a barrier between issuing and closing",
                    .choices = {"off", "on"}},
                   window_axis()},
          .operations_axis = "count",
          .footprint = source_and_destination,
          .objection = [](const Case& which) -> Objection {
            const std::int64_t size = which.number("size");
            if (size == 0 || size % 4 != 0) return "the size must be one or more ints of 4 bytes";
            return exceeds_int(size / 4);
          }};
}

Benchmark shmem_put() {
  return {.name = "shmem.put",
          .api = Api::shmem,
          .shape = Shape::ring,
          .summary = "OpenSHMEM shmem_putmem between symmetric buffers.",
          .reports = "one put, averaged over the PEs",
          .axes = {size_axis("1:8K"),
                   {.name = "completion",
                    .help = "shmem_quiet after each put, or only until the source is free",
                    .choices = {"remote", "local"}}},
          .names_slowest_rank = true,
          .footprint = source_and_destination,
          .objection = [](const Case&) -> Objection { return std::nullopt; }};
}

}  // namespace

const std::vector<Benchmark>& catalog() {
  static const std::vector<Benchmark> entries{p2p_pingpong(), rma_pingpong(), rma_many(),
                                              shmem_put()};
  return entries;
}

}  // namespace hopmark
