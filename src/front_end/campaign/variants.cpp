#include "campaign/variants.hpp"

#include <fmt/format.h>
#include <set>

#include "base/error.hpp"
#include "base/units.hpp"
#include "store/redactor.hpp"

namespace hopmark {
namespace {

constexpr std::string_view variable_key = "env.";

void apply_override(const Override& change, LaunchOptions& launch) {
  const auto refuse_if = [&](bool is_given, const std::string& option) {
    if (!is_given) return;
    throw UserError(
        fmt::format("--vary {} and {} contradict each other. Drop one.", change.key(), option));
  };
  if (change.kind == Override::Kind::variable) {
    refuse_if(launch.environment.contains(change.variable), "--env " + change.variable);
    Variables set = parse_variables({change.variable + "=" + change.value});
    change.value.empty() ? launch.unset.push_back(change.variable) : launch.environment.merge(set);
    return;
  }
  refuse_if(launch.launcher.has_value(), "--launcher");
  if (change.kind == Override::Kind::library) {
    refuse_if(!launch.library.empty(), "--mpi");
    launch.library = change.value;
  } else {
    refuse_if(!launch.hosts.empty(), "--hosts");
    refuse_if(launch.ranks_per_host.has_value(), "--ranks-per-host");
    launch.launcher = change.value;
  }
}

Override parse_key(const std::string& word) {
  const std::string key = lower_case(word);
  if (key == "mpi") return {Override::Kind::library, "", ""};
  if (key == "launcher") return {Override::Kind::launcher, "", ""};
  if (key.starts_with(variable_key))
    return {Override::Kind::variable, word.substr(variable_key.size()), ""};
  throw UserError(
      fmt::format("--vary cannot vary '{}'. {}The keys are mpi, launcher and env.NAME, as in "
                  "--vary mpi openmpi mpich.",
                  word, suggestion(key, {"mpi", "launcher"})));
}

}  // namespace

std::string Override::key() const {
  if (kind == Kind::variable) return std::string(variable_key) + variable;
  return kind == Kind::library ? "mpi" : "launcher";
}

std::optional<std::string> VariantSpec::name() const {
  Words values;
  for (const Override& change : overrides)
    values.push_back(Redactor::names_secret(change.variable) ? "<redacted>" : change.value);
  return values.empty() ? std::nullopt : std::optional(join(values, " "));
}

LaunchOptions VariantSpec::applied_to(LaunchOptions launch) const {
  for (const Override& change : overrides) apply_override(change, launch);
  return launch;
}

std::vector<VariantSpec> parse_variation(const Words& words) {
  Override change = parse_key(words.front());
  if (words.size() < 3 || words.size() > 1 + max_variants) {
    throw UserError(fmt::format(
        "--vary {} needs 2 to {} values, with blanks between them. The first is the baseline.",
        change.key(), max_variants));
  }
  std::vector<VariantSpec> variants;
  for (const std::string& value : Words(words.begin() + 1, words.end())) {
    if (value.starts_with(variable_key) || value == "launcher" ||
        (value == "mpi" && change.kind != Override::Kind::library)) {
      throw UserError("--vary is given twice, but a run varies one thing. Make a run for each.");
    }
    if (find_benchmark(value) != nullptr) {
      throw UserError(
          fmt::format("--vary would take the benchmark {} for one of its values. Name benchmarks "
                      "before --vary.",
                      value));
    }
    change.value = value;
    variants.push_back({{change}});
  }
  return variants;
}

void name_variants(std::vector<VariantSpec>& variants, const std::string& names) {
  const Words labels = split(names, ',');
  const std::set different(labels.begin(), labels.end());
  if (labels.size() != variants.size() || different.size() < labels.size() ||
      different.contains("")) {
    throw UserError(fmt::format(
        "--names needs {} different names with commas between them, one for each value of --vary.",
        variants.size()));
  }
  for (std::size_t index = 0; index < labels.size(); ++index) variants[index].label = labels[index];
}

}  // namespace hopmark
