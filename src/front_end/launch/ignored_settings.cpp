#include "launch/ignored_settings.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/units.hpp"

namespace hopmark {
namespace {

const std::string tuned_prefix = "OMPI_MCA_coll_tuned_";
const std::string dynamic_rules = tuned_prefix + "use_dynamic_rules";
const std::string rules_file = tuned_prefix + "dynamic_rules_filename";

// With those that the launcher's options set.
Variables settings_of(const Setup& setup) {
  Variables settings = setup.record.environment;
  const Words& words = setup.launcher;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i].ends_with("-mca") || words[i].ends_with("-gmca")) {
      if (i + 2 < words.size()) settings["OMPI_MCA_" + words[i + 1]] = words[i + 2];
    } else if (words[i] == "-genv" || words[i] == "-env") {
      if (i + 2 < words.size()) settings[words[i + 1]] = words[i + 2];
    } else if (const auto equals = words[i].find('='); equals != std::string::npos) {
      settings[words[i].substr(0, equals)] = words[i].substr(equals + 1);
    }
  }
  return settings;
}

// Open MPI lists two kinds of variable that take more than their enumeration.
bool takes_more(const std::string& name, const KnownVariables::Enumeration& values) {
  const bool is_mask = name.ends_with("flags") || name.ends_with("_avx_support") ||
                       name.ends_with("_avx_capabilities");
  return is_mask || values.choices.contains("trace");
}

void require_choice(const std::string& name, const std::string& text,
                    const KnownVariables::Enumeration& values, const std::string& library) {
  if (text.empty() || takes_more(name, values) || enumerated_value(values, text)) return;
  std::map<std::int64_t, std::string> by_number;
  for (const auto& [choice, number] : values.choices) by_number[number] = choice;
  Words listed;
  for (const auto& [number, choice] : by_number)
    listed.push_back(fmt::format("{} ({})", choice, number));
  throw UserError(
      fmt::format("{} has no value '{}' for {}, so it would be ignored. Use one of: {}.", library,
                  text, name, join(listed, ", ")));
}

void require_dynamic_rules(const Setup& setup, const Variables& settings, KnownVariables& known) {
  const auto number_of = [&](const std::string& name) -> std::optional<std::int64_t> {
    const auto* values = known.enumeration(setup.worker.library, name);
    if (values == nullptr) return std::nullopt;
    return settings.contains(name) ? enumerated_value(*values, settings.at(name)) : values->preset;
  };
  // The launcher may name a file of settings, which only the ranks read.
  const auto names_file = [](const std::string& word) {
    return word.ends_with("-tune") || word.ends_with("-am") || word.ends_with("param_files");
  };
  for (const auto& [name, value] : settings) {
    if (names_file(name)) return;
  }
  if (std::ranges::any_of(setup.launcher, names_file)) return;

  for (const auto& [name, value] : settings) {
    const bool forces = name.starts_with(tuned_prefix) && name.ends_with("_algorithm") &&
                        number_of(name).value_or(0) != 0;
    if ((forces || (name == rules_file && !value.empty())) && number_of(dynamic_rules) == 0) {
      throw UserError(fmt::format("{} ignores {} while dynamic rules are off. Add --env {}=1.",
                                  setup.worker.library, name, dynamic_rules));
    }
  }
}

void require_file(const Setup& setup, const std::string& name, const std::string& path) {
  const bool is_read = setup.worker.dialect == Dialect::openmpi
                           ? name == rules_file
                           : name.starts_with("MPIR_CVAR_") && name.ends_with("_TUNING_JSON_FILE");
  if (!is_read || path.empty()) return;
  std::error_code absent;
  if (std::filesystem::is_regular_file(path, absent) && access(path.c_str(), R_OK) == 0) return;
  throw UserError(fmt::format(
      "{} names '{}', which is no file that can be read here. Correct the path; the file must be "
      "there on all nodes.",
      name, path));
}

}  // namespace

std::optional<std::int64_t> enumerated_value(const KnownVariables::Enumeration& values,
                                             const std::string& text) {
  const std::string word = lower_case(trim(text));
  const std::optional<std::int64_t> number = whole_number(word);
  for (const auto& [choice, value] : values.choices) {
    if (lower_case(choice) == word || number == value) return value;
  }
  if (!values.choices.contains("true")) return std::nullopt;
  if (number || word == "t" || word == "y" || word == "yes" || word == "enabled") return 1;
  if (word == "f" || word == "n" || word == "no" || word == "disabled") return 0;
  return std::nullopt;
}

void refuse_ignored_settings(const Setup& setup, KnownVariables& known) {
  const Variables settings = tuning_variables(settings_of(setup));
  for (const auto& [name, value] : settings) {
    if (const auto* values = known.enumeration(setup.worker.library, name))
      require_choice(name, value, *values, setup.worker.library);
    require_file(setup, name, value);
  }
  if (setup.worker.dialect == Dialect::openmpi) require_dynamic_rules(setup, settings, known);
}

}  // namespace hopmark
