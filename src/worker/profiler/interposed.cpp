// The functions that take the place of the library's, once `hopmark profile` has preloaded them.
// Each is there under its PMPI name too, because Fortran's bindings call that one.
#include <cstdio>
#include <cstdlib>
#include <tuple>

#include "profiler/collectives.hpp"
#include "profiler/recording.hpp"
#include "profiler/requests.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define BOTH(X, Name, Iname, amount_of, communicator, is_among_neighbours) \
  X(Name, Collective<amount_of, communicator, false, is_among_neighbours>) \
  X(Iname, Collective<amount_of, communicator, true, is_among_neighbours>)

// Each call with its reader, whose numbers are the places of arguments.
#define CALLS(X)                                                                        \
  X(Send, Send<false>)                                                                  \
  X(Ssend, Send<false>)                                                                 \
  X(Bsend, Send<false>)                                                                 \
  X(Rsend, Send<false>)                                                                 \
  X(Isend, Send<true>)                                                                  \
  X(Issend, Send<true>)                                                                 \
  X(Ibsend, Send<true>)                                                                 \
  X(Irsend, Send<true>)                                                                 \
  X(Recv, Receive<6>)                                                                   \
  X(Mrecv, Receive<4, false>)                                                           \
  X(Irecv, PostedReceive)                                                               \
  X(Sendrecv, Sendrecv<11>)                                                             \
  X(Sendrecv_replace, Sendrecv<8>)                                                      \
  X(Probe, Probe<3>)                                                                    \
  X(Mprobe, Probe<4>)                                                                   \
  X(Iprobe, Plain)                                                                      \
  X(Improbe, Plain)                                                                     \
  X(Send_init, Init<false>)                                                             \
  X(Ssend_init, Init<false>)                                                            \
  X(Bsend_init, Init<false>)                                                            \
  X(Rsend_init, Init<false>)                                                            \
  X(Recv_init, Init<true>)                                                              \
  X(Start, Start)                                                                       \
  X(Startall, Startall)                                                                 \
  X(Request_free, FreeRequest)                                                          \
  X(Wait, CompleteOne<1>)                                                               \
  X(Test, CompleteOne<2, 1>)                                                            \
  X(Waitany, CompleteAny<3>)                                                            \
  X(Testany, CompleteAny<4>)                                                            \
  X(Waitall, CompleteMany<2>)                                                           \
  X(Testall, CompleteMany<>)                                                            \
  X(Waitsome, CompleteMany<>)                                                           \
  X(Testsome, CompleteMany<>)                                                           \
  BOTH(X, Barrier, Ibarrier, nothing, 0, false)                                         \
  BOTH(X, Bcast, Ibcast, one_block<1>, 4, false)                                        \
  BOTH(X, Reduce, Ireduce, one_block<2>, 6, false)                                      \
  BOTH(X, Allreduce, Iallreduce, one_block<2>, 5, false)                                \
  BOTH(X, Scan, Iscan, one_block<2>, 5, false)                                          \
  BOTH(X, Exscan, Iexscan, one_block<2>, 5, false)                                      \
  BOTH(X, Reduce_scatter, Ireduce_scatter, counted_shares, 5, false)                    \
  BOTH(X, Reduce_scatter_block, Ireduce_scatter_block, equal_shares, 5, false)          \
  BOTH(X, Gather, Igather, gathered, 7, false)                                          \
  BOTH(X, Scatter, Iscatter, scattered, 7, false)                                       \
  BOTH(X, Allgather, Iallgather, one_block<4>, 6, false)                                \
  BOTH(X, Alltoall, Ialltoall, block_for_each, 6, false)                                \
  BOTH(X, Gatherv, Igatherv, gathered_by_count, 8, false)                               \
  BOTH(X, Scatterv, Iscatterv, scattered_by_count, 8, false)                            \
  BOTH(X, Allgatherv, Iallgatherv, all_gathered_by_count, 7, false)                     \
  BOTH(X, Alltoallv, Ialltoallv, count_for_each, 8, false)                              \
  BOTH(X, Alltoallw, Ialltoallw, type_for_each, 8, false)                               \
  BOTH(X, Neighbor_allgather, Ineighbor_allgather, block_for_each_neighbour, 6, true)   \
  BOTH(X, Neighbor_allgatherv, Ineighbor_allgatherv, block_for_each_neighbour, 7, true) \
  BOTH(X, Neighbor_alltoall, Ineighbor_alltoall, block_for_each_neighbour, 6, true)     \
  BOTH(X, Neighbor_alltoallv, Ineighbor_alltoallv, count_for_each, 8, true)             \
  BOTH(X, Neighbor_alltoallw, Ineighbor_alltoallw, type_for_each, 8, true)              \
  X(Put, Access<2, 3, 7, false>)                                                        \
  X(Rput, Access<2, 3, 7, false>)                                                       \
  X(Get, Access<2, 3, 7, true>)                                                         \
  X(Rget, Access<2, 3, 7, true>)                                                        \
  X(Accumulate, Access<2, 3, 8, false>)                                                 \
  X(Raccumulate, Access<2, 3, 8, false>)                                                \
  X(Get_accumulate, Access<5, 6, 11, true>)                                             \
  X(Rget_accumulate, Access<5, 6, 11, true>)                                            \
  X(Fetch_and_op, Access<2, 3, 6, false, false>)                                        \
  X(Compare_and_swap, Access<3, 4, 6, false, false>)                                    \
  X(Win_fence, Synchronization)                                                         \
  X(Win_post, Synchronization)                                                          \
  X(Win_start, Synchronization)                                                         \
  X(Win_complete, Synchronization)                                                      \
  X(Win_wait, Synchronization)                                                          \
  X(Win_lock, Synchronization)                                                          \
  X(Win_unlock, Synchronization)                                                        \
  X(Win_lock_all, Synchronization)                                                      \
  X(Win_unlock_all, Synchronization)                                                    \
  X(Win_flush, Synchronization)                                                         \
  X(Win_flush_all, Synchronization)                                                     \
  X(Win_flush_local, Synchronization)                                                   \
  X(Win_flush_local_all, Synchronization)                                               \
  X(Comm_split, Plain)                                                                  \
  X(Comm_split_type, Plain)                                                             \
  X(Comm_dup, Plain)                                                                    \
  X(Comm_create, Plain)                                                                 \
  X(Cart_create, Plain)                                                                 \
  X(Win_create, Plain)                                                                  \
  X(Win_allocate, Plain)                                                                \
  X(Comm_free, FreeGroupOfRanks)                                                        \
  X(Comm_disconnect, FreeGroupOfRanks)                                                  \
  X(Win_free, FreeGroupOfRanks)

namespace hopmark::profiler {
namespace {

#define NUMBER(Name, ...) call_##Name,
#define NAME(Name, ...) "MPI_" #Name,
enum CallNumber { CALLS(NUMBER) };
constexpr std::array all_call_names{CALLS(NAME)};
static_assert(all_call_names.size() <= most_calls);

// A library's functions call each other, and only the application's call counts.
[[gnu::tls_model("initial-exec")]] thread_local bool is_within_call;

struct WithinCall {
  WithinCall() { is_within_call = true; }
  WithinCall(const WithinCall&) = delete;
  WithinCall& operator=(const WithinCall&) = delete;
  ~WithinCall() { is_within_call = false; }
};

// The function that the application would have called.
class Original {
 public:
  constexpr explicit Original(const char* name) : name_(name) {}

  void find(const void* caller) {
    if (address_.load(std::memory_order_relaxed) != nullptr) return;
    address_ = next_symbol(name_, caller);
    if (address_ != nullptr) return;
    std::fprintf(stderr, "%s is called, but no loaded library has it\n", name_);
    std::abort();
  }

  int operator()(const Arguments& arguments) const {
    const auto call = [this](auto... words) {
      return reinterpret_cast<int (*)(decltype(words)...)>(
          address_.load(std::memory_order_relaxed))(words...);
    };
    return std::apply(call, arguments.words);
  }

 private:
  const char* name_;
  std::atomic<void*> address_ = nullptr;
};

template <class CallReader>
int recorded(const Original& original, int call, Arguments& arguments) {
  Counters* counters = is_recording.load(std::memory_order_relaxed) && !is_within_call
                           ? Counters::of_this_thread()
                           : nullptr;
  if (counters == nullptr) return original(arguments);
  const WithinCall within;
  CallReader reader(*counters, arguments);
  const std::uint64_t start = ticks();
  const int code = original(arguments);
  // The counters of two CPUs may lie a little apart.
  const std::uint64_t end = std::max(ticks(), start);
  // After an error, the arguments may be anything.
  if (code == MPI_SUCCESS) reader.record({*counters, arguments, call, end - start});
  return code;
}

int starting(const Original& original, const Arguments& arguments, const void* caller) {
  if (is_within_call) return original(arguments);
  const WithinCall within;
  const int code = original(arguments);
  if (code == MPI_SUCCESS) start_recording(caller, all_call_names);
  return code;
}

// Before the call, since a rank may never return from it.
int ending(const Original& original, const Arguments& arguments, bool is_finalizing) {
  finish_recording(is_finalizing);
  return original(arguments);
}

}  // namespace

// Under a name of its own, since mpi.h declares the real one with its real arguments.
#define DEFINE_ONE(symbol, ...)                                                                 \
  [[gnu::visibility("default")]] int hopmark_##symbol(Word, Word, Word, Word, Word, Word, Word, \
                                                      Word, Word, Word, Word, Word,             \
                                                      Word) __asm__(#symbol);                   \
  int hopmark_##symbol(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i,  \
                       Word j, Word k, Word l, Word m) {                                        \
    static constinit Original original(#symbol);                                                \
    const void* caller = __builtin_return_address(0);                                           \
    original.find(caller);                                                                      \
    Arguments arguments{{a, b, c, d, e, f, g, h, i, j, k, l, m}};                               \
    return __VA_ARGS__;                                                                         \
  }
#define DEFINE(Name, ...) DEFINE_ONE(MPI_##Name, __VA_ARGS__) DEFINE_ONE(PMPI_##Name, __VA_ARGS__)
#define DEFINE_RECORDED(Name, ...) \
  DEFINE(Name, recorded<__VA_ARGS__>(original, call_##Name, arguments))
// NOLINTEND(bugprone-macro-parentheses)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
CALLS(DEFINE_RECORDED)
DEFINE(Init, starting(original, arguments, caller))
DEFINE(Init_thread, starting(original, arguments, caller))
DEFINE(Finalize, ending(original, arguments, true))
DEFINE(Abort, ending(original, arguments, false))
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace hopmark::profiler
