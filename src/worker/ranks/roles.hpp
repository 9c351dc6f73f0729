#pragma once

#include <optional>

#include "catalog/catalog.hpp"
#include "ranks/team.hpp"

namespace hopmark {

// Whom a rank addresses and who addresses it, by the case's shape and direction.
struct Roles {
  Roles(const Case& which, const Team& team) {
    if (find_benchmark(which.benchmark)->shape == Shape::ring) {
      target = team.next();
      origin = team.previous();
      return;
    }
    const bool both = which.has(axis::direction("both"));
    if (both || team.is_in_first_half()) target = team.counterpart();
    if (both || !team.is_in_first_half()) origin = team.counterpart();
  }

  std::optional<int> target;
  std::optional<int> origin;
};

}  // namespace hopmark
