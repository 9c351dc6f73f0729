#include "commands/tune/settings.hpp"

#include <fmt/format.h>
#include <algorithm>

namespace hopmark::tune {

const std::map<std::string, std::string>& settings_file_names() {
  static const std::map<std::string, std::string> names{
      {rules_file_variable, "coll-tuned-rules.conf"},
      {variable_of(Tree::algorithms), "mpich-algorithms.json"},
      {variable_of(Tree::compositions), "mpich-compositions.json"}};
  return names;
}

SettingsMaker::SettingsMaker(const Baseline& baseline, const std::vector<Tunable>& tunables)
    : baseline_(baseline), tunables_(tunables) {
  const auto is_algorithm = [](const Tunable& tunable) { return !tunable.benchmark.empty(); };
  if (std::ranges::none_of(tunables, is_algorithm)) return;
  if (baseline.dialect() == Dialect::openmpi) {
    const std::string own = baseline.setting(rules_file_variable);
    if (baseline.has_dynamic_rules() && !own.empty()) own_rules_ = RulesFile(own);
    return;
  }
  const std::string library = baseline.results.launches.front().library_path.value_or("");
  for (const Tree tree : {Tree::algorithms, Tree::compositions}) {
    if (!baseline.lists(variable_of(tree))) continue;
    if (auto file = SelectionFile::read(tree, library, baseline.setting(variable_of(tree))))
      trees_.emplace(tree, std::move(*file));
  }
}

bool SettingsMaker::can_set(const Tunable& tunable) const {
  return !tunable.has_rules() || baseline_.dialect() == Dialect::openmpi ||
         trees_.contains(Tree::algorithms);
}

const Algorithm* SettingsMaker::forced(const std::string& collective) const {
  return collectives_of(baseline_.dialect())
      .at(collective)
      .find(baseline_.forced_algorithm(collective));
}

Settings SettingsMaker::of(const Rules& rules, const std::string& comment) const {
  Settings settings;
  ByCollective by_collective;
  for (const record::Rule& rule : rules) {
    const Tunable& tunable = *std::ranges::find(tunables_, rule.variable, &Tunable::variable);
    settings.variables.insert(tunable.needs.begin(), tunable.needs.end());
    if (!rule.ranks) settings.variables[rule.variable] = rule.value;
    if (rule.benchmark) by_collective[collective_of(*rule.benchmark)].push_back(rule);
  }
  if (by_collective.empty() || baseline_.setup.worker.is_simulated()) return settings;
  if (baseline_.dialect() == Dialect::openmpi) {
    add_for_openmpi(by_collective, comment, settings);
  } else {
    add_for_mpich(by_collective, settings);
  }
  return settings;
}

// Open MPI 4 lets the file override a forced algorithm, and 5 does the opposite. So a collective is
// set by one of them alone, and the file takes over what the baseline forces.
void SettingsMaker::add_for_openmpi(const ByCollective& rules, std::string comment,
                                    Settings& settings) const {
  RulesFile file = own_rules_;
  bool needs_file = false;
  settings.variables[dynamic_rules_variable] = "1";
  // What the baseline names while dynamic rules are off must not take effect now.
  if (!baseline_.has_dynamic_rules()) {
    for (const std::string& name : baseline_.known.of(baseline_.setup.worker.library)) {
      if (name.starts_with("OMPI_MCA_coll_tuned_") && name.ends_with("_algorithm") &&
          baseline_.number_of(name).value_or(0) != 0)
        settings.variables.try_emplace(name, "0");
    }
    needs_file = !baseline_.setting(rules_file_variable).empty();
  }
  comment += "# Algorithm 0 leaves the choice to the library.\n";
  for (const auto& entry : rules) {
    // Before version 16, clang lets no lambda capture a structured binding.
    const std::string& collective = entry.first;
    const auto& its = entry.second;
    const std::string& variable = its.front().variable;
    const std::int64_t segment_bytes = baseline_.number_of(variable + "_segmentsize").value_or(0);
    if (!its.front().ranks) {
      needs_file = file.erase(collective) || needs_file;
      // Segments split a message by its count, in which ranks may differ.
      if (segment_bytes != 0) settings.variables[variable + "_segmentsize"] = "0";
      continue;
    }
    needs_file = true;
    if (!baseline_.forced_algorithm(collective).empty()) settings.variables[variable] = "0";
    const auto number_of = [&](const std::string& algorithm) {
      const std::int64_t number = baseline_.number_of(variable, algorithm).value_or(0);
      const std::string line =
          fmt::format("# Algorithm {} of {} is {}.\n", number, collective, algorithm);
      if (number != 0 && comment.find(line) == std::string::npos) comment += line;
      return number;
    };
    if (const Algorithm* algorithm = forced(collective)) {
      file.fall_back_to(
          collective,
          {number_of(algorithm->name),
           baseline_.number_of(variable + "_chain_fanout").value_or(RulesFile::usual_fan_out),
           segment_bytes});
    }
    for (const record::Rule& rule : its)
      file.set(collective, rule.ranks.value(), rule.from, rule.to, number_of(rule.value));
  }
  if (needs_file) settings.files[rules_file_variable] = file.text(comment + "\n");
}

// A forced algorithm would override the file, so here too the file takes it over.
void SettingsMaker::add_for_mpich(const ByCollective& rules, Settings& settings) const {
  for (auto [tree, file] : trees_) {
    bool has_changed = false;
    for (const auto& [collective, its] : rules) {
      has_changed =
          file.set(collective, its, tree == Tree::algorithms ? forced(collective) : nullptr) ||
          has_changed;
      if (!baseline_.forced_algorithm(collective).empty())
        settings.variables[its.front().variable] = "auto";
    }
    if (has_changed) settings.files[variable_of(tree)] = file.text();
  }
}

Words SettingsMaker::warnings() const {
  Words warnings;
  if (baseline_.setup.worker.is_simulated()) return warnings;
  for (const auto& [name, collective] : collectives_of(baseline_.dialect())) {
    const std::string variable = algorithm_variable(baseline_.dialect(), name);
    const std::set<std::int64_t> in_file = own_rules_.algorithms_of(name);
    std::set<std::string> used{baseline_.forced_algorithm(name)};
    for (const std::int64_t number : in_file)
      used.insert(baseline_.name_of(variable, std::to_string(number)));
    for (const std::string& algorithm : used) {
      if (algorithm.empty() || collective.find(algorithm) != nullptr) continue;
      warnings.push_back(fmt::format(
          "your settings give {} the algorithm {}, which may be wrong for some legal calls", name,
          algorithm));
    }
    if (!in_file.empty() && collective.reach == Reach::everywhere) {
      warnings.push_back(fmt::format(
          "your rules file has rules for {}, with which some legal calls hang or crash", name));
    }
  }
  return warnings;
}

}  // namespace hopmark::tune
