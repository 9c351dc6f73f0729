#include "profiler/world.hpp"

#include <map>
#include <mutex>
#include "profiler/recording.hpp"

namespace hopmark::profiler {
namespace {

// In place of a session's handle, for what MPI_Init has started.
constexpr Word world_model = 0;

// Recursive, since the profiler's own calls may reach an error handler that aborts.
std::recursive_mutex world_lock;

// The group of all ranks, from each session that is open. Never destroyed, since a program may call
// MPI from its own destructors.
std::map<Word, MPI_Group>& world_groups() {
  static auto* all = new std::map<Word, MPI_Group>();
  return *all;
}

// Another tool's MPI_Init calls PMPI_Init, so this may come twice for one session.
void open_session(Word session, const auto& world_group_of) {
  const std::lock_guard guard(world_lock);
  MPI_Group group{};
  if (world_groups().contains(session) || world_group_of(&group) != MPI_SUCCESS) return;
  world_groups()[session] = group;
  if (world_groups().size() > 1) return;
  library.group_rank(group, &library.world_rank);
  library.group_size(group, &library.world_size);
  start_recording();
}

// Before the call, since a rank may never return from it. Returns whether the session was open.
bool close_session(Word session) {
  const std::lock_guard guard(world_lock);
  auto closed = world_groups().extract(session);
  if (closed.empty()) return false;
  library.group_free(&closed.mapped());
  forget_translations();
  if (world_groups().empty()) finish_recording(true);
  return true;
}

// The first and the last call lie outside the time that is profiled, and those between them count.
bool run_between_others(Call& call) {
  if (!is_recording) call.counters = nullptr;
  if (!call.run()) return false;
  if (call.counters != nullptr) call.count({}, 0);
  return true;
}

// Returns whether it has opened a session of the library that the profiler is built for.
bool run_opening(Call& call) {
  bool is_profiled = false;
  {
    const std::lock_guard guard(world_lock);
    is_profiled = announce_process(call.caller);
  }
  return run_between_others(call) && is_profiled;
}

#ifdef MPI_SESSION_NULL
void open_own_session(MPI_Session session) {
  open_session(word_of(session), [&](MPI_Group* group) {
    return library.group_from_session_pset(session, "mpi://WORLD", group);
  });
}
#endif

}  // namespace

[[gnu::noinline]] int rank_in_world(MPI_Group group, int rank) {
  const std::lock_guard guard(world_lock);
  int found = -1;
  if (!world_groups().empty())
    library.group_translate_ranks(group, 1, &rank, world_groups().begin()->second, &found);
  return found;
}

namespace readers {

void init(Call& call) {
  if (!run_opening(call)) return;
  open_session(world_model,
               [](MPI_Group* group) { return library.comm_group(library.world, group); });
}

void finalize(Call& call) {
  close_session(world_model);
  run_between_others(call);
}

// It takes no lock, since it may come from a signal handler.
void abort(Call& call) {
  finish_recording(false);
  run_between_others(call);
}

#ifdef MPI_SESSION_NULL
void session_init(Call& call) {
  if (run_opening(call)) open_own_session(*call.last<MPI_Session>());
}

// MPICH can refuse while the session is in use, and the program then goes on.
void session_finalize(Call& call,
                      MPI_Session* session) {  // NOLINT(readability-non-const-parameter)
  const bool was_open = session != nullptr && close_session(word_of(*session));
  if (!run_between_others(call) && was_open) open_own_session(*session);
}
#endif

}  // namespace readers
}  // namespace hopmark::profiler
