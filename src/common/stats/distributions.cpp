#include "stats/distributions.hpp"

#include <boost/math/distributions/binomial.hpp>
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
  static std::map<std::pair<std::size_t, double>, std::optional<std::size_t>> known;
  const auto [entry, is_new] = known.try_emplace({tosses, probability});
  const boost::math::binomial_distribution<double, InDoubles> heads(static_cast<double>(tosses));
  // Boost rounds a lower quantile down.
  if (is_new && cdf(heads, 0) <= probability)
    entry->second = static_cast<std::size_t>(quantile(heads, probability));
  return entry->second;
}

}  // namespace hopmark
