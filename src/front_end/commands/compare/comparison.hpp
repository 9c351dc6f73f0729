#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "formats/gate.hpp"
#include "results/results.hpp"
#include "stats/median.hpp"

namespace hopmark {

enum class Verdict { slower, faster, same, unclear, missing };

std::string to_string(Verdict verdict);

Verdict verdict_of(double ratio, const Interval& interval, double threshold);

// One case in two variants.
struct Change {
  Verdict verdict = Verdict::unclear;
  std::optional<double> old_s;
  std::optional<double> ratio;  // the new time over the old
  std::optional<Interval> interval;
  std::size_t launches = 0;  // that count, on the side with fewer
  std::string detail;        // why there is no ratio, no interval or no verdict
};

struct Sides {
  std::size_t old_variant;
  std::size_t new_variant;
};

struct Comparison {
  Sides sides;
  std::vector<Change> changes;  // by case
  bool matches_states;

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
