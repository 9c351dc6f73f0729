#pragma once

#include <string>

#include "catalog/case.hpp"

namespace hopmark::mpi {

// Empty if the library takes addresses on a GPU, or cannot say.
std::string why_not_gpu_aware();
// Throws Unsupported for a call that the library documents as not taking them.
void require_call_for_gpu(const Case& which);

}  // namespace hopmark::mpi
