#include "profiler/library.hpp"

#include <dlfcn.h>
#include <type_traits>

namespace hopmark::profiler {

MpiCalls library;

// Python loads its MPI library so that only the module that calls it can see it.
void* next_symbol(const char* name, const void* caller) {
  if (void* found = dlsym(RTLD_NEXT, name)) return found;
  Dl_info place{};
  void* file =
      dladdr(caller, &place) != 0 ? dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  return file != nullptr ? dlsym(file, name) : nullptr;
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
  take(group_translate_ranks, "PMPI_Group_translate_ranks");
  take(group_free, "PMPI_Group_free");
  take(topo_test, "PMPI_Topo_test");
  take(cartdim_get, "PMPI_Cartdim_get");
  take(graph_neighbors_count, "PMPI_Graph_neighbors_count");
  take(dist_graph_neighbors_count, "PMPI_Dist_graph_neighbors_count");
  take(get_library_version, "PMPI_Get_library_version");

  // A program has its own copy of the library's variables that it uses.
  const auto variable = [&](const char* name) {
    void* found = dlsym(RTLD_DEFAULT, name);
    return found != nullptr ? found : next_symbol(name, caller);
  };
#ifdef OPEN_MPI
  world = static_cast<MPI_Comm>(variable("ompi_mpi_comm_world"));
  byte = static_cast<MPI_Datatype>(variable("ompi_mpi_byte"));
  if (!has_all || world == nullptr) return false;
#else
  world = MPI_COMM_WORLD;
  byte = MPI_BYTE;
  // Of the libraries with MPI 5's standard handles, none has MPICH's own symbol.
  const bool has_other_handles =
      variable("ompi_mpi_comm_world") != nullptr ||
      (variable("MPI_Abi_get_version") != nullptr && variable("MPIR_Dup_fn") == nullptr);
  if (!has_all || has_other_handles) return false;
#endif
  return comm_rank(world, &world_rank) == MPI_SUCCESS &&
         comm_size(world, &world_size) == MPI_SUCCESS;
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

int MpiCalls::out_degree(MPI_Comm communicator) const {
  int kind = 0;
  int degree = 0;
  int unused = 0;
  topo_test(communicator, &kind);
  if (kind == MPI_CART && cartdim_get(communicator, &degree) == MPI_SUCCESS) return 2 * degree;
  if (kind == MPI_DIST_GRAPH) dist_graph_neighbors_count(communicator, &unused, &degree, &unused);
  if (kind == MPI_GRAPH && comm_rank(communicator, &unused) == MPI_SUCCESS)
    graph_neighbors_count(communicator, unused, &degree);
  return degree;
}

}  // namespace hopmark::profiler
