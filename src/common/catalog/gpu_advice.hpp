#pragma once

#include <string>

#include "base/text.hpp"

namespace hopmark {

// How to have the library with this version text take GPU memory, without a full stop.
inline std::string how_to_enable_gpus(const std::string& version) {
  const auto is = [lower = lower_case(version)](const char* name) {
    return lower.find(name) != std::string::npos;
  };
  if (is("cray mpich")) {
    return "Add --env MPICH_GPU_SUPPORT_ENABLED=1, and link the worker with the GTL library: load "
           "the module craype-accel-nvidia80 or its like, and run hopmark-add-worker again";
  }
  if (is("intel(r) mpi")) return "Add --env I_MPI_OFFLOAD=1";
  return std::string("Choose a build of it with CUDA, and turn that on with --env ") +
         (is("open mpi") ? "OMPI_MCA_opal_cuda_support=1" : "MPIR_CVAR_ENABLE_GPU=1") +
         " if need be";
}

}  // namespace hopmark
