#pragma once

#include <vector>

#include "analysis/results.hpp"
#include "import/table.hpp"

namespace hopmark {

// Each table is a launch.
Results results_of_tables(const std::vector<Table>& tables);

}  // namespace hopmark
