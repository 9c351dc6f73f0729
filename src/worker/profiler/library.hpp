#pragma once

#include <cstdint>
#include "profiler/mpi_headers.hpp"

namespace hopmark::profiler {

// The application's MPI library. The profiler is not linked with one: it is also loaded into
// launchers, shells and programs of other libraries, and must do no harm there.
struct MpiCalls {
  decltype(&PMPI_Type_size_x) type_size;
  decltype(&PMPI_Get_elements_x) get_elements;
  decltype(&PMPI_Comm_size) comm_size;
  decltype(&PMPI_Comm_rank) comm_rank;
  decltype(&PMPI_Comm_test_inter) comm_test_inter;
  decltype(&PMPI_Comm_group) comm_group;
  decltype(&PMPI_Comm_remote_group) comm_remote_group;
  decltype(&PMPI_Win_get_group) win_get_group;
  decltype(&PMPI_Group_size) group_size;
  decltype(&PMPI_Group_rank) group_rank;
  decltype(&PMPI_Group_translate_ranks) group_translate_ranks;
  decltype(&PMPI_Group_free) group_free;
  decltype(&PMPI_Topo_test) topo_test;
  decltype(&PMPI_Cartdim_get) cartdim_get;
  decltype(&PMPI_Graph_neighbors_count) graph_neighbors_count;
  decltype(&PMPI_Dist_graph_neighbors_count) dist_graph_neighbors_count;
  decltype(&PMPI_Get_library_version) get_library_version;
#ifdef MPI_SESSION_NULL
  decltype(&PMPI_Group_from_session_pset) group_from_session_pset;
#endif
  MPI_Comm world;  // valid only after MPI_Init, which a program of sessions never calls
  MPI_Datatype byte;
  int world_rank;
  int world_size;

  // Returns false if the library is of another kind than mpi.h describes; only
  // `get_library_version` may be used then.
  bool find(const void* caller);
  [[nodiscard]] std::int64_t bytes_of(std::int64_t count, MPI_Datatype type) const;
  [[nodiscard]] std::int64_t bytes_received(const MPI_Status& status) const;
  [[nodiscard]] int ranks_of(MPI_Comm communicator) const {
    int size = world_size;
    if (communicator != world) comm_size(communicator, &size);
    return size;
  }
  [[nodiscard]] int own_rank_in(MPI_Comm communicator) const;
  [[nodiscard]] bool joins_two_groups(MPI_Comm communicator) const {
    int is_inter = 0;
    if (communicator != world) comm_test_inter(communicator, &is_inter);
    return is_inter != 0;
  }
  // How many neighbours a rank sends to.
  [[nodiscard]] int out_degree(MPI_Comm communicator) const;
};

extern MpiCalls library;

// The definition that `caller` would have reached without the profiler; null if there is none.
// `caller` may be null.
void* next_symbol(const char* name, const void* caller);

}  // namespace hopmark::profiler
