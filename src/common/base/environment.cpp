#include "base/environment.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"

namespace hopmark {
namespace {

constexpr std::array tuning_prefixes{
    "OMPI_MCA_", "PRTE_MCA_", "PMIX_MCA_", "MPICH_", "MPIR_CVAR_", "MPIR_PARAM_", "HYDRA_",
    "UCX_",      "UCC_",      "FI_",       "I_MPI_", "MV2_",       "MVP_",        "PSM2_",
    "PSM3_",     "HCOLL_",    "SHMEM_",    "SMA_",   "SMPI_COLL_"};

}  // namespace

bool is_variable_name(std::string_view name) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return !name.empty() && !is_digit(name[0]) && std::all_of(name.begin(), name.end(), is_letter);
}

Variables own_environment() {
  Variables variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    const auto equals = text.find('=');
    if (equals != std::string::npos)
      variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

Variables parse_variables(const Words& assignments) {
  Variables variables;
  for (const std::string& text : assignments) {
    const auto equals = text.find('=');
    const std::string name = text.substr(0, equals);
    if (equals == std::string::npos || !is_variable_name(name)) {
      throw UserError(
          fmt::format("'{}' sets no variable. Write NAME=VALUE, with letters, digits and "
                      "_ in the name.",
                      name));
    }
    variables[name] = text.substr(equals + 1);
  }
  return variables;
}

Words as_assignments(const Variables& variables) {
  Words assignments;
  for (const auto& [name, value] : variables) assignments.push_back(name + "=" + value);
  return assignments;
}

Variables tuning_variables(Variables variables) {
  std::erase_if(variables, [](const auto& variable) {
    return std::none_of(tuning_prefixes.begin(), tuning_prefixes.end(),
                        [&](const char* prefix) { return variable.first.starts_with(prefix); });
  });
  return variables;
}

}  // namespace hopmark
