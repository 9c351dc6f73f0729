// `more_calls PART` makes, on two ranks, the known calls of one part of MPI. It prints "lacking"
// where the library has no such part.
#include <dlfcn.h>
#include <mpi.h>
#include <sys/mman.h>
#if defined(OPEN_MPI)
#include <mpi-ext.h>
#endif

#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <map>
#include <string>
#include <thread>

#if MPI_VERSION < 4 && defined(OPEN_MPI)
#define LACKS_LARGE_COUNTS
extern "C" [[gnu::weak]] int MPI_Send_c();  // NOLINT(readability-identifier-naming)
#endif

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it knows few of these calls
namespace {

std::array<double, 1024> out;
std::array<double, 1024> in;

void pause_ms(int milliseconds) {
  std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

void wait_for(MPI_Request& request) { MPI_Wait(&request, MPI_STATUS_IGNORE); }

#if MPI_VERSION >= 4
void large_counts(int rank) {
  for (int step = 0; step < 100; ++step)
    MPI_Allreduce_c(out.data(), in.data(), 16, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) MPI_Send_c(out.data(), 5, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
  if (rank == 1) MPI_Recv_c(in.data(), 9, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  const std::array<MPI_Count, 2> counts{3, 3};
  const std::array<MPI_Aint, 2> places{0, 3};
  MPI_Alltoallv_c(out.data(), counts.data(), places.data(), MPI_DOUBLE, in.data(), counts.data(),
                  places.data(), MPI_DOUBLE, MPI_COMM_WORLD);
  // Among one rank nothing is copied, so it takes no memory.
  constexpr MPI_Count beyond_int = 5'000'000'000;
  void* untouched =
      mmap(nullptr, beyond_int, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  MPI_Bcast_c(untouched, beyond_int, MPI_BYTE, 0, MPI_COMM_SELF);
}
#endif

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
constexpr auto allreduce_init = MPI_Allreduce_init;
#elif defined(OMPI_HAVE_MPI_EXT_PCOLLREQ)
constexpr auto allreduce_init = MPIX_Allreduce_init;
#else
#define LACKS_PERSISTENT_COLLECTIVES
#endif

#ifndef LACKS_PERSISTENT_COLLECTIVES
void persistent_collective(int /*rank*/) {
  MPI_Request request = MPI_REQUEST_NULL;
  allreduce_init(out.data(), in.data(), 4, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL,
                 &request);
  for (int step = 0; step < 7; ++step) {
    MPI_Start(&request);
    wait_for(request);
  }
  MPI_Request_free(&request);
}
#endif

// The library serves these with other calls, which must not count.
void files(int rank) {
  MPI_File file = MPI_FILE_NULL;
  MPI_File_open(MPI_COMM_WORLD, "no/such/file", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
  MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                MPI_INFO_NULL, &file);
  MPI_File_write_at_all(file, rank * MPI_Offset{800}, out.data(), 100, MPI_DOUBLE,
                        MPI_STATUS_IGNORE);
  MPI_File_sync(file);
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_File_iread(file, in.data(), 10, MPI_DOUBLE, &request);
  wait_for(request);
  MPI_File_close(&file);
}

void creation(int /*rank*/) {
  MPI_Group all = MPI_GROUP_NULL;
  MPI_Comm_group(MPI_COMM_WORLD, &all);
  MPI_Comm made = MPI_COMM_NULL;
  MPI_Comm_create_group(MPI_COMM_WORLD, all, 0, &made);
  MPI_Win window = MPI_WIN_NULL;
  void* base = nullptr;
  MPI_Win_allocate_shared(64, 1, MPI_INFO_NULL, made, &base, &window);
  MPI_Win_free(&window);
  MPI_Comm_free(&made);
}

// Rank 0 polls for 0.2 s, and then waits as long for a request that may have the same handle.
void polling(int rank) {
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank == 1) pause_ms(200);
  MPI_Iallreduce(out.data(), in.data(), 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
  for (int is_done = 0; is_done == 0;) MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
  if (rank == 1) pause_ms(200);
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_idup(MPI_COMM_WORLD, &copy, &request);
  wait_for(request);
}

#ifdef MPI_SESSION_NULL
// Without MPI_Init. The second session outlives the first, and its ranks are in reverse.
void sessions() {
  std::array<MPI_Session, 2> both{};
  for (MPI_Session& each : both) MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &each);
  MPI_Group all = MPI_GROUP_NULL;
  MPI_Group reversed = MPI_GROUP_NULL;
  MPI_Group_from_session_pset(both[1], "mpi://WORLD", &all);
  MPI_Comm world = MPI_COMM_NULL;
  MPI_Comm_create_from_group(all, "more_calls", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &world);
  const std::array order{1, 0};
  MPI_Group_incl(all, 2, order.data(), &reversed);
  MPI_Comm communicator = MPI_COMM_NULL;
  MPI_Comm_create(world, reversed, &communicator);
  int rank = 0;
  MPI_Comm_rank(communicator, &rank);
  if (rank == 0) MPI_Send(out.data(), 3, MPI_DOUBLE, 1, 0, communicator);
  if (rank == 1) MPI_Recv(in.data(), 3, MPI_DOUBLE, 0, 0, communicator, MPI_STATUS_IGNORE);
  MPI_Session_finalize(both.data());
  for (int step = 0; step < 10; ++step)
    MPI_Allreduce(out.data(), in.data(), 1, MPI_DOUBLE, MPI_SUM, communicator);
  for (MPI_Comm each : {communicator, world}) MPI_Comm_free(&each);
  for (MPI_Group each : {reversed, all}) MPI_Group_free(&each);
  MPI_Session_finalize(&both[1]);
}
#endif

void through_own_handle() {
  Dl_info place{};
  dladdr(dlsym(RTLD_DEFAULT, "PMPI_Get_version"), &place);
  void* library = dlopen(place.dli_fname, RTLD_NOW);
  reinterpret_cast<decltype(&MPI_Init)>(dlsym(library, "MPI_Init"))(nullptr, nullptr);
  reinterpret_cast<decltype(&MPI_Finalize)>(dlsym(library, "MPI_Finalize"))();
}

void sleeping(int /*rank*/) {
  pause_ms(300);
  MPI_Barrier(MPI_COMM_WORLD);
}

void lingering(int /*rank*/) {
  for (int tries = 0; tries < 2000 && !std::filesystem::exists("go"); ++tries) pause_ms(10);
  MPI_Barrier(MPI_COMM_WORLD);
}

void killed(int /*rank*/) {
  MPI_Barrier(MPI_COMM_WORLD);
  std::raise(SIGKILL);
}

}  // namespace
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

int main(int argc, char** argv) {
  std::map<std::string, void (*)()> whole_programs{{"nothing", [] {}},
                                                   {"handle", through_own_handle}};
  std::map<std::string, void (*)(int)> parts{{"files", files},         {"creation", creation},
                                             {"polling", polling},     {"sleeping", sleeping},
                                             {"lingering", lingering}, {"killed", killed}};
#ifdef MPI_SESSION_NULL
  whole_programs["sessions"] = sessions;
#endif
#if MPI_VERSION >= 4
  parts["large"] = large_counts;
#endif
#ifdef LACKS_LARGE_COUNTS
  parts["asking"] = [](int /*rank*/) { std::puts(&MPI_Send_c != nullptr ? "there" : "absent"); };
#endif
#ifndef LACKS_PERSISTENT_COLLECTIVES
  parts["persistent"] = persistent_collective;
#endif
  const std::string name = argc > 1 ? argv[1] : "";
  if (const auto program = whole_programs.find(name); program != whole_programs.end()) {
    program->second();
    return 0;
  }
  if (!parts.contains(name)) return std::puts("lacking") >= 0 ? 0 : 1;
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  parts[name](rank);
  MPI_Finalize();
}
