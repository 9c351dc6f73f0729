#pragma once

#include <cstdint>
#include <optional>

#include "core/assignment.hpp"
#include "core/selection.hpp"

namespace hopmark {

// What to measure and how, as both `hopmark run` and a worker on its own are told.
struct MeasureOptions {
  Request request;
  std::uint64_t seed = 0;
  std::optional<double> budget_s;
  std::optional<double> timeout_s;
  bool oversubscribe = false;
  bool verify_every = false;
  bool tail = false;
};

constexpr double default_soak_s = 10;

inline Assignment assignment_for(const MeasureOptions& options, std::vector<Selection> selections) {
  Assignment assignment{.selections = std::move(selections),
                        .seed = options.seed,
                        .oversubscribe = options.oversubscribe,
                        .tail = options.tail};
  if (options.timeout_s)
    assignment.heartbeat_s = std::min(assignment.heartbeat_s, *options.timeout_s / 8);
  return assignment;
}

}  // namespace hopmark
