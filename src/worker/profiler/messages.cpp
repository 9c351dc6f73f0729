#include "profiler/messages.hpp"

#include <algorithm>
#include "profiler/requests.hpp"

namespace hopmark::profiler {
namespace {

std::int64_t bytes_for(int peer, MPI_Count count, MPI_Datatype type) {
  return peer == MPI_PROC_NULL ? 0 : library.bytes_of(count, type);
}

// Runs a call that waits for a message. Returns its size, or a negative one after an error.
std::int64_t run_until_received(Call& call) {
  MPI_Status own{};
  call.ask_for_status(&own);
  return call.run() ? library.bytes_received(*call.last<MPI_Status>()) : -1;
}

// With a request, the size of the message is known only to the wait.
void run_receive(Call& call, MPI_Count count, MPI_Datatype type, int peer, const auto& ranks) {
  std::int64_t bytes = -1;
  if (call.form == Form::blocking) {
    bytes = run_until_received(call);
  } else if (call.run()) {
    bytes = bytes_for(peer, count, type);
  }
  if (bytes >= 0) record(call, {{bytes, ranks()}, bytes, Work::receiving});
}

// Its size is that of the larger message, and its bytes are those that it sends.
void record_send(const Call& call, MPI_Count count, MPI_Datatype type, int peer,
                 MPI_Comm communicator, std::int64_t received = 0) {
  const std::int64_t sent = bytes_for(peer, count, type);
  record(call, {{std::max(sent, received), library.ranks_of(communicator)},
                sent,
                Work::sending,
                call.counters->world_rank_of(communicator, peer)});
}

void run_access(Call& call, MPI_Count count, MPI_Datatype type, int target, MPI_Win window,
                bool fetches) {
  if (!call.run()) return;
  Counters& counters = *call.counters;
  const std::int64_t bytes = bytes_for(target, count, type);
  counters.last_access = {bytes, counters.ranks_of_window(window)};
  record(call, {counters.last_access, bytes});
  counters.add_traffic(counters.world_rank_in_window(window, target), bytes, fetches);
}

}  // namespace

namespace readers {

// The readers of the shortest calls are flattened, which saves a tenth of what they add.
[[gnu::flatten]] void send(Call& call, const void* /*buffer*/, MPI_Count count, MPI_Datatype type,
                           int peer, int /*tag*/, MPI_Comm communicator) {
  if (call.run()) record_send(call, count, type, peer, communicator);
}

[[gnu::flatten]] void recv(Call& call, const void* /*buffer*/, MPI_Count count, MPI_Datatype type,
                           int peer, int /*tag*/, MPI_Comm communicator) {
  run_receive(call, count, type, peer, [=] { return library.ranks_of(communicator); });
}

void psend(Call& call, const void* buffer, int partitions, MPI_Count count, MPI_Datatype type,
           int peer, int tag, MPI_Comm communicator) {
  send(call, buffer, partitions * count, type, peer, tag, communicator);
}

void precv(Call& call, const void* buffer, int partitions, MPI_Count count, MPI_Datatype type,
           int peer, int tag, MPI_Comm communicator) {
  recv(call, buffer, partitions * count, type, peer, tag, communicator);
}

void sendrecv(Call& call, const void* buffer, MPI_Count count, MPI_Datatype type, int peer, int tag,
              const void* /*receive_buffer*/, MPI_Count /*receive_count*/,
              MPI_Datatype /*receive_type*/, int source, int receive_tag, MPI_Comm communicator) {
  sendrecv_replace(call, buffer, count, type, peer, tag, source, receive_tag, communicator);
}

void sendrecv_replace(Call& call, const void* buffer, MPI_Count count, MPI_Datatype type, int peer,
                      int tag, int /*source*/, int /*receive_tag*/, MPI_Comm communicator) {
  if (call.form != Form::blocking) return send(call, buffer, count, type, peer, tag, communicator);
  const std::int64_t received = run_until_received(call);
  if (received >= 0) record_send(call, count, type, peer, communicator, received);
}

// A probe is where a rank waits for its message.
void probe(Call& call, int /*source*/, int /*tag*/, MPI_Comm communicator) {
  const std::int64_t size = run_until_received(call);
  if (size < 0) return;
  call.counters->last_match_ranks = library.ranks_of(communicator);
  call.count({size, call.counters->last_match_ranks}, 0);
}

void improbe(Call& call, int /*source*/, int /*tag*/, MPI_Comm communicator,
             const int* is_matched) {
  if (!call.run()) return;
  if (*is_matched != 0) call.counters->last_match_ranks = library.ranks_of(communicator);
  call.count({}, 0);
}

void mrecv(Call& call, const void* /*buffer*/, MPI_Count count, MPI_Datatype type) {
  run_receive(call, count, type, MPI_ANY_SOURCE, [&] { return call.counters->last_match_ranks; });
}

void put(Call& call, const void* /*buffer*/, MPI_Count count, MPI_Datatype type, int target,
         MPI_Aint /*place*/, MPI_Count /*target_count*/, MPI_Datatype /*target_type*/,
         MPI_Win window) {
  run_access(call, count, type, target, window, false);
}

void get(Call& call, const void* /*buffer*/, MPI_Count count, MPI_Datatype type, int target,
         MPI_Aint /*place*/, MPI_Count /*target_count*/, MPI_Datatype /*target_type*/,
         MPI_Win window) {
  run_access(call, count, type, target, window, true);
}

void accumulate(Call& call, const void* /*buffer*/, MPI_Count count, MPI_Datatype type, int target,
                MPI_Aint /*place*/, MPI_Count /*target_count*/, MPI_Datatype /*target_type*/,
                MPI_Op /*op*/, MPI_Win window) {
  run_access(call, count, type, target, window, false);
}

// With MPI_NO_OP, the first count and type mean nothing.
void get_accumulate(Call& call, const void* /*buffer*/, MPI_Count /*count*/, MPI_Datatype /*type*/,
                    const void* /*result*/, MPI_Count result_count, MPI_Datatype result_type,
                    int target, MPI_Aint /*place*/, MPI_Count /*target_count*/,
                    MPI_Datatype /*target_type*/, MPI_Op /*op*/, MPI_Win window) {
  run_access(call, result_count, result_type, target, window, true);
}

void fetch_and_op(Call& call, const void* /*buffer*/, const void* /*result*/, MPI_Datatype type,
                  int target, MPI_Aint /*place*/, MPI_Op /*op*/, MPI_Win window) {
  run_access(call, 1, type, target, window, false);
}

void compare_and_swap(Call& call, const void* /*buffer*/, const void* /*compared*/,
                      const void* /*result*/, MPI_Datatype type, int target, MPI_Aint /*place*/,
                      MPI_Win window) {
  run_access(call, 1, type, target, window, false);
}

// It takes the size of the last access, which is most likely what it waits for.
void win_fence(Call& call) {
  if (call.run()) call.count(call.counters->last_access, 0);
}

void comm_free(Call& call) {
  timed(call);
  forget_translations();
}

void file_read(Call& call, const void* /*file*/, const void* /*buffer*/, MPI_Count count,
               MPI_Datatype type) {
  if (!call.run()) return;
  const std::int64_t bytes = library.bytes_of(count, type);
  record(call, {{bytes, 0}, bytes});
}

void file_read_at(Call& call, const void* file, MPI_Count /*offset*/, const void* buffer,
                  MPI_Count count, MPI_Datatype type) {
  file_read(call, file, buffer, count, type);
}

}  // namespace readers
}  // namespace hopmark::profiler
