#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <type_traits>
#include "profiler/library.hpp"

namespace hopmark::profiler {

constexpr int most_calls = 128;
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
  int ranks;
  std::int64_t count;
  std::int64_t sizes;
  std::int64_t bytes;
  std::uint64_t ticks;
};

struct Traffic {
  std::int64_t count;
  std::int64_t bytes;
};

// What waiting for a request is for.
struct Pending {
  std::uintptr_t request = 0;
  Shape shape{};
  bool is_receive = false;
  Totals* collective = nullptr;  // which takes the time of the wait
};

// One thread's counts. Their size is fixed, and all zeros is their start. Only the pages that are
// touched take memory. A thread that ends leaves them to the next that starts.
struct Counters {
  // Null if there is no memory for them.
  static Counters* of_this_thread();
  static Counters* first();

  Totals& totals_of(int call, Shape shape);
  // `rank` is of the communicator or the window.
  void add_traffic(MPI_Comm communicator, int rank, std::int64_t bytes);
  void add_window_traffic(MPI_Win window, int rank, std::int64_t bytes, bool is_fetched);
  void add_world_traffic(int rank, std::int64_t bytes, bool is_fetched = false) const;
  int world_rank_of(MPI_Comm communicator, int rank);
  int ranks_of_window(MPI_Win window);
  // Requests take each other's places, which costs a wait only its size.
  Pending& place_of(std::uintptr_t request) { return pending[hashed(request)]; }

  struct Translation {
    std::uintptr_t handle;
    int rank;
    int world_rank;
    int ranks;
    std::uint64_t generation;
  };
  static constexpr int hash_bits = 10;
  static std::size_t hashed(std::uintptr_t value) {
    return value * 0x9e3779b97f4a7c15 >> (64 - hash_bits);
  }
  const Translation& translate(std::uintptr_t handle, int rank, const auto& group_of);

  Counters* next;
  std::atomic<bool> is_taken;
  Traffic* traffic;   // to each rank of the world, and then from each
  Shape last_access;  // of a window
  std::array<Pending, 1 << hash_bits> pending;
  std::array<Translation, 1 << hash_bits> translations;
  std::array<std::array<std::array<Totals, communicator_sizes>, size_classes>, most_calls> totals;
};

// A freed handle may come back for other ranks.
void forget_translations();

inline std::uintptr_t word_of(auto handle) {
  if constexpr (std::is_pointer_v<decltype(handle)>) {
    return reinterpret_cast<std::uintptr_t>(handle);
  } else {
    return static_cast<std::uint32_t>(handle);
  }
}

}  // namespace hopmark::profiler
