// An application for two ranks whose calls are known. Its argument chooses how it ends.
#include <mpi.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

namespace {

std::array<double, 4096> out;
std::array<double, 4096> in;

// Its ranks are those of the world in reverse, so traffic must be translated.
void exchange_in_reverse(int rank) {
  MPI_Comm reversed = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  for (int step = 0; step < 30; ++step) {
    std::array<MPI_Request, 2> requests{};
    MPI_Irecv(in.data(), 4096, MPI_DOUBLE, rank, 0, reversed, requests.data());
    MPI_Isend(out.data(), 125, MPI_DOUBLE, rank, 0, reversed, &requests[1]);
    MPI_Status* volatile ignored = MPI_STATUSES_IGNORE;
    MPI_Waitall(2, requests.data(), ignored);
  }
  MPI_Comm_free(&reversed);
}

void send_persistently(int rank) {
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank == 0) MPI_Send_init(out.data(), 50, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
  if (rank == 1) MPI_Recv_init(in.data(), 50, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  for (int step = 0; step < 5; ++step) {
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);  // NOLINT(clang-analyzer-optin.mpi.MPI-Checker)
  }
  MPI_Request_free(&request);
}

void send_from_threads(int rank) {
  for (int wave = 0; wave < 3; ++wave) {
    std::vector<std::jthread> threads;
    threads.reserve(2);
    for (const int tag : {1, 2}) {
      threads.emplace_back([=] {
        std::array<char, 100> bytes{};
        for (int step = 0; step < 10; ++step) {
          if (rank == 1) MPI_Send(bytes.data(), 24, MPI_CHAR, 0, tag, MPI_COMM_WORLD);
          if (rank == 0)
            MPI_Recv(bytes.data(), 100, MPI_CHAR, 1, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
      });
    }
  }
}

void fetch(int rank) {
  MPI_Win window = MPI_WIN_NULL;
  void* base = nullptr;
  MPI_Win_allocate(4096, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window);
  MPI_Win_fence(0, window);
  if (rank == 0) MPI_Get(in.data(), 7, MPI_DOUBLE, 1, 0, 7, MPI_DOUBLE, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}

}  // namespace

int main(int argc, char** argv) {
  const std::string ending = argc > 1 ? argv[1] : "";
  int provided = 0;
  int rank = 0;
  MPI_Init_thread(&argc, &argv, ending == "sums" ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE,
                  &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  double sum = 0;
  for (int step = 0; step < (ending == "sums" ? 20'000 : 1000); ++step) {
    const double one = 1;
    MPI_Allreduce(&one, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
  if (ending != "sums") {
    exchange_in_reverse(rank);
    send_persistently(rank);
    send_from_threads(rank);
    fetch(rank);
    // The arguments that MPI_IN_PLACE leaves unused are invalid.
    MPI_Allgather(MPI_IN_PLACE, 1, MPI_DATATYPE_NULL, in.data(), 3, MPI_INT, MPI_COMM_WORLD);
    MPI_Send(out.data(), 1, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
  }
  if (rank == 0) std::printf("the sum is %g\n", sum);
  std::fflush(stdout);
  if (ending == "abort" && rank == 0) MPI_Abort(MPI_COMM_WORLD, 9);
  MPI_Finalize();
  return ending == "fail" ? 7 : 0;
}
