#pragma once

#include <mpi.h>

#include <utility>

namespace hopmark::mpi {

// Owns an MPI handle. MPICH's handles are all ints, so `release` tells the kinds apart.
template <class Raw, int (*release)(Raw*)>
class Handle {
 public:
  Handle() = default;
  explicit Handle(Raw raw) : raw_(raw), owns_(true) {}
  Handle(Handle&& other) noexcept : raw_(other.raw_), owns_(std::exchange(other.owns_, false)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(raw_, other.raw_);
    std::swap(owns_, other.owns_);
    return *this;
  }
  ~Handle() {
    if (owns_) release(&raw_);
  }

  [[nodiscard]] Raw get() const { return raw_; }
  // For the call that makes the handle, or that updates it.
  Raw* address() {
    owns_ = true;
    return &raw_;
  }

 private:
  Raw raw_{};
  bool owns_ = false;
};

using Communicator = Handle<MPI_Comm, MPI_Comm_free>;
using Datatype = Handle<MPI_Datatype, MPI_Type_free>;
using Group = Handle<MPI_Group, MPI_Group_free>;
using PersistentRequest = Handle<MPI_Request, MPI_Request_free>;

}  // namespace hopmark::mpi
