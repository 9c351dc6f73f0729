#pragma once

#include <set>

#include "campaign/journal.hpp"
#include "campaign/options.hpp"

namespace hopmark {

// What one launch of a search has seen.
struct SearchResult {
  std::set<std::int64_t> rendezvous;
  std::set<std::int64_t> steps;
  std::optional<std::string> failure;
  Words notes;
};

// Throws UserError for a set-up that cannot measure.
SearchResult launch_search(const Setup& setup, const MeasureOptions& options, SearchTask task);

}  // namespace hopmark
