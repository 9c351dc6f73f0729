#include "stats/distributions.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace hopmark {

using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

double t_quantile(double degrees_of_freedom, double probability) {
  return quantile(boost::math::students_t_distribution<double, InDoubles>(degrees_of_freedom),
                  probability);
}

std::optional<std::size_t> fair_coin_quantile(std::size_t tosses, double probability) {
  const auto n = static_cast<double>(tosses);
  std::optional<std::size_t> heads;
  double log_chance = -n * std::log(2.0);
  double total = 0;
  for (std::size_t k = 0; k < tosses; ++k) {
    total += std::exp(log_chance);
    if (total > probability) break;
    heads = k;
    log_chance += std::log((n - static_cast<double>(k)) / static_cast<double>(k + 1));
  }
  return heads;
}

}  // namespace hopmark
