#include "run/variants.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/units.hpp"
#include "launch/redactor.hpp"

namespace hopmark {
namespace {

constexpr std::string_view variable_key = "env.";

void refuse_twice(bool is_given, const std::string& key, const std::string& option) {
  if (is_given)
    throw UserError(fmt::format("--vary {} and {} contradict each other. Drop one.", key, option));
}

VariantOptions variant_for(const std::string& key, const std::string& value, LaunchOptions launch) {
  std::string name = value;
  if (key == "mpi") {
    refuse_twice(!launch.library.empty(), key, "--mpi");
    refuse_twice(launch.launcher.has_value(), key, "--launcher");
    launch.library = value;
  } else if (key == "launcher") {
    refuse_twice(launch.launcher || !launch.hosts.empty(), key,
                 launch.launcher ? "--launcher" : "--hosts");
    launch.launcher = value;
  } else {
    const std::string variable = key.substr(variable_key.size());
    refuse_twice(launch.environment.contains(variable), key, "--env " + variable);
    Variables set = parse_variables({variable + "=" + value});
    if (value.empty()) {
      launch.unset = variable;
    } else {
      launch.environment.merge(set);
    }
    if (Redactor::names_secret(variable)) name = "<redacted>";
  }
  return {name, std::move(launch)};
}

}  // namespace

Variation parse_variation(const Words& words) {
  Variation variation{words.front(), {words.begin() + 1, words.end()}};
  const std::string key = lower_case(variation.key);
  if (key.starts_with(variable_key)) {
    variation.key.replace(0, variable_key.size(), variable_key);
  } else if (key == "mpi" || key == "launcher") {
    variation.key = key;
  } else {
    throw UserError(
        fmt::format("--vary cannot vary '{}'. {}The keys are mpi, launcher and env.NAME, as in "
                    "--vary mpi openmpi mpich.",
                    variation.key, suggestion(key, {"mpi", "launcher"})));
  }
  if (variation.values.size() < 2 || variation.values.size() > max_variants) {
    throw UserError(fmt::format(
        "--vary {} needs 2 to {} values, with blanks between them; the first is the baseline.",
        variation.key, max_variants));
  }
  for (const std::string& value : variation.values) {
    if (value.starts_with(variable_key) || value == "launcher" ||
        (value == "mpi" && key != "mpi")) {
      throw UserError("--vary is given twice, but a run varies one thing. Make a run for each.");
    }
    if (find_benchmark(value) != nullptr) {
      throw UserError(
          fmt::format("--vary would take the benchmark {} for one of its values. Name benchmarks "
                      "before --vary.",
                      value));
    }
  }
  return variation;
}

std::vector<VariantOptions> variants_of(const RunOptions& options) {
  if (!options.vary) return {{std::nullopt, options.launch}};
  std::vector<VariantOptions> variants;
  for (const std::string& value : options.vary->values) {
    variants.push_back(variant_for(options.vary->key, value, options.launch));
  }
  return variants;
}

}  // namespace hopmark
