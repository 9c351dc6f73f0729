#pragma once

#include "catalog/catalog.hpp"
#include "engine/library.hpp"

namespace hopmark {

// `mpirun -n 2 WORKER p2p.pingpong --sizes 1:4M`: prints the results of one launch.
int run_standalone(const Words& command, const Api& api, const LibraryStarter& start_library);

}  // namespace hopmark
