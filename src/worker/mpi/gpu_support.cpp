#include "mpi/gpu_support.hpp"

#include <dlfcn.h>
#include <mpi.h>

#include "catalog/gpu_advice.hpp"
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
std::string why_not_gpu_aware(const std::string& version) {
  const auto query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
  if (query == nullptr || query() != 0) return "";
  return "the library is not GPU-aware. " + how_to_enable_gpus(version);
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

// In Open MPI each rank chooses a window's component by where its own part lies, and ranks that
// choose differently hang. So a part that no operation reaches is put where the target's is.
Memory& memory_for_window(const MpiInputs& inputs, bool is_target) {
  const Case& which = inputs.which;
  if (!is_open_mpi || which.has(axis::window("dynamic")) ||
      lies_on_gpu(memory_of(which)) == lies_on_gpu(memory_of(which, true)))
    return inputs.memory;
  const bool is_peer = !inputs.team.is_in_first_half();
  if (inputs.team.any(!is_peer && (is_target || inputs.like_peers == nullptr))) {
    throw Unsupported(
        "Open MPI has no window that lies on a GPU on one side only. Give both sides the same "
        "memory");
  }
  return is_peer ? inputs.memory : *inputs.like_peers;
}

}  // namespace hopmark::mpi
