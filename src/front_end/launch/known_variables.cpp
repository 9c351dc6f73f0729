#include "launch/known_variables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "launch/child.hpp"
#include "launch/library_search.hpp"
#include "protocol/job.hpp"
#include "protocol/json.hpp"

namespace hopmark {
namespace {

constexpr std::string_view openmpi_prefix = "OMPI_MCA_";
constexpr std::string_view mpich_prefix = "MPIR_CVAR_";

// The prefix that the variable has, or that it was meant to have.
std::string_view family_of(const std::string& variable) {
  const std::string lower = lower_case(variable);
  if (lower.starts_with("ompi_mca") || lower.starts_with("ompi_mac_") ||
      lower.starts_with("opmi_mca_"))
    return openmpi_prefix;
  return lower.starts_with("mpir_cvar") ? mpich_prefix : "";
}

bool has_name_starting(const std::set<std::string>& names, const std::string& start) {
  const auto next = names.lower_bound(start);
  return next != names.end() && next->starts_with(start);
}

// The MPI library cannot answer for the frameworks of OpenSHMEM, or of a launcher that is apart.
bool is_for_another_part(const std::string& variable, const std::set<std::string>& known) {
  constexpr std::array frameworks{"atomic", "memheap", "oshmem", "scoll", "spml",
                                  "sshmem", "ess",     "hwloc",  "odls",  "oob",
                                  "orte",   "plm",     "ras",    "rmaps", "routed"};
  return std::any_of(frameworks.begin(), frameworks.end(), [&](const char* framework) {
    const std::string start = std::string(openmpi_prefix) + framework;
    const bool has_launcher_inside = has_name_starting(known, std::string(openmpi_prefix) + "plm");
    return variable.starts_with(start) &&
           (!has_launcher_inside || !has_name_starting(known, start));
  });
}

}  // namespace

const std::set<std::string>& KnownVariables::of(const std::string& library) {
  const auto [entry, is_new] = known_.try_emplace(library);
  std::set<std::string>& names = entry->second;
  const Worker* worker = installation_.find(library, mpi_api);
  if (!is_new || worker == nullptr || worker->is_simulated()) return names;

  // A variable that selects components would hide the others' variables.
  Variables environment = own_environment();
  for (const auto& [name, value] : tuning_variables(environment)) {
    if (name.find("param_file") == std::string::npos) environment.erase(name);
  }
  hide_other_libraries(*worker, environment);
  const std::string prefix(worker->dialect == Dialect::openmpi ? openmpi_prefix : "");
  constexpr double listing_s = 20;
  const Reply reply =
      run_briefly({{worker->program, std::string(variables_option)}}, environment, listing_s)
          .front();
  for (const std::string& line : reply.status == 0 ? reply.lines : Words()) {
    const Json variable = Json::parse(line, nullptr, false);
    if (!variable.is_object()) continue;  // a warning of the library's
    const std::string own = variable.at("name");
    const std::string& name = *names.insert(own.starts_with("UCX_") ? own : prefix + own).first;
    Facts& facts = facts_[{library, name}];
    facts.description = variable.value("description", "");
    if (variable.at("value").is_number()) facts.preset = variable.at("value");
    facts.preset_text = variable.value("text", "");
    if (variable.at("choices").empty()) continue;
    Enumeration& values = enumerations_[{library, name}];
    values.choices = variable.at("choices").get<decltype(values.choices)>();
    values.preset = facts.preset;
  }
  return names;
}

const KnownVariables::Enumeration* KnownVariables::enumeration(const std::string& library,
                                                               const std::string& variable) {
  if (family_of(variable).empty() || !is_listed(library, variable)) return nullptr;
  const auto found = enumerations_.find({library, variable});
  return found == enumerations_.end() ? nullptr : &found->second;
}

bool KnownVariables::is_foreign(const std::string& library, const std::string& variable) {
  const std::string family(family_of(variable));
  return !family.empty() && !of(library).empty() && !has_name_starting(of(library), family);
}

std::string KnownVariables::why_ignored(const std::string& library, const std::string& variable) {
  if (family_of(variable).empty()) return "";
  const std::set<std::string>& known = of(library);
  if (known.empty() || known.contains(variable)) return "";
  if (is_foreign(library, variable)) {
    return fmt::format("{} is a variable of another library, which {} ignores.", variable, library);
  }
  if (is_for_another_part(variable, known)) return "";
  return std::string(
      trim(fmt::format("{} lists no variable {}, so it would be ignored. {}", library, variable,
                       suggestion(variable, {known.begin(), known.end()}))));
}

}  // namespace hopmark
