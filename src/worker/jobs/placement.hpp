#pragma once

#include <vector>

#include "buffers/memories.hpp"
#include "engine/batches.hpp"
#include "engine/library.hpp"
#include "protocol/job.hpp"
#include "protocol/json.hpp"
#include "protocol/records.hpp"

namespace hopmark {

// The launcher's word for this rank's place among those of its host.
std::optional<std::size_t> place_on_host();

// Gives each rank a core of its own, where the launcher has left them all free to use the same.
class Pinning {
 public:
  // Before the library starts, so that its memory lies near the core. The launcher's word for the
  // rank's place on its host is a guess that `settle` corrects.
  explicit Pinning(std::vector<int> cpus);
  void settle(Team& world) const;

 private:
  std::vector<int> cpus_;  // in the order in which ranks take them
};

// Throws UserError in a world of one rank.
void require_two_ranks(const Team& world);

// What a rank knows without asking the others.
RankContext context_of(Library& library, bool oversubscribe);
// As text, in which it travels to the rank that reports, and back from that.
Json describe_rank(Library& library, const Memories& memories);
record::Rank rank_described(const Json& description, int rank);
record::Launch describe_launch(const Library& library, const RankContext& context, const Job& job,
                               int ranks);

// Where the ranks are.
struct WorldLayout {
  RankContext context;
  std::vector<record::Rank> ranks{};  // on rank 0 only
  std::vector<std::int64_t> peers{};
  int ranks_on_machine = 0;
  int ranks_on_gpu = 1;
};

// Throws the same UserError on all ranks if they cannot measure.
WorldLayout gather_layout(Library& library, const Memories& memories, bool oversubscribe);

}  // namespace hopmark
