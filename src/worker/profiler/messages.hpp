// The readers of point-to-point, one-sided and file calls.
#pragma once

#include "profiler/call.hpp"

namespace hopmark::profiler::readers {

void send(Call& call, const void* buffer, MPI_Count count, MPI_Datatype type, int peer, int tag,
          MPI_Comm communicator);
inline constexpr auto ssend = send;
inline constexpr auto bsend = send;
inline constexpr auto rsend = send;
void recv(Call& call, const void* buffer, MPI_Count count, MPI_Datatype type, int peer, int tag,
          MPI_Comm communicator);
void psend(Call& call, const void* buffer, int partitions, MPI_Count count, MPI_Datatype type,
           int peer, int tag, MPI_Comm communicator);
void precv(Call& call, const void* buffer, int partitions, MPI_Count count, MPI_Datatype type,
           int peer, int tag, MPI_Comm communicator);
void sendrecv(Call& call, const void* buffer, MPI_Count count, MPI_Datatype type, int peer, int tag,
              const void* receive_buffer, MPI_Count receive_count, MPI_Datatype receive_type,
              int source, int receive_tag, MPI_Comm communicator);
void sendrecv_replace(Call& call, const void* buffer, MPI_Count count, MPI_Datatype type, int peer,
                      int tag, int source, int receive_tag, MPI_Comm communicator);

void probe(Call& call, int source, int tag, MPI_Comm communicator);
inline constexpr auto mprobe = probe;
void improbe(Call& call, int source, int tag, MPI_Comm communicator, const int* is_matched);
void mrecv(Call& call, const void* buffer, MPI_Count count, MPI_Datatype type);

void put(Call& call, const void* buffer, MPI_Count count, MPI_Datatype type, int target,
         MPI_Aint place, MPI_Count target_count, MPI_Datatype target_type, MPI_Win window);
void get(Call& call, const void* buffer, MPI_Count count, MPI_Datatype type, int target,
         MPI_Aint place, MPI_Count target_count, MPI_Datatype target_type, MPI_Win window);
void accumulate(Call& call, const void* buffer, MPI_Count count, MPI_Datatype type, int target,
                MPI_Aint place, MPI_Count target_count, MPI_Datatype target_type, MPI_Op op,
                MPI_Win window);
void get_accumulate(Call& call, const void* buffer, MPI_Count count, MPI_Datatype type,
                    const void* result, MPI_Count result_count, MPI_Datatype result_type,
                    int target, MPI_Aint place, MPI_Count target_count, MPI_Datatype target_type,
                    MPI_Op op, MPI_Win window);
inline constexpr auto rput = put;
inline constexpr auto rget = get;
inline constexpr auto raccumulate = accumulate;
inline constexpr auto rget_accumulate = get_accumulate;
void fetch_and_op(Call& call, const void* buffer, const void* result, MPI_Datatype type, int target,
                  MPI_Aint place, MPI_Op op, MPI_Win window);
void compare_and_swap(Call& call, const void* buffer, const void* compared, const void* result,
                      MPI_Datatype type, int target, MPI_Aint place, MPI_Win window);

void win_fence(Call& call);
inline constexpr auto win_post = win_fence;
inline constexpr auto win_start = win_fence;
inline constexpr auto win_complete = win_fence;
inline constexpr auto win_wait = win_fence;
inline constexpr auto win_lock = win_fence;
inline constexpr auto win_unlock = win_fence;
inline constexpr auto win_lock_all = win_fence;
inline constexpr auto win_unlock_all = win_fence;
inline constexpr auto win_flush = win_fence;
inline constexpr auto win_flush_all = win_fence;
inline constexpr auto win_flush_local = win_fence;
inline constexpr auto win_flush_local_all = win_fence;

void comm_free(Call& call);
inline constexpr auto comm_disconnect = comm_free;
inline constexpr auto win_free = comm_free;

// A library may be built without MPI-IO, and then has no MPI_File.
void file_read(Call& call, const void* file, const void* buffer, MPI_Count count,
               MPI_Datatype type);
inline constexpr auto file_read_all = file_read;
inline constexpr auto file_read_shared = file_read;
inline constexpr auto file_read_ordered = file_read;
inline constexpr auto file_write = file_read;
inline constexpr auto file_write_all = file_read;
inline constexpr auto file_write_shared = file_read;
inline constexpr auto file_write_ordered = file_read;
void file_read_at(Call& call, const void* file, MPI_Count offset, const void* buffer,
                  MPI_Count count, MPI_Datatype type);
inline constexpr auto file_read_at_all = file_read_at;
inline constexpr auto file_write_at = file_read_at;
inline constexpr auto file_write_at_all = file_read_at;

}  // namespace hopmark::profiler::readers
