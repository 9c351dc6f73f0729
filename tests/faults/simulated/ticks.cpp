// Preloaded into SimGrid, this stops each rank for 10 µs in every millisecond, as a timer tick
// does. It strikes where a rank wakes up, and where it enters and leaves an allreduce.

#include <dlfcn.h>
#include <mpi.h>
#include <simgrid/actor.h>
#include <simgrid/engine.h>

#include <cmath>

namespace {

template <class Function>
Function* next(Function* /*own*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

void sit_out_tick() {
  constexpr double period_s = 1e-3;
  constexpr double tick_s = 10e-6;
  constexpr double golden_section = 0.618034;
  const double phase_s = golden_section * period_s * static_cast<double>(sg_actor_self_get_pid());
  const double into_s = std::fmod(simgrid_get_clock() + phase_s, period_s);
  if (into_s < tick_s) next(sg_actor_sleep_for, "sg_actor_sleep_for")(tick_s - into_s);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" void sg_actor_sleep_for(double seconds) {
  next(sg_actor_sleep_for, __func__)(seconds);
  sit_out_tick();
}

extern "C" int MPI_Allreduce(const void* out, void* in, int count, MPI_Datatype type, MPI_Op op,
                             MPI_Comm ranks) {
  sit_out_tick();
  const int code = PMPI_Allreduce(out, in, count, type, op, ranks);
  sit_out_tick();
  return code;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
