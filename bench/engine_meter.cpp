// Preloaded into SimGrid, this counts what the engine costs the ranks other than 0: the bytes that
// it hands to MPI, and the most memory that the worker holds. The worst rank's go to METER_FILE.
#include <dlfcn.h>
#include <mpi.h>
#include <simgrid/actor.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#pragma weak sg_actor_self_get_pid
#pragma weak PMPI_Type_size
#pragma weak PMPI_Comm_size

namespace {

struct Cost {
  long bytes;
  long held;
  long most_held;
};

// By actor. The simulator is actor 0, and rank 0 is actor 1.
std::array<Cost, 1 << 14> costs;
bool has_started = false;

// dladdr is slow, and few places call.
bool is_in_simulator(const void* caller) {
  static std::array<std::pair<const void*, bool>, 100'003> known;
  auto& [address, answer] = known.at(reinterpret_cast<std::uintptr_t>(caller) % known.size());
  if (Dl_info place{}; std::exchange(address, caller) != caller) {
    answer = dladdr(caller, &place) == 0 || std::strstr(place.dli_fname, "libsimgrid") != nullptr;
  }
  return answer;
}

// Null for a call that the simulator has made.
Cost* cost_of(const void* caller) {
  if (!has_started || is_in_simulator(caller)) return nullptr;
  return &costs.at(static_cast<std::size_t>(sg_actor_self_get_pid()));
}

void count(const void* caller, int elements, MPI_Datatype type) {
  has_started = true;
  int each = 0;
  if (Cost* cost = cost_of(caller); cost != nullptr && PMPI_Type_size(type, &each) == MPI_SUCCESS)
    cost->bytes += long{elements} * each;
}

template <class Function>
Function* next(Function* /*own*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

struct alignas(16) Header {
  Cost* owner;
  long bytes;
};

[[gnu::destructor]] void report() {
  const char* path = std::getenv("METER_FILE");
  std::FILE* file = has_started && path != nullptr ? std::fopen(path, "w") : nullptr;
  if (file == nullptr) return;
  const auto worst = [](long Cost::*part) {
    return (*std::ranges::max_element(costs.begin() + 2, costs.end(), {}, part)).*part;
  };
  std::fprintf(file, "{\"bytes\": %ld, \"memory\": %ld}\n", worst(&Cost::bytes),
               worst(&Cost::most_held));
  std::fclose(file);
}

}  // namespace

void* operator new(std::size_t bytes) {
  auto* header = static_cast<Header*>(std::malloc(sizeof(Header) + bytes));
  *header = {cost_of(__builtin_return_address(0)), static_cast<long>(bytes)};
  if (Cost* cost = header->owner)
    cost->most_held = std::max(cost->most_held, cost->held += header->bytes);
  return header + 1;
}

void operator delete(void* memory) noexcept {
  if (memory == nullptr) return;
  Header* header = static_cast<Header*>(memory) - 1;
  if (header->owner != nullptr) header->owner->held -= header->bytes;
  std::free(header);
}

void operator delete(void* memory, std::size_t /*bytes*/) noexcept { operator delete(memory); }

// Only the engine calls these by their PMPI names.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

int PMPI_Send(const void* data, int elements, MPI_Datatype type, int to, int tag, MPI_Comm ranks) {
  count(__builtin_return_address(0), elements, type);
  return next(PMPI_Send, __func__)(data, elements, type, to, tag, ranks);
}

int PMPI_Recv(void* data, int elements, MPI_Datatype type, int from, int tag, MPI_Comm ranks,
              MPI_Status* status) {
  count(__builtin_return_address(0), elements, type);
  return next(PMPI_Recv, __func__)(data, elements, type, from, tag, ranks, status);
}

int PMPI_Gather(const void* mine, int elements, MPI_Datatype type, void* all, int each,
                MPI_Datatype each_type, int root, MPI_Comm ranks) {
  count(__builtin_return_address(0), elements, type);
  return next(PMPI_Gather, __func__)(mine, elements, type, all, each, each_type, root, ranks);
}

int PMPI_Scatter(const void* all, int each, MPI_Datatype each_type, void* mine, int elements,
                 MPI_Datatype type, int root, MPI_Comm ranks) {
  count(__builtin_return_address(0), elements, type);
  return next(PMPI_Scatter, __func__)(all, each, each_type, mine, elements, type, root, ranks);
}

int PMPI_Allgather(const void* mine, int elements, MPI_Datatype type, void* all, int each,
                   MPI_Datatype each_type, MPI_Comm ranks) {
  int size = 0;
  PMPI_Comm_size(ranks, &size);
  count(__builtin_return_address(0), size * each, each_type);
  return next(PMPI_Allgather, __func__)(mine, elements, type, all, each, each_type, ranks);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
