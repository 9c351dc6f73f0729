#pragma once

#include <string>

#include "results/results.hpp"

// Two ways of timing may give different figures for one library.
namespace hopmark {

// "hopmark's method 2", or the tool that printed the figures, such as "OSU 7.4".
std::string method_name(int version);

// Whether they may for this case. Method 3 follows the drift between the clocks of nodes, and times
// all else as method 2 does.
bool methods_differ(const std::string& a, const std::string& b, const Case& which,
                    bool spans_hosts);

// The factor by which the times of two such methods may differ for a case that takes `time_s`.
double factor_between_methods(const Variant& a, const Variant& b, const Case& which, double time_s);

}  // namespace hopmark
