#include "results/excerpt.hpp"

#include <algorithm>
#include <map>

#include "catalog/catalog.hpp"
#include "results/summary.hpp"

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

// A row has, for each variant, the case of `whole` that stands in it.
Results excerpt_by_variant(const Results& whole, const std::vector<std::size_t>& variants,
                           const std::vector<RowOfCases>& rows) {
  Results part;
  part.run = whole.run;
  part.body = whole.body;
  part.why_no_turns = whole.why_no_turns;
  part.notes = whole.notes;
  part.end = whole.end;
  std::map<std::size_t, std::size_t> places;
  for (const RowOfCases& row : rows) {
    const std::size_t id = std::ranges::find_if(row, &RowOfCases::value_type::has_value)->value();
    places[id] = part.cases.size();
    part.cases.push_back(whole.cases[id]);
  }
  for (const record::Section& section : whole.sections) {
    record::Section kept{section.title, {}};
    for (const std::size_t id : section.cases) {
      if (places.contains(id)) kept.cases.push_back(places[id]);
    }
    if (!kept.cases.empty()) part.sections.push_back(std::move(kept));
  }
  for (std::size_t index = 0; index < variants.size(); ++index) {
    const auto launches = copy_launches(whole, variants[index], part);
    const Variant& source = whole.variants[variants[index]];
    Variant& variant = part.variants.emplace_back(
        Variant{source.name, {}, source.method, source.is_from_other_tool, source.label});
    for (const RowOfCases& row : rows) {
      Measurements& copy = variant.cases.emplace_back();
      if (const auto id = row[index]) copy = source.cases[*id];
      for (VisitTime& visit : copy.visits)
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
  std::vector<RowOfCases> rows;
  rows.reserve(cases.size());
  for (const std::size_t id : cases) rows.emplace_back(variants.size(), id);
  return excerpt_by_variant(whole, variants, rows);
}

std::string varied_axis(const Results& results) {
  const bool has_values = results.run && results.run->values && results.variants.size() == 1;
  const std::string key = has_values ? results.run->vary.value_or("") : "";
  return key.starts_with(record::axis_key) ? key.substr(record::axis_key.size()) : "";
}

std::vector<RowOfCases> rows_of_values(const Results& results) {
  const std::string axis = varied_axis(results);
  const Words& values = results.run.value().values.value();
  std::map<std::string, std::size_t> places;
  std::vector<RowOfCases> rows;
  for (std::size_t id = 0; id < results.cases.size(); ++id) {
    const Value* value = results.cases[id].find(axis);
    const auto found =
        value != nullptr ? std::ranges::find(values, to_string(*value)) : values.end();
    if (found == values.end()) continue;
    const auto [place, is_new] =
        places.try_emplace(to_string(row_of(results.cases[id], axis)), rows.size());
    if (is_new) rows.emplace_back(values.size());
    rows[place->second][static_cast<std::size_t>(found - values.begin())] = id;
  }
  // A default sweep leaves out the sizes that a value forbids.
  const auto shows_failure = [&](const auto& id) {
    return id && has_failed(results.variants[0].cases[*id]);
  };
  std::erase_if(rows, [&](const RowOfCases& row) {
    return !std::ranges::all_of(row, &RowOfCases::value_type::has_value) &&
           std::ranges::none_of(row, shows_failure);
  });
  return rows;
}

Results with_values_as_variants(Results results) {
  const std::string axis = varied_axis(results);
  if (axis.empty()) return results;
  const Words& values = results.run.value().values.value();
  const std::vector<RowOfCases> rows = rows_of_values(results);
  // The values that share a launch have taken turns in it.
  std::map<std::size_t, std::size_t> first_value_by_launch;
  std::vector<std::optional<Value>> settings(values.size());
  for (const RowOfCases& row : rows) {
    for (std::size_t index = 0; index < values.size(); ++index) {
      const auto id = row[index];
      if (!id) continue;
      settings[index] = *results.cases[*id].find(axis);
      for (const VisitTime& visit : results.variants[0].cases[*id].visits) {
        if (first_value_by_launch.try_emplace(visit.launch, index).first->second != index)
          results.launches[visit.launch].group = visit.launch;
      }
    }
  }
  Results split = excerpt_by_variant(results, std::vector<std::size_t>(values.size()), rows);
  for (Case& which : split.cases) which = row_of(which, axis);
  for (std::size_t index = 0; index < values.size(); ++index) {
    Variant& variant = split.variants[index];
    variant.name = values[index];
    if (results.run->names) variant.label = results.run->names->at(index);
    if (const auto& setting = settings[index]) variant.setting = {{axis, *setting}};
  }
  return split;
}

}  // namespace hopmark
