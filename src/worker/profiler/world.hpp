// The process uses MPI from its first MPI_Init or MPI_Session_init until it has finalized them all.
#pragma once

#include "profiler/call.hpp"

namespace hopmark::profiler {

// Negative for a process of another job.
int rank_in_world(MPI_Group group, int rank);

namespace readers {

void init(Call& call);
inline constexpr auto init_thread = init;
void finalize(Call& call);
void abort(Call& call);
#ifdef MPI_SESSION_NULL
void session_init(Call& call);
void session_finalize(Call& call, MPI_Session* session);
#endif

}  // namespace readers
}  // namespace hopmark::profiler
