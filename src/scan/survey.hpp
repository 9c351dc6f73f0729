#pragma once

#include "run/execute.hpp"

namespace hopmark {

struct ScanOptions {
  std::optional<std::size_t> at_once;
  std::optional<std::size_t> sample;
  std::optional<std::int64_t> size;
};

// Measures the links between all hosts, and then the suspects alone. The options' threshold is by
// how much a suspect is slower than its like. Throws UserError.
Execution scan_hosts(RunOptions options, const ScanOptions& scan, const Installation& installation);

}  // namespace hopmark
