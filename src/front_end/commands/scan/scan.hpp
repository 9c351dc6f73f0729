#pragma once

#include "campaign/execute.hpp"
#include "commands/scan/options.hpp"

namespace hopmark {

// Measures the links between all hosts, and then the suspects alone. Throws UserError.
Execution scan_hosts(RunOptions options, ScanOptions scan, const Installation& installation);

}  // namespace hopmark
