#include "results/excerpt.hpp"

#include <algorithm>
#include <map>

#include "catalog/catalog.hpp"

namespace hopmark {
namespace {

// Returns the new id of each of the variant's launches.
std::map<std::size_t, std::size_t> copy_launches(const Results& whole, std::size_t variant,
                                                 Results& part) {
  std::map<std::size_t, std::size_t> setups;
  for (record::Setup setup : whole.setups) {
    if (setup.variant != variant) continue;
    setup.id = setups[setup.id] = part.setups.size();
    setup.variant = part.variants.size();
    part.setups.push_back(std::move(setup));
  }
  std::map<std::size_t, std::size_t> launches;
  for (const record::Launch& launch : whole.launches) {
    if (!setups.contains(launch.setup)) continue;
    launches[launch.id] = part.launches.size();
    record::Launch& copy = part.launches.emplace_back(launch);
    copy.id = launches[launch.id];
    copy.setup = setups[launch.setup];
  }
  for (const record::Rank& rank : whole.ranks) {
    if (launches.contains(rank.launch))
      part.ranks.emplace_back(rank).launch = launches[rank.launch];
  }
  return launches;
}

// `cases` has, for each variant, the case of `whole` that stands in each row.
Results excerpt_by_variant(const Results& whole, const std::vector<std::size_t>& variants,
                           const std::vector<std::vector<std::size_t>>& cases) {
  Results part;
  part.run = whole.run;
  part.body = whole.body;
  part.why_no_turns = whole.why_no_turns;
  part.notes = whole.notes;
  part.end = whole.end;
  std::map<std::size_t, std::size_t> rows;
  for (const std::size_t id : cases.front()) {
    rows[id] = part.cases.size();
    part.cases.push_back(whole.cases[id]);
  }
  for (const record::Section& section : whole.sections) {
    record::Section kept{section.title, {}};
    for (const std::size_t id : section.cases) {
      if (rows.contains(id)) kept.cases.push_back(rows[id]);
    }
    if (!kept.cases.empty()) part.sections.push_back(std::move(kept));
  }
  for (std::size_t index = 0; index < variants.size(); ++index) {
    const auto launches = copy_launches(whole, variants[index], part);
    const Variant& source = whole.variants[variants[index]];
    Variant& variant = part.variants.emplace_back(
        Variant{source.name, {}, source.method, source.is_from_other_tool, source.label});
    for (const std::size_t id : cases[index]) {
      for (VisitTime& visit : variant.cases.emplace_back(source.cases[id]).visits)
        visit.launch = static_cast<std::uint32_t>(launches.at(visit.launch));
    }
  }
  return part;
}

// Without the axis, and without those that only some of its values have.
Case row_of(const Case& which, const std::string& axis) {
  Case row = which.without(AxisName(axis));
  const Benchmark* benchmark = find_benchmark(which.benchmark);
  std::erase_if(row.axes, [&](const auto& setting) {
    const Axis* other = benchmark != nullptr ? benchmark->find_axis(setting.first) : nullptr;
    return other != nullptr && other->needs && other->needs->name == axis;
  });
  return row;
}

}  // namespace

Results excerpt_of(const Results& whole, const std::vector<std::size_t>& variants,
                   const std::vector<std::size_t>& cases) {
  return excerpt_by_variant(whole, variants, {variants.size(), cases});
}

std::string varied_axis(const Results& results) {
  const bool has_values = results.run && results.run->values && results.variants.size() == 1;
  const std::string key = has_values ? results.run->vary.value_or("") : "";
  return key.starts_with(record::axis_key) ? key.substr(record::axis_key.size()) : "";
}

std::vector<std::vector<std::size_t>> cases_by_value(const Results& results) {
  const std::string axis = varied_axis(results);
  const Words& values = results.run.value().values.value();
  std::map<std::pair<std::string, std::string>, std::size_t> ids;  // by row and value
  Words rows;
  for (std::size_t id = 0; id < results.cases.size(); ++id) {
    const Value* value = results.cases[id].find(axis);
    if (value == nullptr) continue;
    const std::string row = to_string(row_of(results.cases[id], axis));
    if (ids.try_emplace({row, to_string(*value)}, id).second && to_string(*value) == values.front())
      rows.push_back(row);
  }
  std::vector<std::vector<std::size_t>> cases(values.size());
  for (const std::string& row : rows) {
    // A default sweep leaves out the sizes that a value forbids.
    const auto has_row = [&](const std::string& value) { return ids.contains({row, value}); };
    if (!std::ranges::all_of(values, has_row)) continue;
    for (std::size_t index = 0; index < values.size(); ++index)
      cases[index].push_back(ids.at({row, values[index]}));
  }
  return cases;
}

Results with_values_as_variants(Results results) {
  const std::string axis = varied_axis(results);
  if (axis.empty()) return results;
  const Words& values = results.run.value().values.value();
  const std::vector<std::vector<std::size_t>> cases = cases_by_value(results);
  // The values that share a launch have taken turns in it.
  std::map<std::size_t, const void*> visitors;
  for (const std::vector<std::size_t>& of_value : cases) {
    for (const std::size_t id : of_value) {
      for (const VisitTime& visit : results.variants[0].cases[id].visits) {
        if (visitors.try_emplace(visit.launch, &of_value).first->second != &of_value)
          results.launches[visit.launch].group = visit.launch;
      }
    }
  }
  Results split = excerpt_by_variant(results, std::vector<std::size_t>(values.size()), cases);
  for (Case& which : split.cases) which = row_of(which, axis);
  for (std::size_t index = 0; index < values.size(); ++index) {
    Variant& variant = split.variants[index];
    variant.name = values[index];
    if (results.run->names) variant.label = results.run->names->at(index);
    if (!cases[index].empty())
      variant.setting = {{axis, *results.cases[cases[index][0]].find(axis)}};
  }
  return split;
}

}  // namespace hopmark
