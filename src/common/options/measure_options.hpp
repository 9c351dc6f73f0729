#pragma once

#include <cstdint>
#include <optional>

#include "catalog/selection.hpp"
#include "protocol/job.hpp"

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

inline Job job_for(const MeasureOptions& options, decltype(Job::task) task) {
  return {.task = std::move(task),
          .seed = options.seed,
          .oversubscribe = options.oversubscribe,
          .timeout_s = options.timeout_s};
}

}  // namespace hopmark
