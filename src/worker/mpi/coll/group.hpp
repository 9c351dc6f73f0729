#pragma once

#include <optional>
#include "mpi/team.hpp"

namespace hopmark::mpi {

// This rank's communicator, among as many as the axis `groups` asks for.
class CollectiveGroup {
 public:
  explicit CollectiveGroup(const MpiInputs& inputs) : whole_(inputs.team) {
    const std::int64_t groups = inputs.which.number_or(axis::groups, 1);
    if (groups == 1) return;
    number_ = static_cast<int>(whole_.rank() * groups / whole_.size());
    Communicator part;
    MPI_Comm_split(whole_.communicator(), number_, whole_.rank(), part.address());
    part_.emplace(std::move(part));
  }

  MpiTeam& team() { return part_ ? *part_ : whole_; }
  // So that data from another group fails the check.
  [[nodiscard]] Pattern own(Pattern pattern) const { return pattern.derive(number_); }

 private:
  MpiTeam& whole_;
  std::optional<MpiTeam> part_;
  int number_ = 0;
};

}  // namespace hopmark::mpi
