#pragma once

#include "commands/report/collection.hpp"
#include "protocol/json.hpp"

namespace hopmark {

// What curves.js draws: the cases of each section, as series along one axis.
Json figures_of(const Collection& collection);

// What heat.js draws: rma.many by size and count.
Json heat_maps_of(const Collection& collection);

// What matrix.js draws: the links of each scan.
Json scans_of(const Collection& collection);

}  // namespace hopmark
