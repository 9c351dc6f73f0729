#pragma once

#include <array>
#include <cstdint>
#include <type_traits>
#include "profiler/counters.hpp"

namespace hopmark::profiler {

// Every argument of an MPI call is an integer or a pointer, and takes one register or one word of
// the stack. So a call can be passed on without knowing what its handles are in that library.
using Word = std::uintptr_t;
constexpr std::size_t most_arguments = 13;

struct Arguments {
  template <class T>
  [[nodiscard]] T as(std::size_t index) const {
    if constexpr (std::is_pointer_v<T>) {
      return reinterpret_cast<T>(words[index]);  // NOLINT(performance-no-int-to-ptr)
    } else {
      return static_cast<T>(words[index]);
    }
  }
  [[nodiscard]] int number(std::size_t index) const { return as<int>(index); }
  // Of a count and the datatype that follows it.
  [[nodiscard]] std::int64_t bytes(std::size_t count) const {
    return library.bytes_of(number(count), as<MPI_Datatype>(count + 1));
  }
  [[nodiscard]] bool is_in_place(std::size_t buffer) const {
    return as<void*>(buffer) == MPI_IN_PLACE;
  }
  [[nodiscard]] int ranks(std::size_t communicator) const {
    int size = library.world_size;
    if (as<MPI_Comm>(communicator) != library.world)
      library.comm_size(as<MPI_Comm>(communicator), &size);
    return size;
  }
  [[nodiscard]] Word request(std::size_t index) const { return word_of(*as<MPI_Request*>(index)); }

  std::array<Word, most_arguments> words;
};

// A call that has succeeded.
struct Made {
  void count(Shape shape, std::int64_t bytes) const {
    Totals& totals = counters.totals_of(call, shape);
    ++totals.count;
    totals.sizes += shape.size;
    totals.bytes += bytes;
    totals.ticks += ticks;
  }

  Counters& counters;
  const Arguments& arguments;
  int call;
  std::uint64_t ticks;
};

// A reader tells the profile of one kind of call. It is made before the call, and `record` follows.
struct Reader {
  Reader(Counters& /*counters*/, Arguments& /*arguments*/) {}
};

}  // namespace hopmark::profiler
