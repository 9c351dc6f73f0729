#pragma once

#include "analysis/results.hpp"
#include "report/output.hpp"

namespace hopmark {

// The tables of one section in one variant.
void print_section(const Terminal& terminal, const Results& results, const Variant& variant,
                   const record::Section& section);

// "p2p.pingpong, send modes: half the round trip"
std::string section_heading(const Results& results, const record::Section& section);

std::string microseconds(double seconds);

}  // namespace hopmark
