#include "mpi/gpu_support.hpp"

#include <dlfcn.h>
#include <mpi.h>

#include "catalog/memory.hpp"
#include "engine/kernel.hpp"

namespace hopmark::mpi {

namespace {

#ifdef OPEN_MPI
constexpr bool is_open_mpi = true;
#else
constexpr bool is_open_mpi = false;
#endif

}  // namespace

// It is asked at run time, since the library may not be the build whose headers were used.
std::string why_not_gpu_aware() {
  const auto query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
  if (query == nullptr || query() != 0) return "";
  return std::string(
             "the library is not GPU-aware. Choose a build of it with CUDA, and turn that on with "
             "--env ") +
         (is_open_mpi ? "OMPI_MCA_opal_cuda_support=1" : "MPIR_CVAR_ENABLE_GPU=1") + " if need be";
}

void require_call_for_gpu(const Case& which) {
  if (!is_open_mpi || (memory_of(which) != "cuda" && memory_of(which, true) != "cuda")) return;
  if (which.has(axis::op) && !which.has(axis::op("put")) && !which.has(axis::op("get")))
    throw Unsupported("Open MPI has no accumulates or atomics in GPU memory. Use memory=managed");
  const bool sums =
      which.benchmark.find("reduce") != std::string::npos || which.benchmark == "coll.scan";
  if ((sums && !which.has(axis::mode("blocking"))) || which.has(axis::call("reduce")) ||
      which.has(axis::call("allreduce"))) {
    throw Unsupported(
        "Open MPI has no nonblocking reductions in GPU memory. Use mode=blocking, or "
        "memory=managed");
  }
}

}  // namespace hopmark::mpi
