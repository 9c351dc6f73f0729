#pragma once

#include <optional>
#include <string>

// An alarm for a rank that hangs; a watchdog thread would change the library's locking. Each call
// replaces the one before it.
namespace hopmark::watchdog {

// After `seconds`, prints `words` and the engine's phase, and ends the process if given a status.
void report_phase_after(double seconds, const std::string& words, std::optional<int> status);
// After `seconds`, prints `words` and ends the process.
void end_after(double seconds, const std::string& words, int status);
void stand_down();

}  // namespace hopmark::watchdog
