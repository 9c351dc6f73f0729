#pragma once

#include <string>

#include "results/results.hpp"

// Two ways of timing may give different figures for one library.
namespace hopmark {

// "hopmark's method 2", or the tool that printed the figures, such as "OSU 7.4".
std::string method_name(int version);

// The factor by which the times of two different methods may differ for a case that takes `time_s`.
double factor_between_methods(const Case& which, double time_s, bool involves_other_tool);

}  // namespace hopmark
