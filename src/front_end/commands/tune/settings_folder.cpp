#include "commands/tune/settings_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <algorithm>
#include <cstring>
#include <fstream>

#include "base/error.hpp"
#include "launch/child.hpp"
#include "launch/launchers.hpp"
#include "results/provenance.hpp"

namespace hopmark::tune {

namespace {

namespace fs = std::filesystem;

constexpr auto script_name = "env.sh";
constexpr auto parameters_name = "openmpi-mca-params.conf";
constexpr auto rules_name = "coll-tuned-rules.conf";
constexpr std::string_view mca_prefix = "OMPI_MCA_";

// Whole or not at all, since jobs may be reading it. No text removes the file.
void replace_file(const fs::path& path, const std::string& text) {
  if (text.empty()) return void(fs::remove(path));
  const std::string part = fmt::format("{}.{}.part", path.string(), getpid());
  std::ofstream file(part);
  file << text;
  file.close();
  if (file && std::rename(part.c_str(), path.c_str()) == 0) return;
  const std::string cause = std::strerror(errno);
  unlink(part.c_str());
  throw UserError(
      fmt::format("cannot write {}: {}. Name another folder with --write.", path.string(), cause));
}

std::string as_comment(const std::string& text) {
  std::string comment;
  for (const std::string& line : split(trim(wrapped(printable(text), 0, 98)), '\n'))
    comment += "# " + line + "\n";
  return comment;
}

std::string parameters_of(const Variables& variables) {
  std::string text;
  for (const auto& [name, value] : variables) {
    if (name.starts_with(mca_prefix) && !value.empty())
      text += fmt::format("{} = {}\n", name.substr(mca_prefix.size()), value);
  }
  return text;
}

Variables sourced(const fs::path& script, Variables variables) {
  constexpr double patience_s = 20;
  const Reply reply =
      run_briefly({{"sh", "-c", R"(. "$0" && env)", script}}, own_environment(), patience_s)
          .front();
  if (reply.status != 0)
    throw UserError(fmt::format("sh cannot read {}: {}", script.string(), join(reply.lines, " ")));
  for (auto& [name, value] : variables) {
    value.clear();
    for (const std::string& line : reply.lines) {
      if (line.starts_with(name + "=")) value = line.substr(name.size() + 1);
    }
  }
  return variables;
}

}  // namespace

SettingsFolder::SettingsFolder(const std::string& path, const RunOptions& options)
    : path_(fs::absolute(path).lexically_normal()),
      fixed_(options.launch.environment),
      is_new_(!fs::exists(path_)) {
  if (path.empty() || path.find('\n') != std::string::npos)
    throw UserError("--write needs the name of a folder, on one line.");
  Variables inputs = tuning_variables(own_environment());
  inputs.insert(fixed_.begin(), fixed_.end());
  inputs.insert({{"--like", options.profile},
                 {"--hostfile", options.launch.host_file},
                 {"-o", options.output}});
  for (const char* name : {script_name, parameters_name, rules_name}) {
    std::error_code absent;
    const fs::path file = fs::path(path) / name;
    for (const auto& [user, value] : inputs) {
      if (value.empty() || fs::weakly_canonical(fs::absolute(value), absent) !=
                               fs::weakly_canonical(path_ / name, absent))
        continue;
      throw UserError(
          fmt::format("--write would overwrite {}, which {} names. Choose another folder.",
                      file.string(), user));
    }
    if (fs::exists(file, absent) && !options.force) {
      throw UserError(file.string() +
                      " exists. Choose another folder with --write, or overwrite it with --force.");
    }
  }
  std::error_code failure;
  draft_ = path_ / fmt::format(".draft-{}", getpid());
  if (fs::create_directories(draft_, failure); failure) {
    throw UserError(fmt::format("cannot write to {}: {}. Name another folder with --write.", path,
                                failure.message()));
  }
}

SettingsFolder::~SettingsFolder() {
  std::error_code stays;
  fs::remove_all(draft_, stays);
  if (is_new_) fs::remove(path_, stays);  // if it is empty
}

void SettingsFolder::start_from(const Baseline& baseline, const std::vector<Tunable>& tunables) {
  baseline_ = &baseline;
  tunables_ = &tunables;
  const std::string own = baseline.setting(rules_file_variable);
  if (!own.empty() && std::ranges::any_of(tunables, &Tunable::has_rules))
    own_rules_ = RulesFile(own);
}

// Open MPI 4 lets the file override a forced algorithm, and 5 does the opposite. So the file takes
// over what the baseline forces, and the variable is reset.
Variables SettingsFolder::variables_of(const Rules& rules, const fs::path& folder) const {
  Variables variables;
  for (const record::Rule& rule : rules) {
    const Tunable& tunable = *std::ranges::find(*tunables_, rule.variable, &Tunable::variable);
    if (!rule.ranks) {
      variables[rule.variable] = rule.value;
      variables.insert(tunable.needs.begin(), tunable.needs.end());
      continue;
    }
    variables[dynamic_rules_variable] = "1";
    variables[rules_file_variable] = folder / rules_name;
    if (baseline_->number_of(rule.variable) != 0) variables[rule.variable] = "0";
  }
  return variables;
}

std::string SettingsFolder::rules_text(const Rules& rules) const {
  RulesFile file = own_rules_;
  std::string legend;
  for (const record::Rule& rule : rules) {
    if (rule.ranks) {
      file.fall_back_to(collective_of(rule.benchmark.value()),
                        baseline_->number_of(rule.variable).value_or(0));
    }
  }
  for (const record::Rule& rule : rules) {
    if (!rule.ranks) continue;
    const std::string collective = collective_of(rule.benchmark.value());
    const std::int64_t algorithm = baseline_->number_of(rule.variable, rule.value).value_or(0);
    file.set(collective, *rule.ranks, rule.from, rule.to, algorithm);
    const std::string line =
        fmt::format("# Algorithm {} of {} is {}.\n", algorithm, collective, rule.value);
    if (algorithm != 0 && legend.find(line) == std::string::npos) legend += line;
  }
  return heading() + "# Algorithm 0 leaves the choice to the library.\n" + legend + "\n" +
         file.text();
}

std::string SettingsFolder::heading() const {
  const Provenance found = provenance_of(baseline_->results, 0);
  Words kept;
  for (const auto& [name, value] : found.environment) {
    if (fixed_.contains(name)) kept.push_back(name + "=" + value);
  }
  return as_comment(
      fmt::format("Written by hopmark tune on {}, for {}. Measured with {} ranks on {} ({}).{}",
                  timestamp().substr(0, 10), found.main_version(), found.ranks(), found.hosts(),
                  found.cpu(), kept.empty() ? "" : " These were set too: " + join_command(kept)));
}

std::string SettingsFolder::script_of(const Variables& variables) const {
  std::string text = heading();
  if (variables.empty())
    return text + "# No setting was proven to be faster, so this sets nothing.\n";
  for (const auto& [name, value] : variables) {
    text += value.empty() ? "unset " + name + "\n"
                          : fmt::format("export {}={}\n", name, join_command({value}));
  }
  if (variables.contains(rules_file_variable) && !variables.at(rules_file_variable).empty()) {
    text += fmt::format(
        "# Open MPI would ignore a missing file.\n[ -r \"${0}\" ] ||\n"
        "  echo \"${0} is missing. Correct its path in env.sh.\" >&2\n",
        rules_file_variable);
  }
  if (const Words options = simgrid_options(variables); !options.empty()) {
    text += fmt::format(
        "# Only hopmark reads those. For other programs: smpirun $SMPIRUN_OPTIONS ...\n"
        "export SMPIRUN_OPTIONS={}\n",
        join_command({join(options, " ")}));
  }
  return text;
}

Variables SettingsFolder::write(const Rules& rules, const fs::path& folder) {
  const Variables variables = variables_of(rules, folder);
  const bool has_rules =
      std::ranges::any_of(rules, [](const record::Rule& rule) { return rule.ranks.has_value(); });
  const std::string parameters = parameters_of(variables);
  replace_file(folder / rules_name, has_rules ? rules_text(rules) : "");
  replace_file(folder / parameters_name, parameters.empty() ? "" : heading() + parameters);
  replace_file(folder / script_name, script_of(variables));
  return sourced(folder / script_name, variables);
}

}  // namespace hopmark::tune
