#pragma once

#include <string>

#include "commands/history/history.hpp"
#include "output/terminal.hpp"

namespace hopmark::history {

// `folder` is where a change can be accepted for good; empty if there is none.
void print_history(const Terminal& terminal, Format format, const History& history,
                   const std::string& folder);

}  // namespace hopmark::history
