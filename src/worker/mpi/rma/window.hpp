#pragma once

#include <mpi.h>

#include <cstdint>
#include <memory>

#include <array>
#include <optional>
#include "mpi/team.hpp"

namespace hopmark::mpi {

// A window of the kind that the axis `window` names, with displacements in bytes.
class Window {
 public:
  // Throws Unsupported, with the library's message, if it cannot be made.
  Window(const MpiInputs& inputs, std::int64_t bytes);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  [[nodiscard]] MPI_Win get() const { return window_; }
  [[nodiscard]] std::uint8_t* memory() const { return memory_; }
  // The displacement of a rank's first byte.
  [[nodiscard]] MPI_Aint start_at(int rank) const {
    return addresses_ ? addresses_->at(static_cast<std::size_t>(rank)) : 0;
  }
  [[nodiscard]] bool is_unified() const;

  // Loads and stores of the own window, outside any epoch.
  void under_own_lock(const auto& access) const {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank_, 0, window_);
    access();
    MPI_Win_unlock(rank_, window_);
  }

 private:
  std::unique_ptr<void, int (*)(void*)> allocation_{nullptr, MPI_Free_mem};
  std::uint8_t* memory_ = nullptr;
  MPI_Win window_ = MPI_WIN_NULL;
  int rank_;
  std::optional<std::array<MPI_Aint, 2>> addresses_;  // of a dynamic window
};

}  // namespace hopmark::mpi
