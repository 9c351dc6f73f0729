#pragma once

#include <set>

#include "run/journal.hpp"
#include "run/options.hpp"

namespace hopmark {

// What one launch of a search has seen.
struct Sighting {
  std::set<std::int64_t> rendezvous;
  std::set<std::int64_t> steps;
  std::optional<std::string> failure;
  Words notes;
};

// Throws UserError for a set-up that cannot measure.
Sighting launch_search(const Setup& setup, const MeasureOptions& options, const SearchOrder& order);

}  // namespace hopmark
