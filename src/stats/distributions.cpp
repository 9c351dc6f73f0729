#include "stats/distributions.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <map>

namespace hopmark {

using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

double t_quantile(double degrees_of_freedom, double probability) {
  // A large table asks the same question for each of its cases.
  static std::map<std::pair<double, double>, double> known;
  const auto [entry, is_new] = known.try_emplace({degrees_of_freedom, probability});
  if (is_new) {
    entry->second = quantile(
        boost::math::students_t_distribution<double, InDoubles>(degrees_of_freedom), probability);
  }
  return entry->second;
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
