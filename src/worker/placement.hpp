#pragma once

#include <vector>

#include "core/assignment.hpp"
#include "core/records.hpp"
#include "engine/batches.hpp"
#include "engine/library.hpp"

namespace hopmark {

// Gives each rank a core of its own, where the launcher has left them all free to use the same.
class Pinning {
 public:
  // Before the library starts, so that its memory lies near the core. The launcher's word for the
  // rank's place on its host is a guess that `settle` corrects.
  Pinning();
  void settle(Team& world) const;

 private:
  std::vector<int> cpus_;
};

// Throws UserError in a world of one rank.
void require_company(const Team& world);

// What a rank knows without asking the others.
Station station_of(Library& library, bool oversubscribe);
record::Rank whereabouts(Library& library);
record::Launch describe_launch(const Library& library, const Station& station,
                               const Assignment& assignment, int ranks);

// Where the ranks are, as all of them see it.
struct Survey {
  Station station;
  std::vector<record::Rank> ranks;
  int ranks_on_machine = 0;
};

// Throws the same UserError on all ranks if they cannot measure.
Survey survey(Library& library, bool oversubscribe);

}  // namespace hopmark
