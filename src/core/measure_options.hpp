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
  return {.selections = std::move(selections),
          .seed = options.seed,
          .oversubscribe = options.oversubscribe,
          .timeout_s = options.timeout_s,
          .tail = options.tail};
}

}  // namespace hopmark
