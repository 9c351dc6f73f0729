#include "campaign/variants.hpp"

#include <fmt/format.h>
#include <set>

#include "base/error.hpp"
#include "base/units.hpp"
#include "catalog/plan.hpp"
#include "protocol/records.hpp"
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
  throw UserError(fmt::format(
      "--vary cannot vary '{}'. {}The keys are mpi, launcher, env.NAME and set.AXIS, as in "
      "--vary mpi openmpi mpich.",
      word, suggestion(key, {"mpi", "launcher"})));
}

Words values_after(const Words& words, const std::string& key) {
  if (words.size() < 3 || words.size() > 1 + max_variants) {
    throw UserError(fmt::format(
        "--vary {} needs 2 to {} values, with blanks between them. The first is the baseline.", key,
        max_variants));
  }
  Words values(words.begin() + 1, words.end());
  for (const std::string& value : values) {
    if (value.starts_with(variable_key) || value.starts_with(record::axis_key) ||
        value == "launcher" || (value == "mpi" && key != "mpi")) {
      throw UserError("--vary is given twice, but a run varies one thing. Make a run for each.");
    }
    if (find_benchmark(value) != nullptr) {
      throw UserError(
          fmt::format("--vary would take the benchmark {} for one of its values. Name benchmarks "
                      "before --vary.",
                      value));
    }
  }
  return values;
}

// As a case has it.
std::string one_value_of(const Axis& axis, const std::string& text) {
  if (axis.takes_file && std::ranges::count(axis.choices, lower_case(text)) == 0) {
    throw UserError(fmt::format("--vary set.{} takes no files. Its values are: {}.", axis.name,
                                join(axis.choices, ", ")));
  }
  const bool is_list = lower_case(trim(text)) == "all";
  const std::vector<Value> values =
      is_list ? std::vector<Value>() : axis_values(axis, &text, INT32_MAX);
  if (values.size() == 1) return to_string(values.front());
  throw UserError(fmt::format("'{}' is not one value of {}. Name each, with blanks between them.",
                              text, axis.name));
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

bool varies_axis(const Words& words) {
  return lower_case(words.front()).starts_with(record::axis_key);
}

std::vector<VariantSpec> parse_variation(const Words& words) {
  Override change = parse_key(words.front());
  std::vector<VariantSpec> variants;
  for (const std::string& value : values_after(words, change.key())) {
    change.value = value;
    variants.push_back({{change}});
  }
  return variants;
}

VariedAxis parse_varied_axis(const Words& words) {
  const std::string key = lower_case(words.front());
  if (key == record::axis_key)
    throw UserError("--vary set. needs an axis, as in --vary set.mode standard ready.");
  return {key.substr(record::axis_key.size()), values_after(words, key)};
}

Words parse_names(const std::string& names, std::size_t values) {
  Words labels = split(names, ',');
  const std::set different(labels.begin(), labels.end());
  if (labels.size() != values || different.size() < labels.size() || different.contains("")) {
    throw UserError(fmt::format(
        "--names needs {} different names with commas between them, one for each value of --vary.",
        values));
  }
  return labels;
}

void select_values(VariedAxis& axis, Request& request) {
  const auto sets_it = [&](const std::string& setting) {
    return lower_case(trim(setting.substr(0, setting.find('=')))) == axis.name;
  };
  if (std::ranges::any_of(request.settings, sets_it) ||
      (axis.name == axis::size.name && !request.sizes.empty())) {
    throw UserError(
        fmt::format("--vary set.{0} and another option both set {0}. Drop one.", axis.name));
  }
  request.settings.push_back(axis.name + "=" + join(axis.values, ","));
  std::vector<Selection> selections = select(request);
  const Axis* described = nullptr;
  std::erase_if(selections, [&](const Selection& selection) {
    const Axis* own = find_benchmark(selection.benchmark)->find_axis(axis.name);
    const bool has_all =
        own != nullptr && split(selection.settings.at(axis.name), ',').size() >= axis.values.size();
    if (has_all) described = own;
    return !has_all;
  });
  if (described == nullptr) {
    throw UserError(fmt::format(
        "no chosen benchmark has all these values of {}. 'hopmark list' shows which has which.",
        axis.name));
  }
  for (std::string& value : axis.values) value = one_value_of(*described, value);
  if (std::set(axis.values.begin(), axis.values.end()).size() < axis.values.size())
    throw UserError(fmt::format("--vary set.{} names a value twice. Name each once.", axis.name));
  for (const Selection& selection : selections) {
    for (const Axis& other : find_benchmark(selection.benchmark)->axes) {
      const auto set = selection.settings.find(other.name);
      if (!other.needs || other.needs->name != axis.name ||
          axis_values(other, set == selection.settings.end() ? nullptr : &set->second, INT32_MAX)
                  .size() < 2)
        continue;
      throw UserError(
          fmt::format("only some values of {} have the axis {}, so that can have only one value. "
                      "Make a run for each.",
                      axis.name, other.name));
    }
  }
  request.selections = std::move(selections);
}

}  // namespace hopmark
