#pragma once

#include <vector>

#include "results/results.hpp"
#include "store/import/table.hpp"
#include "store/pooling.hpp"

namespace hopmark {

// Each table is a launch. Tables that are not known to be repeats get cases of their own.
Results results_of_tables(Tables found, Pooling pooling);

}  // namespace hopmark
