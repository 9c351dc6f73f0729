#include "mpi/rma/window.hpp"

#include <algorithm>
#include <array>

#include "base/units.hpp"
#include "mpi/gpu_support.hpp"

namespace hopmark::mpi {
namespace {

#ifdef OPEN_MPI
constexpr auto remedy =
    ". No enabled osc component may reach all ranks; across TCP, Open MPI 4 needs --env "
    "OMPI_MCA_osc=pt2pt";
#else
constexpr auto remedy = "";
#endif

std::string error_text(int code) {
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  return text.data();
}

}  // namespace

Window::Window(const MpiInputs& inputs, std::int64_t bytes) : rank_(inputs.team.rank()) {
  // Allocated windows may lie end to end; no two ranks are to share a cache line.
  const MPI_Aint size = round_up(std::max(bytes, guard_bytes), 64);
  const std::string& kind = inputs.which.choice(axis::window);
  MPI_Comm communicator = inputs.team.communicator();
  void* base = nullptr;
  if (Memory* own = memory_for_window(inputs, bytes > 0).second()) {
    base = own->take(size);
  } else if (kind != "allocate") {
    MPI_Alloc_mem(size, MPI_INFO_NULL, &base);
    allocation_.reset(base);
  }

  MPI_Comm_set_errhandler(communicator, MPI_ERRORS_RETURN);
  int code = MPI_SUCCESS;
  if (kind == "allocate") {
    code = MPI_Win_allocate(size, 1, MPI_INFO_NULL, communicator, &base, &window_);
  } else if (kind == "create") {
    code = MPI_Win_create(base, size, 1, MPI_INFO_NULL, communicator, &window_);
  } else {
    code = MPI_Win_create_dynamic(MPI_INFO_NULL, communicator, &window_);
  }
  MPI_Comm_set_errhandler(communicator, MPI_ERRORS_ARE_FATAL);

  // A window that only some ranks got is left alone: freeing it is collective.
  const std::string error = inputs.team.first_text(code == MPI_SUCCESS ? "" : error_text(code));
  if (!error.empty()) {
    throw Unsupported("MPI_Win_" + (kind == "dynamic" ? "create_dynamic" : kind) +
                      " failed: " + error + remedy);
  }
  memory_ = static_cast<std::uint8_t*>(base);
  if (kind == "dynamic") {
    MPI_Aint address = 0;
    MPI_Win_attach(window_, base, size);
    MPI_Get_address(base, &address);
    // Only pairs have dynamic windows.
    addresses_ = inputs.team.combine(std::array{address, address},
                                     [](const auto& first, const auto& second) {
                                       return std::array{first[0], second[1]};
                                     });
  }
}

Window::~Window() {
  if (addresses_) MPI_Win_detach(window_, memory_);
  MPI_Win_free(&window_);
}

bool Window::is_unified() const {
  int* model = nullptr;
  int found = 0;
  MPI_Win_get_attr(window_, MPI_WIN_MODEL, &model, &found);
  return found != 0 && *model == MPI_WIN_UNIFIED;
}

}  // namespace hopmark::mpi
