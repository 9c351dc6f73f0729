#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <type_traits>
#include "profiler/library.hpp"

namespace hopmark::profiler {

// Holds any argument of an MPI call, and any library's handle.
using Word = std::uintptr_t;

Word word_of(auto handle) {
  if constexpr (std::is_pointer_v<decltype(handle)>) {
    return reinterpret_cast<Word>(handle);
  } else {
    return static_cast<std::uint32_t>(handle);
  }
}

template <class T>
T value_of(Word word) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<T>(word);  // NOLINT(performance-no-int-to-ptr)
  } else {
    return static_cast<T>(word);
  }
}

// Of the functions that the profiler takes the place of.
#define HOPMARK_CALL(number, name, ...) #name,
#define HOPMARK_OPERATION(operation)
constexpr auto call_names = std::to_array<const char*>({
#include <mpi_calls.inc>
});
#undef HOPMARK_CALL
#undef HOPMARK_OPERATION
constexpr std::size_t call_count = call_names.size();

// The starts of a persistent collective are counted apart from the call that made its request.
constexpr std::size_t starts_of(std::size_t call) { return call_count + call; }

// Class 0 has 0 bytes, and class k has up to 2^(k - 1).
constexpr int size_classes = 44;
// For each call and class. The last takes all further sizes of communicators together.
constexpr int communicator_sizes = 8;

// A call, as far as the profile tells calls apart.
struct Shape {
  std::int64_t size = 0;
  int ranks = 0;  // of its communicator or window; 0 if it has none
};

struct Totals {
  void add(Shape shape, std::int64_t more_bytes, std::uint64_t more_ticks) {
    ++count;
    sizes += shape.size;
    bytes += more_bytes;
    ticks += more_ticks;
  }

  int ranks;
  std::int64_t count;
  std::int64_t sizes;
  std::int64_t bytes;
  std::uint64_t ticks;
};

using CallTotals = std::array<std::array<Totals, communicator_sizes>, size_classes>;

struct Traffic {
  std::int64_t count;
  std::int64_t bytes;
};

// What waiting for a request is for.
struct Pending {
  Word request = 0;
  Shape shape{};
  bool is_receive = false;
  Totals* owner = nullptr;  // which takes the time of the wait; null for a point-to-point message
};

// One thread's counts. Their size has a bound, and all zeros is their start. A thread that ends
// leaves them to the next that starts.
struct Counters {
  // Null if there is no memory for them.
  static Counters* of_this_thread();
  static Counters* first();

  Totals& totals_of(std::size_t call, Shape shape);
  // With a rank of the world.
  void add_traffic(int rank, std::int64_t bytes, bool is_fetched = false) const;
  int world_rank_of(MPI_Comm communicator, int rank);
  int world_rank_in_window(MPI_Win window, int rank);
  int ranks_of_window(MPI_Win window);
  // Requests take each other's places, which costs a wait only its size.
  Pending& place_of(Word request) { return pending[hashed(request)]; }

  struct Translation {
    Word handle;
    int rank;
    int world_rank;
    int ranks;
    std::uint64_t generation;
  };
  static constexpr int hash_bits = 10;
  static std::size_t hashed(Word value) { return value * 0x9e3779b97f4a7c15 >> (64 - hash_bits); }
  const Translation& translate(Word handle, int rank, const auto& group_of);
  const Translation& translate_in_window(MPI_Win window, int rank);

  Counters* next;
  std::atomic<bool> is_taken;
  Traffic* traffic;      // to each rank of the world, and then from each
  Shape last_access;     // of a window
  int last_match_ranks;  // of the communicator in which a probe has matched a message
  std::array<Pending, 1 << hash_bits> pending;
  std::array<Translation, 1 << hash_bits> translations;
  std::array<CallTotals*, 2 * call_count> totals;  // null for a call that was never made
  CallTotals unreported;                           // for those that found no memory
};

// Whether some call was not counted for lack of memory.
bool has_lost_counts();

// A freed handle may come back for other ranks.
void forget_translations();

}  // namespace hopmark::profiler
