#include "catalog/exchange.hpp"

#include <algorithm>
#include <numeric>
#include <random>

namespace hopmark {
namespace {

int dimensions_of(const Case& which) {
  if (which.has(axis::pattern("ring"))) return 1;
  return which.has(axis::pattern("halo2d")) ? 2 : 3;
}

int ranks_in(const Case& which) {
  return static_cast<int>(std::clamp<std::int64_t>(which.number_or(axis::ranks, 2), 2, INT32_MAX));
}

// The grid wraps around, and its last dimension runs fastest, as in MPI_Cart_create.
Neighbours halo_of(const Case& which, int rank) {
  Neighbours found;
  int stride = ranks_in(which);
  for (const int extent : grid_of(ranks_in(which), dimensions_of(which))) {
    if (extent == 1) continue;
    stride /= extent;
    const int place = rank / stride % extent;
    const auto shifted = [&](int by) {
      return rank + ((place + extent + by) % extent - place) * stride;
    };
    for (const int by : {1, -1}) {
      const auto step = static_cast<int>(found.out.size());
      found.out.push_back({shifted(by), step, which.number(axis::size)});
      found.in.push_back({shifted(-by), step, which.number(axis::size)});
    }
  }
  return found;
}

// Each step is a ring through all ranks in a random order. std::shuffle would give other orders
// with another C++ library.
Neighbours random_partners_of(const Case& which, int rank) {
  Neighbours found;
  std::mt19937_64 random(static_cast<std::uint64_t>(which.number(axis::seed)));
  std::vector<int> ring(static_cast<std::size_t>(ranks_in(which)));
  std::iota(ring.begin(), ring.end(), 0);
  for (int step = 0; step < which.number(axis::partners); ++step) {
    for (std::size_t left = ring.size(); left > 1; --left)
      std::swap(ring[left - 1], ring[random() % left]);
    const auto place = static_cast<std::size_t>(std::ranges::find(ring, rank) - ring.begin());
    found.out.push_back({ring[(place + 1) % ring.size()], step, which.number(axis::size)});
    found.in.push_back(
        {ring[(place + ring.size() - 1) % ring.size()], step, which.number(axis::size)});
  }
  return found;
}

}  // namespace

// MPI_Dims_create gives different grids in different libraries.
// NOLINTNEXTLINE(misc-no-recursion): once for each dimension
std::vector<int> grid_of(int ranks, int dimensions) {
  if (dimensions == 1) return {ranks};
  std::vector<int> best(static_cast<std::size_t>(dimensions), 1);
  best.front() = ranks;
  for (int shortest = 1; shortest <= ranks / shortest; ++shortest) {
    if (ranks % shortest != 0) continue;
    std::vector<int> grid = grid_of(ranks / shortest, dimensions - 1);
    grid.push_back(shortest);
    if (std::ranges::is_sorted(grid, std::greater())) best = std::min(best, grid);
  }
  return best;
}

double messages_per_rank(const Case& which) {
  if (which.has(axis::digest)) return 1;
  if (which.has(axis::partners)) return static_cast<double>(which.number_or(axis::partners, 1));
  const std::vector<int> grid = grid_of(ranks_in(which), dimensions_of(which));
  return 2 * static_cast<double>(std::ssize(grid) - std::ranges::count(grid, 1));
}

Neighbours neighbours_of(const Case& which, int rank) {
  return which.has(axis::pattern("random")) ? random_partners_of(which, rank)
                                            : halo_of(which, rank);
}

}  // namespace hopmark
