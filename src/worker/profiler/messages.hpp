// The readers of point-to-point and one-sided calls.
#pragma once

#include <algorithm>
#include "profiler/arguments.hpp"

namespace hopmark::profiler {

// Most of these start with a buffer, a count, a datatype, a rank, a tag and a communicator.
inline Shape shape_of_message(const Arguments& arguments) {
  return {arguments.number(3) == MPI_PROC_NULL ? 0 : arguments.bytes(1), arguments.ranks(5)};
}

struct Plain : Reader {
  using Reader::Reader;
  static void record(const Made& made) { made.count({}, 0); }
};

template <bool has_request>
struct Send : Reader {
  using Reader::Reader;
  static void record(const Made& made) {
    const Arguments& arguments = made.arguments;
    const Shape shape = shape_of_message(arguments);
    made.count(shape, shape.size);
    made.counters.add_traffic(arguments.as<MPI_Comm>(5), arguments.number(3), shape.size);
    if (has_request) made.counters.place_of(arguments.request(6)) = {arguments.request(6), shape};
  }
};

// The size of its message is known only to the wait.
struct PostedReceive : Reader {
  using Reader::Reader;
  static void record(const Made& made) {
    const Shape shape = shape_of_message(made.arguments);
    made.count(shape, shape.size);
    made.counters.place_of(made.arguments.request(6)) = {made.arguments.request(6), shape, true};
  }
};

// Has the library fill in a status also where the application wants none.
template <std::size_t status>
class WithStatus {
 public:
  WithStatus(Counters& /*counters*/, Arguments& arguments) {
    if (arguments.as<MPI_Status*>(status) == MPI_STATUS_IGNORE)
      arguments.words[status] = word_of(&own_);
  }
  static std::int64_t received(const Arguments& arguments) {
    return library.bytes_received(*arguments.as<MPI_Status*>(status));
  }

 private:
  MPI_Status own_{};
};

template <std::size_t status, bool has_communicator = true>
struct Receive : WithStatus<status> {
  using WithStatus<status>::WithStatus;
  void record(const Made& made) const {
    const std::int64_t bytes = this->received(made.arguments);
    made.count({bytes, has_communicator ? made.arguments.ranks(status - 1) : 0}, bytes);
  }
};

// Its size is that of the larger message, and its bytes are those that it sends.
template <std::size_t status>
struct Sendrecv : WithStatus<status> {
  using WithStatus<status>::WithStatus;
  void record(const Made& made) const {
    const Arguments& arguments = made.arguments;
    const std::int64_t sent = arguments.number(3) == MPI_PROC_NULL ? 0 : arguments.bytes(1);
    made.count({std::max(sent, this->received(arguments)), arguments.ranks(status - 1)}, sent);
    made.counters.add_traffic(arguments.as<MPI_Comm>(status - 1), arguments.number(3), sent);
  }
};

// A probe is where a rank waits for its message.
template <std::size_t status>
struct Probe : WithStatus<status> {
  using WithStatus<status>::WithStatus;
  void record(const Made& made) const {
    made.count({this->received(made.arguments), made.arguments.ranks(2)}, 0);
  }
};

// `type` is the datatype's place; with `has_count`, its count comes before it.
template <std::size_t type, std::size_t target, std::size_t window, bool fetches,
          bool has_count = true>
struct Access : Reader {
  using Reader::Reader;
  static void record(const Made& made) {
    const Arguments& arguments = made.arguments;
    const int count = has_count ? arguments.number(type - 1) : 1;
    const std::int64_t bytes = arguments.number(target) == MPI_PROC_NULL
                                   ? 0
                                   : library.bytes_of(count, arguments.as<MPI_Datatype>(type));
    made.counters.last_access = {bytes,
                                 made.counters.ranks_of_window(arguments.as<MPI_Win>(window))};
    made.count(made.counters.last_access, bytes);
    made.counters.add_window_traffic(arguments.as<MPI_Win>(window), arguments.number(target), bytes,
                                     fetches);
  }
};

// It takes the size of the last access, which is most likely what it waits for.
struct Synchronization : Reader {
  using Reader::Reader;
  static void record(const Made& made) { made.count(made.counters.last_access, 0); }
};

struct FreeGroupOfRanks : Reader {
  using Reader::Reader;
  static void record(const Made& made) {
    forget_translations();
    made.count({}, 0);
  }
};

}  // namespace hopmark::profiler
