// `failing_calls SIZE...` makes each collective on 2, 3 and 4 ranks, and prints the sizes at which
// it returns an error. A size means what it does for hopmark's benchmark.

#include <mpi.h>

#include <array>
#include <cstdio>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace {

std::array<int, 1024> sent;
std::array<int, 1024> received;

std::map<std::string, std::function<int()>> calls_of(int count, int ranks, MPI_Comm group) {
  const int* out = sent.data();
  int* in = received.data();
  const std::array counts{count, count, count, count};
  const std::array starts{0, count, 2 * count, 3 * count};
  const std::array parts{count / ranks, count / ranks, count / ranks, count / ranks};
  return {
      {"allgather", [=] { return MPI_Allgather(out, count, MPI_INT, in, count, MPI_INT, group); }},
      {"allgatherv",
       [=] {
         return MPI_Allgatherv(out, count, MPI_INT, in, counts.data(), starts.data(), MPI_INT,
                               group);
       }},
      {"allreduce", [=] { return MPI_Allreduce(out, in, count, MPI_INT, MPI_SUM, group); }},
      {"alltoall", [=] { return MPI_Alltoall(out, count, MPI_INT, in, count, MPI_INT, group); }},
      {"alltoallv",
       [=] {
         return MPI_Alltoallv(out, counts.data(), starts.data(), MPI_INT, in, counts.data(),
                              starts.data(), MPI_INT, group);
       }},
      {"barrier", [=] { return MPI_Barrier(group); }},
      {"bcast", [=] { return MPI_Bcast(in, count, MPI_INT, 0, group); }},
      {"gather", [=] { return MPI_Gather(out, count, MPI_INT, in, count, MPI_INT, 0, group); }},
      {"reduce", [=] { return MPI_Reduce(out, in, count, MPI_INT, MPI_SUM, 0, group); }},
      {"reduce_scatter",
       [=] { return MPI_Reduce_scatter(out, in, parts.data(), MPI_INT, MPI_SUM, group); }},
      {"scan", [=] { return MPI_Scan(out, in, count, MPI_INT, MPI_SUM, group); }},
      {"scatter", [=] { return MPI_Scatter(out, count, MPI_INT, in, count, MPI_INT, 0, group); }}};
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::map<std::string, std::string> failing;
  for (const int ranks : {2, 3, 4}) {
    MPI_Comm group = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, rank < ranks ? 0 : MPI_UNDEFINED, rank, &group);
    if (group == MPI_COMM_NULL) continue;
    MPI_Comm_set_errhandler(group, MPI_ERRORS_RETURN);
    for (const std::string& size : std::vector<std::string>(argv + 1, argv + argc)) {
      for (const auto& [name, call] : calls_of(std::stoi(size) / 4, ranks, group)) {
        if (call() != MPI_SUCCESS) failing[name + " on " + std::to_string(ranks)] += " " + size;
      }
    }
  }
  for (const auto& [call, sizes] : failing) {
    if (rank == 0) std::printf("%s:%s\n", call.c_str(), sizes.c_str());
  }
  MPI_Finalize();
}
