// Counts the calls that do or begin some work, and those that start and complete their requests.
#pragma once

#include "profiler/call.hpp"

namespace hopmark::profiler {

// What a call does: at once, or by its request.
struct Work {
  enum Kind : std::uint8_t { other, sending, receiving };

  Shape shape{};
  std::int64_t bytes = 0;
  Kind kind = other;
  int world_peer = -1;  // to which it sends the bytes
};

// For a call that has succeeded.
void record(const Call& call, const Work& work);

namespace readers {

// For every call that has no reader of its own.
void timed(Call& call);

void start(Call& call, const MPI_Request* request);
void startall(Call& call, int count, const MPI_Request* requests);
void request_free(Call& call, const MPI_Request* request);

void wait(Call& call, const MPI_Request* request);
void test(Call& call, const MPI_Request* request, const int* is_done);
void waitany(Call& call, int count, const MPI_Request* requests, const int* index);
void testany(Call& call, int count, const MPI_Request* requests, const int* index);
void waitall(Call& call, int count, const MPI_Request* requests);
void testall(Call& call, int count, const MPI_Request* requests);
void waitsome(Call& call, int count, const MPI_Request* requests);
inline constexpr auto testsome = testall;

}  // namespace readers
}  // namespace hopmark::profiler
