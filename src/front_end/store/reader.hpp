#pragma once

#include <string>

#include "base/error.hpp"
#include "results/results.hpp"
#include "store/pooling.hpp"

namespace hopmark {

// A file that is about something else, which a folder may well hold.
class NoResults : public UserError {
 public:
  using UserError::UserError;
};

// Reads a results file, a log with tables of OSU, IMB or nccl-tests, or a folder of either, whose
// files count as launches. Files may be gzipped. Throws UserError, with the line and the cause.
Results read_results(const std::string& path, Pooling pooling = Pooling::repeats);
// The same, for commands that have no use for a scan or a profile.
Results read_cases(const std::string& path, Pooling pooling = Pooling::repeats);

// Those that are read of a folder, in their order.
Words files_in(const std::string& folder);

}  // namespace hopmark
