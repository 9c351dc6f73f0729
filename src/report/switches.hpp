#pragma once

#include "analysis/switches.hpp"
#include "report/data_table.hpp"

namespace hopmark {

// What a search comes to, in sentences.
Words conclusions_of(const Results& results, const Switches& found);

void print_switches_table(const Terminal& terminal, const Results& results);
// `header` gets what is no list.
std::vector<DataList> switch_lists(const Results& results, Json& header);

}  // namespace hopmark
