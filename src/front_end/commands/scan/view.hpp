#pragma once

#include "base/error.hpp"
#include "commands/scan/network.hpp"
#include "formats/verdicts.hpp"
#include "output/data_table.hpp"

namespace hopmark {

// "link n2 - n4", and what is wrong with it.
std::string name_of(const ScanResults& scan, const Suspect& suspect);
std::string complaint_of(const Suspect& suspect);
std::string complaint_of(const record::UnattributedFailure& failure);

// What the scan comes to, and what was measured.
std::string verdict_of(const ScanResults& scan, const Network& network);
std::string extent_of(const ScanResults& scan, const Network& network);

Verdicts verdicts_of(const Results& results, const Network& network);
void print_scan_metrics(std::ostream& out, const Results& results, const Network& network);
ExitStatus print_scan(const Terminal& terminal, Format format, const Results& results);

}  // namespace hopmark
