// The readers of calls that make, start and complete requests.
#pragma once

#include <algorithm>
#include <array>
#include "profiler/messages.hpp"

namespace hopmark::profiler {

// What a persistent request does each time that it is started.
struct Persistent {
  Shape shape;
  bool is_receive;
  int world_peer;
};

// They take memory only while the application holds their requests.
void remember(Word request, const Persistent& persistent);
void forget(Word request);
void record_starts(const Made& made, const MPI_Request* requests, int count);

template <bool is_receive>
struct Init : Reader {
  using Reader::Reader;
  static void record(const Made& made) {
    const Arguments& arguments = made.arguments;
    const Shape shape = shape_of_message(arguments);
    const int peer =
        is_receive ? -1
                   : made.counters.world_rank_of(arguments.as<MPI_Comm>(5), arguments.number(3));
    remember(arguments.request(6), {shape, is_receive, peer});
    made.count(shape, 0);
  }
};

struct Start : Reader {
  using Reader::Reader;
  static void record(const Made& made) {
    record_starts(made, made.arguments.as<MPI_Request*>(0), 1);
  }
};

struct Startall : Reader {
  using Reader::Reader;
  static void record(const Made& made) {
    record_starts(made, made.arguments.as<MPI_Request*>(1), made.arguments.number(0));
  }
};

struct FreeRequest {
  FreeRequest(Counters& /*counters*/, Arguments& arguments) {
    if (arguments.words[0] != 0) forget(arguments.request(0));
  }
  static void record(const Made& made) { made.count({}, 0); }
};

// A wait or a test. Its size is that of the largest message among its first requests. The call
// overwrites their handles, so they are looked up before it.
class Completion {
 protected:
  static constexpr int most_requests = 64;

  Completion(Counters& counters, const MPI_Request* requests, int count);
  // `status` describes the request `index`, or is an array for all if that is negative. It is null
  // if none has completed.
  void record(const Made& made, const MPI_Status* status, int index) const;
  // Has the library fill in statuses where the application wants none, if they tell a size.
  void ask_for_statuses(Arguments& arguments, std::size_t index, const MPI_Status* ignored,
                        int count);

 private:
  int count_;
  bool has_receive_ = false;
  std::array<const Pending*, most_requests> found_;
  std::array<MPI_Status, most_requests> statuses_;
};

// These give the places of their arguments; 0 is for one that the call lacks.
template <std::size_t status, std::size_t flag = 0>
struct CompleteOne : Completion {
  CompleteOne(Counters& counters, Arguments& arguments)
      : Completion(counters, arguments.as<MPI_Request*>(0), 1) {
    ask_for_statuses(arguments, status, MPI_STATUS_IGNORE, 1);
  }
  void record(const Made& made) const {
    const bool is_done = flag == 0 || *made.arguments.as<int*>(flag) != 0;
    Completion::record(made, is_done ? made.arguments.as<MPI_Status*>(status) : nullptr, 0);
  }
};

template <std::size_t status>
struct CompleteAny : Completion {
  CompleteAny(Counters& counters, Arguments& arguments)
      : Completion(counters, arguments.as<MPI_Request*>(1), arguments.number(0)) {
    ask_for_statuses(arguments, status, MPI_STATUS_IGNORE, 1);
  }
  void record(const Made& made) const {
    const int index = *made.arguments.as<int*>(2);
    Completion::record(made, index >= 0 ? made.arguments.as<MPI_Status*>(status) : nullptr, index);
  }
};

template <std::size_t statuses = 0>
struct CompleteMany : Completion {
  CompleteMany(Counters& counters, Arguments& arguments)
      : Completion(counters, arguments.as<MPI_Request*>(1), arguments.number(0)) {
    if (statuses > 0)
      ask_for_statuses(arguments, statuses, MPI_STATUSES_IGNORE, arguments.number(0));
  }
  void record(const Made& made) const {
    const auto* all = made.arguments.as<MPI_Status*>(statuses);
    Completion::record(made, statuses > 0 && all != MPI_STATUSES_IGNORE ? all : nullptr, -1);
  }
};

}  // namespace hopmark::profiler
