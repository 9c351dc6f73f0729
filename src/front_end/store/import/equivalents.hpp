#pragma once

#include <string>

#include "catalog/case.hpp"

namespace hopmark {

// The case of a table that OSU's `program` ("bw" for osu_bw) printed. It is one of hopmark's only
// where the table measures the same, and keeps the program's name otherwise.
Case case_of_osu_table(const std::string& program, const Axes& details, const std::string& tool);

}  // namespace hopmark
