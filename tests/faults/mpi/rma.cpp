#include <cstring>

#include "shim.hpp"

using namespace faults;

namespace {

std::set<MPI_Win> fenced;
int open_epochs = 0;
long pending = 0;

void require_epoch(MPI_Win window) {
  static const long most_pending = setting("FAULT_MOST_PENDING", 1 << 30);
  if (open_epochs == 0 && !fenced.contains(window)) trace("BROKEN: an operation outside any epoch");
  if (++pending > most_pending) trace("BROKEN: too many operations pending");
}

// A new window's memory may hold anything.
void soil(void* base, MPI_Aint bytes) {
  if (fault.kind == "trace") std::memset(base, 0xa7, static_cast<std::size_t>(bytes));
}

// FAULT=lose-result makes the update, but returns nothing.
int fetch(const void* buffer, void* result, int count, MPI_Datatype type, MPI_Win window,
          const auto& call) {
  static std::vector<char> nowhere(1 << 16);
  require_epoch(window);
  if (fault.kind == "narrow") return call(narrowed(buffer, count, type), result);
  if (!strikes(count, type)) return call(buffer, result);
  if (fault.kind == "drop") return MPI_SUCCESS;
  if (fault.kind == "lose-result") return call(buffer, nowhere.data());
  return call(fault.corrupted(buffer, bytes_of(1, type)).data(), result);
}

}  // namespace

// The libraries' headers name the parameters differently.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

int MPI_Put(const void* buffer, int count, MPI_Datatype type, int to, MPI_Aint place, int /*count*/,
            MPI_Datatype /*type*/, MPI_Win window) {
  trace("Put");
  require_epoch(window);
  fault.delay("Put", bytes_of(count, type), pending);
  if (!strikes(count, type)) return PMPI_Put(buffer, count, type, to, place, count, type, window);
  if (fault.kind == "drop") return MPI_SUCCESS;
  const std::vector<char>& copy = fault.corrupted(buffer, bytes_of(1, type));
  count = static_cast<int>(std::ssize(copy) / bytes_of(1, type));
  return PMPI_Put(copy.data(), count, type, to, place, count, type, window);
}

int MPI_Accumulate(const void* buffer, int count, MPI_Datatype type, int to, MPI_Aint place,
                   int /*count*/, MPI_Datatype /*type*/, MPI_Op op, MPI_Win window) {
  trace("Accumulate");
  require_epoch(window);
  if (fault.kind == "narrow") {
    buffer = narrowed(buffer, count, type);
  } else if (strikes(count, type)) {
    if (fault.kind == "drop") return MPI_SUCCESS;
    buffer = fault.corrupted(buffer, bytes_of(1, type)).data();
  }
  return PMPI_Accumulate(buffer, count, type, to, place, count, type, op, window);
}

// A corrupted get fetches from the wrong place.
int MPI_Get(void* buffer, int count, MPI_Datatype type, int from, MPI_Aint place, int /*count*/,
            MPI_Datatype /*type*/, MPI_Win window) {
  trace("Get");
  require_epoch(window);
  if (strikes(count, type)) {
    if (fault.kind == "drop") return MPI_SUCCESS;
    place += 8;
  }
  return PMPI_Get(buffer, count, type, from, place, count, type, window);
}

int MPI_Get_accumulate(const void* buffer, int count, MPI_Datatype type, void* result,
                       int /*count*/, MPI_Datatype /*type*/, int to, MPI_Aint place, int /*count*/,
                       MPI_Datatype /*type*/, MPI_Op op, MPI_Win window) {
  trace("Get_accumulate");
  return fetch(buffer, result, count, type, window, [&](const void* out, void* in) {
    return PMPI_Get_accumulate(out, count, type, in, count, type, to, place, count, type, op,
                               window);
  });
}

int MPI_Fetch_and_op(const void* buffer, void* result, MPI_Datatype type, int to, MPI_Aint place,
                     MPI_Op op, MPI_Win window) {
  trace("Fetch_and_op");
  return fetch(buffer, result, 1, type, window, [&](const void* out, void* in) {
    return PMPI_Fetch_and_op(out, in, type, to, place, op, window);
  });
}

int MPI_Compare_and_swap(const void* buffer, const void* compare, void* result, MPI_Datatype type,
                         int to, MPI_Aint place, MPI_Win window) {
  trace("Compare_and_swap");
  return fetch(buffer, result, 1, type, window, [&](const void* out, void* in) {
    return PMPI_Compare_and_swap(out, compare, in, type, to, place, window);
  });
}

int MPI_Win_flush(int rank, MPI_Win window) {
  trace("Win_flush");
  pending = 0;
  return PMPI_Win_flush(rank, window);
}

int MPI_Win_flush_all(MPI_Win window) {
  pending = 0;
  return PMPI_Win_flush_all(window);
}

int MPI_Win_flush_local(int rank, MPI_Win window) {
  trace("Win_flush_local");
  return PMPI_Win_flush_local(rank, window);
}

int MPI_Win_allocate(MPI_Aint bytes, int unit, MPI_Info info, MPI_Comm comm, void* base,
                     MPI_Win* window) {
  trace("Win_allocate");
  const int code = PMPI_Win_allocate(bytes, unit, info, comm, base, window);
  soil(*static_cast<void**>(base), bytes);
  return code;
}

int MPI_Win_attach(MPI_Win window, void* base, MPI_Aint bytes) {
  trace("Win_attach");
  soil(base, bytes);
  return PMPI_Win_attach(window, base, bytes);
}

int MPI_Win_create(void* base, MPI_Aint bytes, int unit, MPI_Info info, MPI_Comm comm,
                   MPI_Win* window) {
  trace("Win_create");
  if (fault.kind == "no-window") return MPI_ERR_WIN;
  soil(base, bytes);
  return PMPI_Win_create(base, bytes, unit, info, comm, window);
}

int MPI_Win_free(MPI_Win* window) {
  if (open_epochs != 0) trace("BROKEN: a window freed in an epoch");
  fenced.erase(*window);
  return PMPI_Win_free(window);
}

int MPI_Win_fence(int assertions, MPI_Win window) {
  trace("Win_fence");
  fault.delay("Win_fence", 0);
  fenced.insert(window);
  pending = 0;
  return PMPI_Win_fence(assertions, window);
}

int MPI_Win_lock(int kind, int rank, int assertions, MPI_Win window) {
  if (rank != world_rank())
    trace(kind == MPI_LOCK_SHARED ? "Win_lock shared" : "Win_lock exclusive");
  ++open_epochs;
  return PMPI_Win_lock(kind, rank, assertions, window);
}

int MPI_Win_unlock(int rank, MPI_Win window) {
  --open_epochs;
  pending = 0;
  return PMPI_Win_unlock(rank, window);
}

int MPI_Win_lock_all(int assertions, MPI_Win window) {
  trace("Win_lock_all");
  ++open_epochs;
  return PMPI_Win_lock_all(assertions, window);
}

int MPI_Win_unlock_all(MPI_Win window) {
  --open_epochs;
  pending = 0;
  return PMPI_Win_unlock_all(window);
}

int MPI_Win_start(MPI_Group group, int assertions, MPI_Win window) {
  trace("Win_start");
  ++open_epochs;
  return PMPI_Win_start(group, assertions, window);
}

int MPI_Win_complete(MPI_Win window) {
  --open_epochs;
  pending = 0;
  return PMPI_Win_complete(window);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
