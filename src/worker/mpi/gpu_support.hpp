#pragma once

#include <string>

#include "catalog/case.hpp"
#include "mpi/team.hpp"

namespace hopmark::mpi {

// Empty if the library takes addresses on a GPU, or cannot say.
std::string why_not_gpu_aware(const std::string& version);
// Throws Unsupported for a call that the library documents as not taking them.
void require_call_for_gpu(const Case& which);

// Where this rank's part of a window is to lie. All ranks call it. Throws Unsupported.
Memory& memory_for_window(const MpiInputs& inputs, bool is_target);

}  // namespace hopmark::mpi
