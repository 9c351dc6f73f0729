// Injects faults through MPI's profiling interface; see fault.hpp. Messages are struck where they
// are received, which is the same for every mode of sending. FAULT=trace prints each call's name
// once, and complains of any that breaks the standard's rules.

#include <mpi.h>

#include <map>
#include <set>
#include <string_view>

#include "fault.hpp"

namespace {

using faults::fault;

long bytes_of(int count, MPI_Datatype type) {
  int size = 0;
  PMPI_Type_size(type, &size);
  return long{size} * count;
}

int world_rank() {
  int rank = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

bool strikes(int count, MPI_Datatype type) {
  return fault.strikes(bytes_of(count, type), world_rank());
}

void trace(const char* call) {
  static const bool is_on = fault.kind == "trace";
  static std::set<std::string_view> called;
  if (is_on && called.insert(call).second) std::fprintf(stderr, "%s;\n", call);
}

// The buffers that completing a request is to corrupt.
std::map<MPI_Request, void*> doomed;
std::map<MPI_Request, void*> doomed_each_time;

void corrupt(void* buffer) {
  if (fault.kind == "corrupt") static_cast<char*>(buffer)[fault.offset] ^= 0x10;
}

void* destination(void* buffer, bool is_struck) {
  static std::vector<char> nowhere;
  if (!is_struck || fault.kind != "drop") return buffer;
  constexpr long widest_stride = 16;
  nowhere.resize(static_cast<std::size_t>(fault.bytes * widest_stride));
  return nowhere.data();
}

int attached_bytes = 0;
std::set<MPI_Win> fenced;
int open_epochs = 0;

void require_epoch(MPI_Win window) {
  if (open_epochs == 0 && !fenced.contains(window)) trace("BROKEN: an operation outside any epoch");
}

}  // namespace

// The libraries' headers name the parameters differently.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

int MPI_Recv(void* buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
             MPI_Status* status) {
  trace(source == MPI_ANY_SOURCE ? "Recv from any" : "Recv");
  const bool is_struck = strikes(count, type);
  const int code =
      PMPI_Recv(destination(buffer, is_struck), count, type, source, tag, comm, status);
  if (is_struck) corrupt(buffer);
  return code;
}

int MPI_Irecv(void* buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
              MPI_Request* request) {
  trace("Irecv");
  const bool is_struck = strikes(count, type);
  const int code =
      PMPI_Irecv(destination(buffer, is_struck), count, type, source, tag, comm, request);
  if (is_struck) doomed[*request] = buffer;
  return code;
}

int MPI_Recv_init(void* buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
                  MPI_Request* request) {
  trace("Recv_init");
  const bool is_struck = strikes(count, type);
  const int code =
      PMPI_Recv_init(destination(buffer, is_struck), count, type, source, tag, comm, request);
  if (is_struck) doomed_each_time[*request] = buffer;
  return code;
}

int MPI_Request_free(MPI_Request* request) {
  doomed_each_time.erase(*request);
  return PMPI_Request_free(request);
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  MPI_Request waited = *request;
  const int code = PMPI_Wait(request, status);
  if (const auto entry = doomed.extract(waited)) corrupt(entry.mapped());
  if (doomed_each_time.contains(waited)) corrupt(doomed_each_time[waited]);
  return code;
}

int MPI_Send(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  trace("Send");
  return PMPI_Send(buffer, count, type, to, tag, comm);
}

int MPI_Ssend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  trace("Ssend");
  return PMPI_Ssend(buffer, count, type, to, tag, comm);
}

int MPI_Rsend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  trace("Rsend");
  return PMPI_Rsend(buffer, count, type, to, tag, comm);
}

int MPI_Isend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  trace("Isend");
  return PMPI_Isend(buffer, count, type, to, tag, comm, request);
}

int MPI_Send_init(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
                  MPI_Request* request) {
  trace("Send_init");
  return PMPI_Send_init(buffer, count, type, to, tag, comm, request);
}

int MPI_Buffer_attach(void* buffer, int bytes) {
  attached_bytes = bytes;
  return PMPI_Buffer_attach(buffer, bytes);
}

int MPI_Bsend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  trace("Bsend");
  int packed = 0;
  PMPI_Pack_size(count, type, comm, &packed);
  if (attached_bytes < 2 * (packed + MPI_BSEND_OVERHEAD)) trace("BROKEN: too small a buffer");
  return PMPI_Bsend(buffer, count, type, to, tag, comm);
}

int MPI_Put(const void* buffer, int count, MPI_Datatype type, int to, MPI_Aint place, int /*count*/,
            MPI_Datatype /*type*/, MPI_Win window) {
  trace("Put");
  require_epoch(window);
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
  if (strikes(count, type)) {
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

int MPI_Win_create(void* base, MPI_Aint bytes, int unit, MPI_Info info, MPI_Comm comm,
                   MPI_Win* window) {
  trace("Win_create");
  if (fault.kind == "no-window") return MPI_ERR_WIN;
  return PMPI_Win_create(base, bytes, unit, info, comm, window);
}

int MPI_Win_free(MPI_Win* window) {
  if (open_epochs != 0) trace("BROKEN: a window freed in an epoch");
  fenced.erase(*window);
  return PMPI_Win_free(window);
}

int MPI_Win_fence(int assertions, MPI_Win window) {
  trace("Win_fence");
  fenced.insert(window);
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
  return PMPI_Win_unlock(rank, window);
}

int MPI_Win_lock_all(int assertions, MPI_Win window) {
  trace("Win_lock_all");
  ++open_epochs;
  return PMPI_Win_lock_all(assertions, window);
}

int MPI_Win_unlock_all(MPI_Win window) {
  --open_epochs;
  return PMPI_Win_unlock_all(window);
}

int MPI_Win_start(MPI_Group group, int assertions, MPI_Win window) {
  trace("Win_start");
  ++open_epochs;
  return PMPI_Win_start(group, assertions, window);
}

int MPI_Win_complete(MPI_Win window) {
  --open_epochs;
  return PMPI_Win_complete(window);
}

int MPI_Finalize() {
  while (fault.kind == "hang-at-end") pause();
  if (fault.kind == "crash-at-end") std::abort();
  return PMPI_Finalize();
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
