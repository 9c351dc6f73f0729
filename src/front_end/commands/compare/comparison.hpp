#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "formats/gate.hpp"
#include "results/change.hpp"

namespace hopmark {

struct Sides {
  std::size_t old_variant;
  std::size_t new_variant;
};

struct Comparison {
  Sides sides;
  std::vector<Change> changes;  // by case
  bool matches_states;
  bool differs_in_method = false;  // for some case

  [[nodiscard]] std::size_t count(Verdict verdict) const;
};

struct CompareOptions {
  double threshold = 0.05;
  bool is_interleaved = true;  // or else the sides were measured at different times
  bool is_plain = false;       // ratios are judged without intervals
  Unclear unclear = Unclear::by_figure;
};

// Whether the case is unclear, although its ratio says that it is slower.
bool is_suspect(const Change& change, double threshold);

// The intervals of all cases of all `sides` hold together, with 95%.
std::vector<Comparison> compare(const Results& results, const std::vector<Sides>& sides,
                                const CompareOptions& options);

// Each further variant against the first.
std::vector<Sides> against_first(const Results& results);

// Whether what is unclear in it keeps a gate from being cleared.
bool is_blocked(const Comparison& comparison, const CompareOptions& options);
ExitStatus exit_status(const std::vector<Comparison>& comparisons, const CompareOptions& options);

}  // namespace hopmark
