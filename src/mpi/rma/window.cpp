#include "mpi/rma/window.hpp"

#include <array>

#include "core/units.hpp"

namespace hopmark::mpi {
namespace {

std::string error_text(int code) {
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  return text.data();
}

}  // namespace

Window::Window(const MpiJob& job, std::int64_t bytes) : rank_(job.team.rank()) {
  // Allocated windows may lie end to end; no two ranks are to share a cache line.
  const MPI_Aint size = round_up(bytes, 64);
  const bool allocates = job.which.choice("window") == "allocate";
  MPI_Comm communicator = job.team.communicator();
  void* base = nullptr;
  if (!allocates) {
    MPI_Alloc_mem(size, MPI_INFO_NULL, &base);
    allocation_.reset(base);
  }

  MPI_Comm_set_errhandler(communicator, MPI_ERRORS_RETURN);
  const int code = allocates
                       ? MPI_Win_allocate(size, 1, MPI_INFO_NULL, communicator, &base, &window_)
                       : MPI_Win_create(base, size, 1, MPI_INFO_NULL, communicator, &window_);
  MPI_Comm_set_errhandler(communicator, MPI_ERRORS_ARE_FATAL);

  // A window that only some ranks got is left alone: freeing it is collective.
  const std::string error = job.team.first_text(code == MPI_SUCCESS ? "" : error_text(code));
  if (!error.empty()) {
    throw Unsupported((allocates ? "MPI_Win_allocate failed: " : "MPI_Win_create failed: ") +
                      error);
  }
  memory_ = static_cast<std::uint8_t*>(base);
}

bool Window::is_unified() const {
  int* model = nullptr;
  int found = 0;
  MPI_Win_get_attr(window_, MPI_WIN_MODEL, &model, &found);
  return found != 0 && *model == MPI_WIN_UNIFIED;
}

}  // namespace hopmark::mpi
