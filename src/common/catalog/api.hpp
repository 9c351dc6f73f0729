#pragma once

#include <array>
#include <string>
#include <string_view>

namespace hopmark {

// A programming interface that workers can be built for. Code asks its row, never its name.
struct Api {
  std::string_view name;             // in records, and in its worker's file name
  std::string_view title;            // for people
  std::string_view trial_benchmark;  // what `doctor` runs
  std::string_view transfer;         // what one operation of that is called
  bool has_messages = false;         // which scans, searches and the hardware floor need
  bool lists_variables = false;      // through MPI_T
  bool has_symmetric_heap = false;
  bool is_optional = false;  // the default suite goes on if its worker cannot start

  bool operator==(const Api& other) const { return name == other.name; }
};

inline constexpr Api mpi_api{"mpi", "MPI", "p2p.pingpong", "message", true, true, false, false};
inline constexpr Api shmem_api{"shmem", "OpenSHMEM", "shmem.put", "put", false, false, true, true};

// In the order in which a round launches them.
inline constexpr std::array apis{mpi_api, shmem_api};

}  // namespace hopmark
