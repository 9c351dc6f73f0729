#pragma once

#include <string>

#include "catalog/catalog.hpp"
#include "catalog/selection.hpp"

namespace hopmark {

// The axes `memory` and `peer_memory`.

inline const std::string host_memory = "host";

// Of the ranks that start the transfers, or else of their peers.
std::string memory_of(const Case& which, bool is_peer = false);
// Pinned memory is the host's, but only a GPU's driver can make it.
inline bool lies_on_gpu(const std::string& memory) {
  return memory == "cuda" || memory == "managed";
}
bool lies_on_gpu(const Case& which);
bool needs_gpu(const Case& which);
bool needs_gpu(const Settings& settings);

// To the benchmarks of MPI that move data.
void add_memory_axes(Benchmark& benchmark);
// MPI_Win_allocate gives host memory, so other memory gets another default.
void choose_window_for_memory(Selection& selection);
UnsupportedReason unless_memory_suits(const Case& which);

}  // namespace hopmark
