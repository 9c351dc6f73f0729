#pragma once

#include "commands/switches/switches.hpp"
#include "output/data_table.hpp"

namespace hopmark {

// What a search comes to, in sentences.
Words conclusions_of(const Results& results, const Switches& found);

void print_switches(const Terminal& terminal, Format format, const Results& results);

}  // namespace hopmark
