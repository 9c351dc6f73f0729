#pragma once

#include "analysis/network.hpp"
#include "report/data_table.hpp"

namespace hopmark {

// "link n2 - n4", and what is wrong with it.
std::string name_of(const ScanResults& scan, const Culprit& suspect);
std::string complaint_of(const Culprit& suspect);
std::string complaint_of(const record::Mishap& mishap);

// What the scan comes to, and what was measured.
std::string verdict_of(const ScanResults& scan, const Network& network);
std::string extent_of(const ScanResults& scan, const Network& network);

void print_scan_table(const Terminal& terminal, const Results& results);
void print_scan_data(std::ostream& out, Format format, const Results& results);

}  // namespace hopmark
