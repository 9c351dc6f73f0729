#include <sys/mman.h>

#include <cstring>
#include <thread>
#include <utility>

#include "mpi/features.hpp"
#include "shim.hpp"

using namespace faults;

namespace {

long attached_bytes = 0;
long buffered_in_burst = 0;

void require_room(long messages, int count, MPI_Datatype type, MPI_Comm comm) {
  int packed = 0;
  PMPI_Pack_size(count, type, comm, &packed);
  if (attached_bytes < messages * (packed + MPI_BSEND_OVERHEAD))
    trace("BROKEN: too small a buffer");
}

// FAULT=settle makes a send take 20 µs, and 30% more for the first FAULT_AFTER of a new payload.
void settle(const void* buffer, long bytes) {
  static std::uint64_t last_payload = 0;
  static long sends = 0;
  if (fault.kind != "settle" || bytes != fault.bytes) return;
  std::uint64_t payload = 0;
  std::memcpy(&payload, buffer, sizeof payload);
  if (std::exchange(last_payload, payload) != payload) sends = 0;
  spin_until(Clock::now() + std::chrono::microseconds(sends++ < fault.after ? 26 : 20));
}

// FAULT=register splits the buffer's mapping, as registering it for RDMA does.
void register_memory(const void* buffer) {
  if (fault.kind == "register" && buffer != nullptr)
    madvise(const_cast<void*>(buffer), 1, MADV_DONTFORK);
}

void complete(MPI_Request request) {
  if (const auto entry = doomed.extract(request)) corrupt(entry.mapped());
  if (doomed_each_time.contains(request)) corrupt(doomed_each_time[request]);
}

}  // namespace

// The libraries' headers name the parameters differently.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

int MPI_Recv(void* buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
             MPI_Status* status) {
  trace(source == MPI_ANY_SOURCE ? "Recv from any" : "Recv");
  return receive_now(
      buffer, (fault.peer < 0 || fault.peer == source) && strikes(count, type),
      [&](void* in) { return PMPI_Recv(in, count, type, source, tag, comm, status); });
}

int MPI_Sendrecv(const void* out, int sent, MPI_Datatype /*type*/, int to, int out_tag,
                 void* buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
                 MPI_Status* status) {
  trace("Sendrecv");
  return receive_now(buffer, strikes(count, type), [&](void* in) {
    return PMPI_Sendrecv(out, sent, type, to, out_tag, in, count, type, source, tag, comm, status);
  });
}

int MPI_Irecv(void* buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
              MPI_Request* request) {
  trace("Irecv");
  return receive_later(doomed, request, buffer, strikes(count, type), [&](void* in) {
    return PMPI_Irecv(in, count, type, source, tag, comm, request);
  });
}

int MPI_Recv_init(void* buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
                  MPI_Request* request) {
  trace("Recv_init");
  return receive_later(doomed_each_time, request, buffer, strikes(count, type), [&](void* in) {
    return PMPI_Recv_init(in, count, type, source, tag, comm, request);
  });
}

#if HOPMARK_HAS_MPI_4
int MPI_Precv_init(void* buffer, int partitions, MPI_Count count, MPI_Datatype type, int source,
                   int tag, MPI_Comm comm, MPI_Info info, MPI_Request* request) {
  const bool is_struck = strikes(partitions * static_cast<int>(count), type);
  return receive_later(doomed_each_time, request, buffer, is_struck, [&](void* in) {
    return PMPI_Precv_init(in, partitions, count, type, source, tag, comm, info, request);
  });
}
#endif

int MPI_Request_free(MPI_Request* request) {
  doomed_each_time.erase(*request);
  return PMPI_Request_free(request);
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  MPI_Request waited = *request;
  const int code = PMPI_Wait(request, status);
  spin_until(background_ends);
  complete(waited);
  return code;
}

int MPI_Waitall(int count, MPI_Request* requests, MPI_Status* statuses) {
  const std::vector<MPI_Request> waited(requests, requests + count);
  const int code = PMPI_Waitall(count, requests, statuses);
  for (MPI_Request request : waited) complete(request);
  buffered_in_burst = 0;
  return code;
}

int MPI_Send(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  trace("Send");
  settle(buffer, bytes_of(count, type));
  register_memory(buffer);
  fault.delay("Send", bytes_of(count, type));
  fault.delay(type == MPI_BYTE || type == MPI_DOUBLE ? "plain" : "derived", bytes_of(count, type));
  return PMPI_Send(buffer, count, type, to, tag, comm);
}

int MPI_Ssend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  trace("Ssend");
  fault.delay("Ssend", bytes_of(count, type));
  return PMPI_Ssend(buffer, count, type, to, tag, comm);
}

int MPI_Rsend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  trace("Rsend");
  return PMPI_Rsend(buffer, count, type, to, tag, comm);
}

int MPI_Isend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  trace("Isend");
  start_in_background();
  fault.delay("Isend", bytes_of(count, type));
  return PMPI_Isend(buffer, count, type, to, tag, comm, request);
}

int MPI_Send_init(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
                  MPI_Request* request) {
  trace("Send_init");
  return PMPI_Send_init(buffer, count, type, to, tag, comm, request);
}

int MPI_Start(MPI_Request* request) {
  fault.delay("Start", 0);
  return PMPI_Start(request);
}

int MPI_Buffer_attach(void* buffer, int bytes) {
  attached_bytes = bytes;
  return PMPI_Buffer_attach(buffer, bytes);
}

int MPI_Issend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request* request) {
  trace("Issend");
  return PMPI_Issend(buffer, count, type, to, tag, comm, request);
}

int MPI_Irsend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request* request) {
  trace("Irsend");
  return PMPI_Irsend(buffer, count, type, to, tag, comm, request);
}

int MPI_Bsend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  trace("Bsend");
  require_room(2, count, type, comm);
  return PMPI_Bsend(buffer, count, type, to, tag, comm);
}

int MPI_Ibsend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request* request) {
  trace("Ibsend");
  require_room(2 * ++buffered_in_burst, count, type, comm);
  return PMPI_Ibsend(buffer, count, type, to, tag, comm, request);
}

int MPI_Init(int* count, char*** words) {
  if (fault.kind == "slow-start")
    usleep(static_cast<useconds_t>(1000 * setting("FAULT_START_MS", 700)));
  if (fault.kind == "progress-thread")
    std::thread([] { spin_until(Clock::time_point::max()); }).detach();
  if (fault.kind == "no-start") {
    std::fputs("injected: no such fabric\n", stderr);
    _exit(3);
  }
  return PMPI_Init(count, words);
}

int MPI_Finalize() {
  while (fault.kind == "hang-at-end") pause();
  if (fault.kind == "crash-at-end") std::abort();
  return PMPI_Finalize();
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
