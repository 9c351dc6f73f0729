// The readers of collective calls.
#pragma once

#include <numeric>
#include "profiler/arguments.hpp"

namespace hopmark::profiler {

// A collective's size is that of its benchmark: one rank's block, or the mean block where each has
// a count. Its bytes are what this rank gives, or gets in a scatter.
struct Amount {
  std::int64_t size;
  std::int64_t bytes = size;
};

using AmountOf = Amount (*)(const Arguments&, int ranks);

inline Amount nothing(const Arguments& /*arguments*/, int /*ranks*/) { return {0}; }

template <std::size_t count>
Amount one_block(const Arguments& arguments, int /*ranks*/) {
  return {arguments.bytes(count)};
}

inline Amount block_for_each(const Arguments& arguments, int ranks) {
  return {arguments.bytes(4), arguments.bytes(4) * ranks};
}

inline Amount equal_shares(const Arguments& arguments, int ranks) {
  return {arguments.bytes(2) * ranks};
}

// The other side's count and type mean something only at the root.
inline Amount gathered(const Arguments& arguments, int /*ranks*/) {
  return {arguments.bytes(arguments.is_in_place(0) ? 4 : 1)};
}

inline Amount scattered(const Arguments& arguments, int /*ranks*/) {
  return {arguments.bytes(arguments.is_in_place(3) ? 1 : 4)};
}

inline std::int64_t bytes_in_counts(const Arguments& arguments, std::size_t counts,
                                    std::size_t type, int first, int end) {
  const int* all = arguments.as<const int*>(counts);
  return library.bytes_of(std::accumulate(all + first, all + end, std::int64_t{0}),
                          arguments.as<MPI_Datatype>(type));
}

inline Amount counted_shares(const Arguments& arguments, int ranks) {
  return {bytes_in_counts(arguments, 2, 3, 0, ranks)};
}

inline Amount gathered_by_count(const Arguments& arguments, int /*ranks*/) {
  const int root = arguments.number(7);
  return {arguments.is_in_place(0) ? bytes_in_counts(arguments, 4, 6, root, root + 1)
                                   : arguments.bytes(1)};
}

inline Amount scattered_by_count(const Arguments& arguments, int /*ranks*/) {
  const int root = arguments.number(7);
  return {arguments.is_in_place(4) ? bytes_in_counts(arguments, 1, 3, root, root + 1)
                                   : arguments.bytes(5)};
}

inline Amount all_gathered_by_count(const Arguments& arguments, int ranks) {
  int rank = 0;
  library.comm_rank(arguments.as<MPI_Comm>(7), &rank);
  return {bytes_in_counts(arguments, 4, 6, 0, ranks) / ranks,
          bytes_in_counts(arguments, 4, 6, rank, rank + 1)};
}

inline Amount count_for_each(const Arguments& arguments, int ranks) {
  const std::size_t counts = arguments.is_in_place(0) ? 5 : 1;
  const std::int64_t bytes = bytes_in_counts(arguments, counts, counts + 2, 0, ranks);
  return {ranks > 0 ? bytes / ranks : 0, bytes};
}

inline Amount type_for_each(const Arguments& arguments, int ranks) {
  const std::size_t counts = arguments.is_in_place(0) ? 5 : 1;
  std::int64_t bytes = 0;
  for (int rank = 0; rank < ranks; ++rank) {
    bytes += library.bytes_of(arguments.as<const int*>(counts)[rank],
                              arguments.as<const MPI_Datatype*>(counts + 2)[rank]);
  }
  return {ranks > 0 ? bytes / ranks : 0, bytes};
}

inline Amount block_for_each_neighbour(const Arguments& arguments, int degree) {
  return {arguments.bytes(1), arguments.bytes(1) * degree};
}

// A nonblocking one has its request after its communicator.
template <AmountOf amount_of, std::size_t communicator, bool has_request,
          bool is_among_neighbours = false>
struct Collective : Reader {
  using Reader::Reader;
  static void record(const Made& made) {
    const Arguments& arguments = made.arguments;
    const int ranks = arguments.ranks(communicator);
    // Between two groups, other arguments are left unused, and may hold anything.
    int is_inter = 0;
    library.comm_test_inter(arguments.as<MPI_Comm>(communicator), &is_inter);
    const int partners =
        is_among_neighbours ? library.out_degree(arguments.as<MPI_Comm>(communicator)) : ranks;
    const Amount amount = is_inter != 0 ? Amount{0} : amount_of(arguments, partners);
    const Shape shape{amount.size, ranks};
    made.count(shape, amount.bytes);
    if (!has_request) return;
    const Word request = arguments.request(communicator + 1);
    made.counters.place_of(request) = {request, shape, false,
                                       &made.counters.totals_of(made.call, shape)};
  }
};

}  // namespace hopmark::profiler
