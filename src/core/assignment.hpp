#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/plan.hpp"
#include "core/selection.hpp"

namespace hopmark {

// What one launch of a worker is to do. It travels as one word of the worker's command line:
// hosts need not share files, and not every launcher forwards standard input.
struct Assignment {
  std::vector<Selection> selections;
  std::vector<bool> skipped{};  // by case; cases past its end are measured
  std::uint64_t seed = 0;
  std::size_t launch = 0;
  std::size_t setup = 0;
  std::size_t round = 0;  // the variants of one round visit their cases in the same order
  bool oversubscribe = false;
  bool pin = false;                      // the launcher binds nothing; ranks pick a core each
  std::optional<double> time_limit_s{};  // no case is visited a second time after this
  double heartbeat_s = 0.25;
  bool tail = false;
  std::optional<double> soak_s{};  // check every transfer for this long in each case

  [[nodiscard]] bool skips(CaseId id) const { return id < skipped.size() && skipped[id]; }
};

constexpr std::string_view assignment_option = "--assignment=";

// Has an MPI worker print the names of its library's tuning variables; it needs no launcher.
constexpr std::string_view variables_option = "--variables";

std::string encode(const Assignment& assignment);
Assignment decode_assignment(std::string_view word);

// How long a case may show no progress, unless the user says. One repetition cannot be observed
// from outside, so the time allows for a very slow link.
double default_timeout_s(const Case& which);

}  // namespace hopmark
