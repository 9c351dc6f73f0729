#include "profiler/library.hpp"

#include <dlfcn.h>
#include <link.h>
#include <array>
#include <cstring>
#include <string_view>
#include <type_traits>

namespace hopmark::profiler {

MpiCalls library;

namespace {

const void* file_base_of(const void* address) {
  Dl_info place{};
  return dladdr(address, &place) != 0 ? place.dli_fbase : nullptr;
}

// In a loaded file or in what it depends on, but not in the profiler.
void* symbol_seen_from(const char* path, const char* name) {
  void* file = path != nullptr ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  void* found = file != nullptr ? dlsym(file, name) : nullptr;
  return found != nullptr && file_base_of(found) != file_base_of(&library) ? found : nullptr;
}

// Those whose names start with libmpi, as those of all MPI libraries and their bindings do.
struct LoadedMpiFiles {
  LoadedMpiFiles() { dl_iterate_phdr(add, this); }
  static int add(dl_phdr_info* file, std::size_t /*size*/, void* data) {
    auto& files = *static_cast<LoadedMpiFiles*>(data);
    if (std::string_view(basename(file->dlpi_name)).starts_with("libmpi"))
      files.paths[files.count++] = file->dlpi_name;
    return files.count == files.paths.size() ? 1 : 0;
  }

  std::array<const char*, 16> paths{};
  std::size_t count = 0;
};

}  // namespace

// Python loads its MPI library so that only the module that calls it can see it.
void* next_symbol(const char* name, const void* caller) {
  if (void* found = dlsym(RTLD_NEXT, name)) return found;
  if (Dl_info place{}; caller != nullptr && dladdr(caller, &place) != 0) {
    if (void* found = symbol_seen_from(place.dli_fname, name)) return found;
  }
  for (const char* path : LoadedMpiFiles().paths) {
    if (void* found = symbol_seen_from(path, name)) return found;
  }
  return nullptr;
}

bool MpiCalls::find(const void* caller) {
  bool has_all = true;
  const auto take = [&](auto& function, const char* name) {
    function =
        reinterpret_cast<std::remove_reference_t<decltype(function)>>(next_symbol(name, caller));
    has_all = has_all && function != nullptr;
  };
  take(type_size, "PMPI_Type_size_x");
  take(get_elements, "PMPI_Get_elements_x");
  take(comm_size, "PMPI_Comm_size");
  take(comm_rank, "PMPI_Comm_rank");
  take(comm_test_inter, "PMPI_Comm_test_inter");
  take(comm_group, "PMPI_Comm_group");
  take(comm_remote_group, "PMPI_Comm_remote_group");
  take(win_get_group, "PMPI_Win_get_group");
  take(group_size, "PMPI_Group_size");
  take(group_rank, "PMPI_Group_rank");
  take(group_translate_ranks, "PMPI_Group_translate_ranks");
  take(group_free, "PMPI_Group_free");
  take(topo_test, "PMPI_Topo_test");
  take(cartdim_get, "PMPI_Cartdim_get");
  take(graph_neighbors_count, "PMPI_Graph_neighbors_count");
  take(dist_graph_neighbors_count, "PMPI_Dist_graph_neighbors_count");
  take(get_library_version, "PMPI_Get_library_version");
  const bool has_needed = has_all;
#ifdef MPI_SESSION_NULL
  // An older library of the same kind lacks it, and then has no sessions.
  take(group_from_session_pset, "PMPI_Group_from_session_pset");
#endif

  // A program has its own copy of the library's variables that it uses.
  const auto variable = [&](const char* name) {
    void* found = dlsym(RTLD_DEFAULT, name);
    return found != nullptr ? found : next_symbol(name, caller);
  };
#ifdef OPEN_MPI
  world = static_cast<MPI_Comm>(variable("ompi_mpi_comm_world"));
  byte = static_cast<MPI_Datatype>(variable("ompi_mpi_byte"));
  return has_needed && world != nullptr;
#else
  world = MPI_COMM_WORLD;
  byte = MPI_BYTE;
  // Of the libraries with MPI 5's standard handles, none has MPICH's own symbol.
  const bool has_other_handles =
      variable("ompi_mpi_comm_world") != nullptr ||
      (variable("MPI_Abi_get_version") != nullptr && variable("MPIR_Dup_fn") == nullptr);
  return has_needed && !has_other_handles;
#endif
}

// With a count of 0, the type need not be valid.
std::int64_t MpiCalls::bytes_of(std::int64_t count, MPI_Datatype type) const {
  MPI_Count each = 0;
  return count > 0 && type_size(type, &each) == MPI_SUCCESS ? count * each : 0;
}

std::int64_t MpiCalls::bytes_received(const MPI_Status& status) const {
  MPI_Count bytes = 0;
  return get_elements(&status, byte, &bytes) == MPI_SUCCESS && bytes > 0 ? bytes : 0;
}

int MpiCalls::own_rank_in(MPI_Comm communicator) const {
  int rank = 0;
  comm_rank(communicator, &rank);
  return rank;
}

int MpiCalls::out_degree(MPI_Comm communicator) const {
  int kind = 0;
  int degree = 0;
  int unused = 0;
  topo_test(communicator, &kind);
  if (kind == MPI_CART && cartdim_get(communicator, &degree) == MPI_SUCCESS) return 2 * degree;
  if (kind == MPI_DIST_GRAPH) dist_graph_neighbors_count(communicator, &unused, &degree, &unused);
  if (kind == MPI_GRAPH) graph_neighbors_count(communicator, own_rank_in(communicator), &degree);
  return degree;
}

}  // namespace hopmark::profiler
