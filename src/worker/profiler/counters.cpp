#include "profiler/counters.hpp"

#include <pthread.h>
#include <algorithm>
#include <bit>
#include <cstdlib>
#include "profiler/world.hpp"

namespace hopmark::profiler {
namespace {

std::atomic<Counters*> all_counters;
std::atomic<std::uint64_t> current_generation = 1;
std::atomic<bool> lacked_memory;
[[gnu::tls_model("initial-exec")]] thread_local Counters* own_counters;

Counters* take_counters() {
  for (Counters* each = all_counters; each != nullptr; each = each->next) {
    if (!each->is_taken.exchange(true)) return each;
  }
  const std::size_t traffic_bytes =
      2 * static_cast<std::size_t>(library.world_size) * sizeof(Traffic);
  auto* made = static_cast<Counters*>(std::calloc(1, sizeof(Counters) + traffic_bytes));
  if (made == nullptr) {
    lacked_memory = true;
    return nullptr;
  }
  made->traffic = reinterpret_cast<Traffic*>(made + 1);
  made->is_taken = true;
  made->next = all_counters;
  while (!all_counters.compare_exchange_weak(made->next, made)) {
  }
  return made;
}

void leave_counters(void* counters) {
  own_counters = nullptr;
  static_cast<Counters*>(counters)->is_taken = false;
}

[[gnu::noinline]] Counters* first_use_in_thread() {
  static pthread_key_t key;
  static const bool has_key = pthread_key_create(&key, leave_counters) == 0;
  own_counters = take_counters();
  if (has_key) pthread_setspecific(key, own_counters);
  return own_counters;
}

[[gnu::noinline]] CallTotals* first_use_of_call(CallTotals& otherwise) {
  auto* made = static_cast<CallTotals*>(std::calloc(1, sizeof(CallTotals)));
  if (made == nullptr) lacked_memory = true;
  return made != nullptr ? made : &otherwise;
}

}  // namespace

Counters* Counters::of_this_thread() {
  return own_counters != nullptr ? own_counters : first_use_in_thread();
}

bool has_lost_counts() { return lacked_memory; }

Counters* Counters::first() { return all_counters; }

void forget_translations() { ++current_generation; }

Totals& Counters::totals_of(std::size_t call, Shape shape) {
  const std::size_t size_class =
      shape.size <= 0 ? 0
                      : 1 + static_cast<std::size_t>(
                                std::bit_width(static_cast<std::uint64_t>(shape.size - 1)));
  if (totals[call] == nullptr) totals[call] = first_use_of_call(unreported);
  auto& row = (*totals[call])[std::min<std::size_t>(size_class, size_classes - 1)];
  for (std::size_t index = 0; index + 1 < row.size(); ++index) {
    if (row[index].count == 0) row[index].ranks = shape.ranks;
    if (row[index].ranks == shape.ranks) return row[index];
  }
  return row.back();
}

const Counters::Translation& Counters::translate(Word handle, int rank, const auto& group_of) {
  Translation& known =
      translations[(hashed(handle) + static_cast<std::size_t>(rank)) % translations.size()];
  const std::uint64_t generation = current_generation.load(std::memory_order_relaxed);
  if (known.handle == handle && known.rank == rank && known.generation == generation) return known;
  known = {handle, rank, -1, 0, generation};
  MPI_Group group{};
  if (group_of(&group) != MPI_SUCCESS) return known;
  library.group_size(group, &known.ranks);
  known.world_rank = rank_in_world(group, rank);
  library.group_free(&group);
  return known;
}

int Counters::world_rank_of(MPI_Comm communicator, int rank) {
  if (communicator == library.world || rank < 0) return rank;
  return translate(word_of(communicator), rank,
                   [&](MPI_Group* group) {
                     return (library.joins_two_groups(communicator)
                                 ? library.comm_remote_group
                                 : library.comm_group)(communicator, group);
                   })
      .world_rank;
}

const Counters::Translation& Counters::translate_in_window(MPI_Win window, int rank) {
  return translate(word_of(window), rank,
                   [&](MPI_Group* group) { return library.win_get_group(window, group); });
}

int Counters::world_rank_in_window(MPI_Win window, int rank) {
  return rank < 0 ? rank : translate_in_window(window, rank).world_rank;
}

int Counters::ranks_of_window(MPI_Win window) { return translate_in_window(window, 0).ranks; }

// MPI_PROC_NULL and ranks outside the world are negative.
void Counters::add_traffic(int rank, std::int64_t bytes, bool is_fetched) const {
  if (rank < 0 || rank >= library.world_size) return;
  Traffic& total = traffic[rank + (is_fetched ? library.world_size : 0)];
  ++total.count;
  total.bytes += bytes;
}

}  // namespace hopmark::profiler
