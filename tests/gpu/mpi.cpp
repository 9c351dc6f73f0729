// Makes any MPI library take the stand-in's addresses. Each function passes on as many words as
// the longest call has, with those translated that are such addresses, so it needs no mpi.h. A
// library of faults that is preloaded after this one sees them translated.

#include <dlfcn.h>

#include <array>
#include <cstdlib>
#include <string_view>
#include <tuple>

#include "../faults/fault.hpp"
#include "stand_in.hpp"

namespace {

using Word = std::uintptr_t;

class Next {
 public:
  Next(const char* name, bool sends, int kept)
      : function_(dlsym(RTLD_NEXT, name)), sends_(sends), kept_(kept) {
    const char* raw = std::getenv("STAND_IN_RAW");
    is_raw_ = raw != nullptr && std::string_view(raw) == name;
  }

  template <class... Words>
  int operator()(Word first, Words... rest) const {
    static const std::chrono::microseconds delay(faults::setting("STAND_IN_DELAY_US", 0));
    if (sends_) stand_in::require_settled(first);
    if (sends_ && delay.count() > 0 && stand_in::translated(first) != first)
      faults::spin_until(faults::Clock::now() + delay);
    std::array words{first, rest...};
    for (int index = 0; Word & word : words) {
      if (index++ != kept_ && !is_raw_) word = stand_in::translated(word);
    }
    return std::apply(reinterpret_cast<int (*)(Word, Words...)>(function_), words);
  }

 private:
  void* function_;
  bool sends_;
  int kept_;
  bool is_raw_;
};

}  // namespace

// The argument `kept` is a displacement: in a dynamic window, an address of the other process.
#define WRAP_KEEPING(Name, sends, kept)                                                          \
  int MPI_##Name(Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, \
                 Word k, Word l) {                                                               \
    static const Next next("MPI_" #Name, sends, kept);                                           \
    return next(a, b, c, d, e, f, g, h, i, j, k, l);                                             \
  }
#define WRAP(Name, sends) WRAP_KEEPING(Name, sends, -1)
#define SENDS(Name, Iname) WRAP(Name, true) WRAP(Iname, true)
#define COLLECTIVE(Name, Iname) WRAP(Name, true) WRAP(Iname, true) WRAP(Name##_init, false)

extern "C" {

SENDS(Send, Isend)
SENDS(Ssend, Issend)
SENDS(Bsend, Ibsend)
SENDS(Rsend, Irsend)
WRAP(Sendrecv, true)
WRAP(Recv, false)
WRAP(Irecv, false)
WRAP(Send_init, false)
WRAP(Recv_init, false)
WRAP(Psend_init, false)
WRAP(Precv_init, false)
WRAP(Neighbor_alltoallv, true)
WRAP_KEEPING(Put, true, 4)
WRAP_KEEPING(Get, true, 4)
WRAP_KEEPING(Accumulate, true, 4)
WRAP_KEEPING(Get_accumulate, true, 7)
WRAP_KEEPING(Fetch_and_op, true, 4)
WRAP(Win_attach, false)
WRAP(Win_detach, false)
WRAP(Get_address, false)
COLLECTIVE(Bcast, Ibcast)
COLLECTIVE(Reduce, Ireduce)
COLLECTIVE(Allreduce, Iallreduce)
COLLECTIVE(Gather, Igather)
COLLECTIVE(Scatter, Iscatter)
COLLECTIVE(Allgather, Iallgather)
COLLECTIVE(Alltoall, Ialltoall)
COLLECTIVE(Reduce_scatter, Ireduce_scatter)
COLLECTIVE(Scan, Iscan)
COLLECTIVE(Gatherv, Igatherv)
COLLECTIVE(Scatterv, Iscatterv)
COLLECTIVE(Allgatherv, Iallgatherv)
COLLECTIVE(Alltoallv, Ialltoallv)

int MPI_Win_create(Word base, Word b, Word c, Word d, Word e, Word f) {
  static const Next next("MPI_Win_create", false, -1);
  if (std::getenv("STAND_IN_WINDOWS") != nullptr) {
    std::fprintf(stderr, "a window %s\n",
                 stand_in::translated(base) != base ? "on a GPU" : "on the host");
  }
  return next(base, b, c, d, e, f);
}

int MPI_Init(int* count, char*** words) {
  stand_in::require_context();
  return reinterpret_cast<int (*)(int*, char***)>(dlsym(RTLD_NEXT, "MPI_Init"))(count, words);
}

int MPIX_Query_cuda_support() {
  const auto own = reinterpret_cast<int (*)()>(dlsym(RTLD_NEXT, "MPIX_Query_cuda_support"));
  if (std::getenv("STAND_IN_UNAWARE") == nullptr) return 1;
  return own != nullptr ? own() : 0;
}
}
