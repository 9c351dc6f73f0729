#pragma once

#include <string>

#include "commands/history/history.hpp"

namespace hopmark::history {

// A history in words, for the terminal, for Markdown and for the page.

std::string headline_of(const History& history);
// "MPICH, 2 ranks on 1 host (…): 10 runs, from 2026-01-01 to 2026-01-10"
std::string heading_of(const System& system);
// "n07.jsonl: 3.10 times slower (2.70 - 3.60) in p2p.pingpong at 256 B"
std::string text_of(const Event& event);
std::string text_of(const RepeatedSuspect& suspect, const std::vector<Run>& scans);
// "lasts", "accepted", "over", "no longer measured", or nothing for a change that is no finding.
std::string state_of(const Event& event);

// The event's largest change, over all runs.
std::string sparkline_of(const Event& event);
std::string sparkline_of(const RepeatedSuspect& suspect, std::size_t scans);

}  // namespace hopmark::history
