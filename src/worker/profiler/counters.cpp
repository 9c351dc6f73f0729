#include "profiler/counters.hpp"

#include <pthread.h>
#include <algorithm>
#include <bit>
#include <cstdlib>

namespace hopmark::profiler {
namespace {

std::atomic<Counters*> all_counters;
std::atomic<std::uint64_t> current_generation = 1;
[[gnu::tls_model("initial-exec")]] thread_local Counters* own_counters;

Counters* take_counters() {
  for (Counters* each = all_counters; each != nullptr; each = each->next) {
    if (!each->is_taken.exchange(true)) return each;
  }
  const std::size_t traffic_bytes =
      2 * static_cast<std::size_t>(library.world_size) * sizeof(Traffic);
  auto* made = static_cast<Counters*>(std::calloc(1, sizeof(Counters) + traffic_bytes));
  if (made == nullptr) return nullptr;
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

}  // namespace

Counters* Counters::of_this_thread() {
  if (own_counters != nullptr) return own_counters;
  static pthread_key_t key;
  static const bool has_key = pthread_key_create(&key, leave_counters) == 0;
  own_counters = take_counters();
  if (has_key) pthread_setspecific(key, own_counters);
  return own_counters;
}

Counters* Counters::first() { return all_counters; }

void forget_translations() { ++current_generation; }

Totals& Counters::totals_of(int call, Shape shape) {
  const std::size_t size_class =
      shape.size <= 0 ? 0
                      : 1 + static_cast<std::size_t>(
                                std::bit_width(static_cast<std::uint64_t>(shape.size - 1)));
  auto& row =
      totals[static_cast<std::size_t>(call)][std::min<std::size_t>(size_class, size_classes - 1)];
  for (std::size_t index = 0; index + 1 < row.size(); ++index) {
    if (row[index].count == 0) row[index].ranks = shape.ranks;
    if (row[index].ranks == shape.ranks) return row[index];
  }
  return row.back();
}

const Counters::Translation& Counters::translate(std::uintptr_t handle, int rank,
                                                 const auto& group_of) {
  Translation& known =
      translations[(hashed(handle) + static_cast<std::size_t>(rank)) % translations.size()];
  const std::uint64_t generation = current_generation.load(std::memory_order_relaxed);
  if (known.handle == handle && known.rank == rank && known.generation == generation) return known;
  known = {handle, rank, -1, 0, generation};
  MPI_Group group{};
  MPI_Group world{};
  if (group_of(&group) != MPI_SUCCESS) return known;
  library.comm_group(library.world, &world);
  library.group_size(group, &known.ranks);
  library.group_translate_ranks(group, 1, &rank, world, &known.world_rank);
  library.group_free(&group);
  library.group_free(&world);
  return known;
}

int Counters::world_rank_of(MPI_Comm communicator, int rank) {
  if (communicator == library.world || rank < 0) return rank;
  return translate(word_of(communicator), rank,
                   [&](MPI_Group* group) {
                     int is_inter = 0;
                     library.comm_test_inter(communicator, &is_inter);
                     return (is_inter != 0 ? library.comm_remote_group : library.comm_group)(
                         communicator, group);
                   })
      .world_rank;
}

int Counters::ranks_of_window(MPI_Win window) {
  return translate(word_of(window), 0,
                   [&](MPI_Group* group) { return library.win_get_group(window, group); })
      .ranks;
}

// MPI_PROC_NULL and ranks outside the world are negative.
void Counters::add_world_traffic(int rank, std::int64_t bytes, bool is_fetched) const {
  if (rank < 0 || rank >= library.world_size) return;
  Traffic& total = traffic[rank + (is_fetched ? library.world_size : 0)];
  ++total.count;
  total.bytes += bytes;
}

void Counters::add_traffic(MPI_Comm communicator, int rank, std::int64_t bytes) {
  add_world_traffic(world_rank_of(communicator, rank), bytes);
}

void Counters::add_window_traffic(MPI_Win window, int rank, std::int64_t bytes, bool is_fetched) {
  if (rank < 0) return;
  const auto group_of = [&](MPI_Group* group) { return library.win_get_group(window, group); };
  add_world_traffic(translate(word_of(window), rank, group_of).world_rank, bytes, is_fetched);
}

}  // namespace hopmark::profiler
