#pragma once

#include <optional>
#include <string>

#include "results/results.hpp"
#include "stats/clusters.hpp"
#include "stats/median.hpp"

// The one way from two sets of samples to a verdict.
namespace hopmark {

enum class Verdict { slower, faster, same, unclear, missing };

std::string to_string(Verdict verdict);

Verdict verdict_of(double ratio, const Interval& interval, double threshold);

// One case in two variants, or two cases in one.
struct Change {
  Verdict verdict = Verdict::unclear;
  std::optional<double> old_s;
  std::optional<double> ratio;  // the new time over the old
  std::optional<Interval> interval;
  std::size_t launches = 0;  // that count, on the side with fewer
  bool is_look = false;      // a run may stop on seeing this verdict
  std::string detail;        // why there is no ratio, no interval or no verdict
};

// Of any false verdict in one table.
constexpr double table_risk = 0.05;

// Fewer launches can agree by chance, and from six on a time's interval assumes nothing.
constexpr std::size_t launches_for_verdicts = 10;
// A tuning pays for each with several variants, and most of its gains are large.
constexpr std::size_t launches_for_proofs = 6;

struct Standard {
  double threshold = 0;
  double risk = table_risk;                 // that this one interval is wrong
  bool is_interleaved = true;               // or else the sides were measured at different times
  std::optional<std::size_t> first_look{};  // of a run that may stop on seeing this verdict
  bool is_plain = false;                    // the ratio is judged without an interval
  std::optional<Clusters> states{};         // from `states_to_match`
};

// The launches after which a run first looks at its verdicts; nothing if it cannot stop early.
std::optional<std::size_t> first_look_of(const Results& results);

// The states of the machine, so that only launches in the same one are compared. Nothing for
// variants that took turns, which shared the state, or that give the machine a reason to differ.
std::optional<Clusters> states_to_match(const Results& results, std::size_t old_variant,
                                        std::size_t new_variant, bool is_interleaved = true);

// Both sides are of `results`, and must have a time.
Change change_between(const Results& results, const Measurements& before, const Measurements& after,
                      const Standard& standard);

}  // namespace hopmark
