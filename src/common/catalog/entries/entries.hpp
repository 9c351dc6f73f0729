#pragma once

#include <algorithm>
#include <climits>

#include "base/units.hpp"
#include "catalog/catalog.hpp"
#include "catalog/datatype.hpp"

// The catalog's entries, and the axes that several have. Each entry has a kernel under src/mpi or
// src/shmem.
namespace hopmark {

std::vector<Benchmark> p2p_entries();
std::vector<Benchmark> rma_entries();
std::vector<Benchmark> shmem_entries();
std::vector<Benchmark> coll_entries();
std::vector<Benchmark> startup_entries();

inline Axis choice_axis(ChoiceAxis axis, std::string help) {
  return {.name = axis, .help = std::move(help), .choices = split_at_blanks(axis.values)};
}

inline Axis size_axis(std::string defaults) {
  return {.name = axis::size, .help = "bytes in one operation", .defaults = std::move(defaults)};
}

inline Axis peer_axis() {
  return {
      .name = axis::peer,
      .help =
          "rank 0's partner (default: one rank at each distance, such as same cache or other host)",
      .least = 1,
      .ranks = RankUse{1, 1}};
}

inline Axis pairs_axis() {
  return {.name = axis::pairs,
          .help = "pairs that communicate at once (default: as many as the ranks allow)",
          .least = 1,
          .ranks = RankUse{2, 0},
          .multiplies_transfers = true};
}

inline Axis ranks_axis() {
  return {.name = axis::ranks,
          .help = "how many of the ranks take part (default: all)",
          .least = 2,
          .ranks = RankUse{1, 0},
          .multiplies_transfers = true};
}

inline Axis direction_axis() {
  return choice_axis(axis::direction, "one way, or both at once and added up");
}

// How many of the case's messages fit in `bytes`; at least one.
inline std::int64_t messages_within(std::int64_t bytes, const Case& which) {
  const std::int64_t size = std::max<std::int64_t>(1, which.number(axis::size));
  return std::max<std::int64_t>(1, bytes / size / which.number_or(axis::stride, 1));
}

inline Axis depth_axis() {
  return {.name = axis::depth,
          .help = "messages in flight (the default is lowered to fit 1 GiB)",
          .defaults = "64",
          .least = 1,
          .most_by_default = [](const Case& which) { return messages_within(gibi, which); }};
}

inline UnsupportedReason unless_fits_int(std::int64_t count, const std::string& what) {
  if (count <= INT_MAX) return std::nullopt;
  return what + " does not fit an int";
}

inline UnsupportedReason unless_whole_elements(const Case& which) {
  const std::int64_t size = which.number(axis::size);
  const std::int64_t each = bytes_of(element_type_of(which));
  if (size == 0 || size % each != 0) {
    return "the size must be one or more elements of " +
           counted(static_cast<std::size_t>(each), "byte", "bytes");
  }
  return unless_fits_int(size / each, "the number of elements");
}

}  // namespace hopmark
