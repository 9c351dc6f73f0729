#include "commands/tune/baseline.hpp"

#include <array>
#include <set>

#include "base/units.hpp"
#include "commands/tune/algorithms.hpp"
#include "commands/tune/rules_file.hpp"
#include "launch/ignored_settings.hpp"
#include "results/rank_placement.hpp"

namespace hopmark::tune {

namespace {

// MPICH reads a variable under any of these. The first is the usual one.
constexpr std::array<std::string_view, 3> mpich_prefixes{"MPIR_CVAR_", "MPIR_PARAM_", "MPICH_"};

Words spellings_of(const std::string& variable) {
  Words names;
  for (const std::string_view own : mpich_prefixes) {
    if (!variable.starts_with(own)) continue;
    for (const std::string_view prefix : mpich_prefixes)
      names.push_back(std::string(prefix) + variable.substr(own.size()));
  }
  return names.empty() ? Words{variable} : names;
}

}  // namespace

std::string Baseline::usual_spelling(const std::string& variable) const {
  const std::string usual = spellings_of(variable).front();
  return lists(usual) ? usual : variable;
}

std::string Baseline::setting(const std::string& variable) const {
  for (const std::string& name : spellings_of(variable)) {
    for (const Variables* set : {&setup.record.environment, &setup.environment}) {
      if (set->contains(name)) return set->at(name);
    }
  }
  const auto* facts = known.facts(setup.worker.library, variable);
  if (facts == nullptr) return "";
  return facts->preset ? std::to_string(*facts->preset) : facts->preset_text;
}

std::optional<std::int64_t> Baseline::number_of(const std::string& variable,
                                                const std::string& value) const {
  const std::string text = value.empty() ? setting(variable) : value;
  const auto* values = known.enumeration(setup.worker.library, variable);
  return values != nullptr ? enumerated_value(*values, text) : whole_number(text);
}

bool Baseline::has(const std::string& variable, const std::string& value) const {
  const auto number = value.empty() ? std::nullopt : number_of(variable, value);
  return setting(variable) == value || (number && number == number_of(variable));
}

std::string Baseline::name_of(const std::string& variable, const std::string& value) const {
  if (const auto* values = known.enumeration(setup.worker.library, variable)) {
    for (const auto& [name, number] : values->choices) {
      if (number == enumerated_value(*values, value)) return name;
    }
  }
  return value;
}

bool Baseline::has_dynamic_rules() const { return number_of(dynamic_rules_variable) == 1; }

// MPICH reports its default, `auto`, as a number.
std::string Baseline::forced_algorithm(const std::string& collective) const {
  if (dialect() == Dialect::openmpi && !has_dynamic_rules()) return "";
  const std::string variable = algorithm_variable(dialect(), collective);
  const std::string name = name_of(variable, setting(variable));
  return is_own_choice(name) || name == "0" ? "" : name;
}

bool has_case_within_hosts(const Results& results) {
  std::set<std::string> hosts;
  for (const record::Rank& rank : results.ranks) hosts.insert(rank.host);
  const RankPlacement placement(results);
  for (std::size_t id = 0; id < results.cases.size(); ++id) {
    const Case& which = results.cases[id];
    if (which.number_or(axis::ranks, 0) > std::ssize(hosts) ||
        placement.of(which, results.variants[0].cases[id]).share_host == true)
      return true;
  }
  return false;
}

bool has_case_between_hosts(const Results& results) {
  const RankPlacement placement(results);
  for (std::size_t id = 0; id < results.cases.size(); ++id) {
    if (placement.of(results.cases[id], results.variants[0].cases[id]).share_host == false)
      return true;
  }
  return false;
}

}  // namespace hopmark::tune
