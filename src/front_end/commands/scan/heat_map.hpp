#pragma once

#include "commands/scan/network.hpp"
#include "output/terminal.hpp"

namespace hopmark {

// All links' latency or bandwidth in shades. With many hosts, a cell is the worst of a block.
void print_heat_map(const Terminal& terminal, const ScanResults& scan, const Network& network,
                    bool is_latency);

}  // namespace hopmark
