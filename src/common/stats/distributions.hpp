#pragma once

#include <cstddef>
#include <optional>

// Boost.Math, kept to one file because it is slow to compile.
namespace hopmark {

double t_quantile(double degrees_of_freedom, double probability);

// The largest k such that k heads or fewer in `tosses` have at most `probability`.
std::optional<std::size_t> fair_coin_quantile(std::size_t tosses, double probability);

}  // namespace hopmark
