#pragma once

#include <optional>
#include <set>
#include <string>

#include "commands/tune/tunables.hpp"

namespace hopmark::tune {

// A setting for all benchmarks also reaches calls that were not tuned. Without a single-copy
// mechanism, for one, Open MPI 4 is faster at large sizes, but cannot create a window.
class SideEffects {
 public:
  SideEffects(const RunOptions& options, const Baseline& baseline)
      : options_(options), baseline_(baseline) {}

  // The first of a few common calls that works with the baseline, and not with these settings.
  std::optional<record::Failure> of(const Variables& settings, double stop_at);
  [[nodiscard]] std::size_t launches() const { return launches_; }

 private:
  std::vector<record::Failure> failures_with(const Variables& settings, double stop_at);

  const RunOptions& options_;
  const Baseline& baseline_;
  std::set<CaseId> known_failures_;  // of the baseline
  std::size_t launches_ = 0;
};

}  // namespace hopmark::tune
