#pragma once

#include <cstdint>
#include <vector>
#include "catalog/case.hpp"

namespace hopmark {

// One message of an exchange, as one of its two ranks sees it.
struct Transfer {
  int peer;
  int step;  // within one step, a rank sends at most one message and receives at most one
  std::int64_t bytes;
};

// Both in the order of their steps.
struct Neighbours {
  std::vector<Transfer> out;
  std::vector<Transfer> in;
};

constexpr std::int64_t most_partners = 1024;

// The extents of a grid of `ranks` that is as near to a cube as they allow, the longest first.
std::vector<int> grid_of(int ranks, int dimensions);

// For a case of p2p.exchange. One from a file counts as 1: its size is all that a rank moves.
double messages_per_rank(const Case& which);

// For a case of p2p.exchange whose pattern is no file.
Neighbours neighbours_of(const Case& which, int rank);

}  // namespace hopmark
