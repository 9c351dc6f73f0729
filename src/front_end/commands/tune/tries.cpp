#include "commands/tune/tries.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <boost/tokenizer.hpp>

#include "base/error.hpp"
#include "base/units.hpp"

namespace hopmark::tune {

namespace {

// Of another collective, or a segment size or the like.
bool steers_an_algorithm(const std::string& variable) {
  return (variable.starts_with("OMPI_MCA_coll_") || variable.starts_with("MPIR_CVAR_")) &&
         lower_case(variable).find("_algorithm") != std::string::npos;
}

}  // namespace

std::vector<Tunable> parse_tries(const Words& words) {
  std::vector<Tunable> tried;
  for (const std::string& word : words) {
    const auto [name, list] = *parse_variables({word}).begin();
    if (list.empty() || list.find('\n') != std::string::npos) {
      throw UserError(
          fmt::format("--try {0} needs values on one line. Write --try {0}=A,B.", name));
    }
    const auto known = std::ranges::find(tried, name, &Tunable::variable);
    Words& values = (known != tried.end() ? *known : tried.emplace_back(Tunable{name, {}})).values;
    using Separator = boost::escaped_list_separator<char>;
    for (const std::string& value : boost::tokenizer<Separator>(list, Separator("", ",", "\""))) {
      if (std::ranges::count(values, trim(value)) == 0) values.emplace_back(trim(value));
    }
    if (values.size() >= max_variants) {
      throw UserError(
          fmt::format("--try {} has more than {} values. Give fewer.", name, max_variants - 1));
    }
  }
  return tried;
}

Words checked_values(const Tunable& tried, const Baseline& baseline) {
  Words values = tried.values;
  for (const auto& [name, collective] : collectives_of(baseline.dialect())) {
    if (baseline.setup.worker.is_simulated() ||
        tried.variable != algorithm_variable(baseline.dialect(), name))
      continue;
    if (std::ranges::count(baseline.results.cases, "coll." + name, &Case::benchmark) == 0) {
      throw UserError(fmt::format("--try {} affects none of the cases. Add the pattern coll.{}.",
                                  tried.variable, name));
    }
    for (std::string& value : values) {
      const char* own_choice = baseline.dialect() == Dialect::openmpi ? "ignore" : "auto";
      value = value.empty() ? own_choice : baseline.name_of(tried.variable, value);
      if (is_right_for_every_call(baseline.dialect(), name, value)) continue;
      Words safe{own_choice};
      for (const Algorithm& algorithm : collective.algorithms) safe.push_back(algorithm.name);
      throw UserError(fmt::format(
          "the {} algorithm '{}' is not known to be right for every legal call, so tune never "
          "writes it. Try {}, or measure it with 'hopmark run --vary'.",
          name, value, join(safe, ",")));
    }
    return values;
  }
  if (steers_an_algorithm(tried.variable)) {
    throw UserError(fmt::format(
        "hopmark cannot tell which values of {} are right for every legal call, so tune never "
        "writes it. Measure it with 'hopmark run --vary'.",
        tried.variable));
  }
  return values;
}

}  // namespace hopmark::tune
