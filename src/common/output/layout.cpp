#include "output/layout.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/units.hpp"
#include "catalog/catalog.hpp"

namespace hopmark {
namespace {

std::string label_of(const std::string& axis, const Value* value) {
  if (value == nullptr) return "-";
  const auto* bytes = std::get_if<std::int64_t>(value);
  return axis == axis::size.name && bytes != nullptr ? format_bytes(*bytes) : to_string(*value);
}

// The axes that tell cases apart, those with the most first.
Words varying_axes(const std::vector<const Case*>& cases) {
  std::map<std::string, std::set<Value>> values;
  std::map<std::string, std::size_t> holders;
  Words axes;
  for (const Case* which : cases) {
    for (const auto& [axis, value] : which->axes) {
      values[axis].insert(value);
      if (holders[axis]++ == 0) axes.push_back(axis);
    }
  }
  // An axis that only some cases have tells them apart too, unless another axis decides that.
  const Benchmark* benchmark = find_benchmark(cases.front()->benchmark);
  std::erase_if(axes, [&](const std::string& axis) {
    const Axis* known = benchmark != nullptr ? benchmark->find_axis(axis) : nullptr;
    const bool follows_another = known != nullptr && known->needs && !known->defaults.empty();
    return values[axis].size() == 1 && (holders[axis] == cases.size() || follows_another);
  });
  std::stable_sort(axes.begin(), axes.end(), [&](const std::string& a, const std::string& b) {
    return values[a].size() > values[b].size();
  });
  return axes;
}

std::string choose_row_axis(const Case& first, const Words& varying) {
  for (const NumberAxis axis : {axis::count, axis::size, axis::depth, axis::ranks, axis::groups,
                                axis::pairs, axis::threads, axis::partitions}) {
    if (std::ranges::count(varying, axis.name) > 0) return axis;
  }
  if (first.has(axis::size)) return axis::size;
  return varying.empty() ? "" : varying.front();
}

// A default that was lowered to fit the size tells no cases apart.
Words lowered_axes(const std::vector<const Case*>& cases, const Words& varying) {
  const Benchmark* benchmark = find_benchmark(cases.front()->benchmark);
  Words lowered;
  for (const std::string& name : varying) {
    const Axis* axis = benchmark != nullptr ? benchmark->find_axis(name) : nullptr;
    if (axis == nullptr || axis->most_by_default == nullptr) continue;
    std::set<Axes> rests;
    for (const Case* which : cases) {
      Axes rest = which->axes;
      std::erase_if(rest, [&](const auto& setting) { return setting.first == name; });
      rests.insert(std::move(rest));
    }
    if (rests.size() == cases.size()) lowered.push_back(name);
  }
  return lowered;
}

// "4 GiB (depth 1)", where a row's cases have a lowered default.
void note_lowered(Grid& grid, const std::vector<const Case*>& cases, const std::string& axis) {
  std::erase_if(grid.fixed, [&](const auto& setting) { return setting.first == axis; });
  for (std::size_t row = 0; row < grid.cells.size(); ++row) {
    Words values;
    for (const auto& cell : grid.cells[row]) {
      const Value* value = cell ? cases[*cell]->find(axis) : nullptr;
      if (value != nullptr && std::ranges::count(values, to_string(*value)) == 0) {
        values.push_back(to_string(*value));
      }
    }
    if (!values.empty()) grid.row_labels[row] += " (" + axis + " " + join(values, ", ") + ")";
  }
}

// Numbers labels in the order of their first coming.
std::size_t place_of(const std::string& label, std::map<std::string, std::size_t>& places,
                     Words& labels) {
  const auto [entry, is_new] = places.try_emplace(label, labels.size());
  if (is_new) labels.push_back(label);
  return entry->second;
}

void fill(Grid& grid, const std::vector<const Case*>& cases,
          const std::vector<std::size_t>& members) {
  std::map<std::string, std::size_t> rows;
  std::map<std::string, std::size_t> columns;
  for (const std::size_t index : members) {
    const Case& which = *cases[index];
    const std::size_t row =
        place_of(label_of(grid.row_axis, which.find(grid.row_axis)), rows, grid.row_labels);
    const std::size_t column = place_of(label_of(grid.column_axis, which.find(grid.column_axis)),
                                        columns, grid.column_labels);
    grid.cells.resize(rows.size());
    grid.cells[row].resize(std::max(grid.cells[row].size(), column + 1));
    grid.cells[row][column] = index;

    for (const auto& setting : which.axes) {
      const bool is_spread = setting.first == grid.row_axis || setting.first == grid.column_axis;
      if (!is_spread && std::count(grid.fixed.begin(), grid.fixed.end(), setting) == 0) {
        grid.fixed.push_back(setting);
      }
    }
  }
  for (auto& row : grid.cells) row.resize(columns.size());
}

// "8 B", "8 to 16 KiB" or "512 B to 2 KiB".
std::string range_text(std::int64_t from, std::int64_t to) {
  if (from == to) return format_bytes(to);
  const Words first = split(format_bytes(from), ' ');
  const bool shares_unit = format_bytes(to).ends_with(" " + first.back());
  return (shares_unit ? first.front() : format_bytes(from)) + " to " + format_bytes(to);
}

}  // namespace

std::vector<std::vector<std::size_t>> curves_along(NumberAxis axis,
                                                   const std::vector<Case>& cases) {
  std::map<std::string, std::size_t> places;
  std::vector<std::vector<std::size_t>> curves;
  for (std::size_t id = 0; id < cases.size(); ++id) {
    const auto [entry, is_new] =
        places.try_emplace(to_string(cases[id].without(axis)), curves.size());
    (is_new ? curves.emplace_back() : curves[entry->second]).push_back(id);
  }
  for (std::vector<std::size_t>& curve : curves) {
    std::ranges::stable_sort(curve, {},
                             [&](std::size_t id) { return cases[id].number_or(axis, 0); });
  }
  return curves;
}

std::vector<SizeRanges> size_ranges(const std::vector<Case>& cases,
                                    const std::function<bool(std::size_t)>& is_chosen) {
  constexpr std::size_t most_ranges = 5;
  const auto size = [&](std::size_t id) { return cases[id].number_or(axis::size, 0); };
  std::vector<SizeRanges> found;
  for (const std::vector<std::size_t>& curve : curves_along(axis::size, cases)) {
    std::vector<std::size_t> ids;
    Words ranges;
    for (auto end = curve.begin(), start = end;
         (start = std::find_if(end, curve.end(), is_chosen)) != curve.end();) {
      end = std::find_if_not(start, curve.end(), is_chosen);
      ids.insert(ids.end(), start, end);
      ranges.push_back(range_text(size(*start), size(ids.back())));
    }
    if (ids.empty()) continue;
    const Case& first = cases[ids.front()];
    const std::string sizes = first.has(axis::size) ? " at " + listed(ranges, most_ranges) : "";
    found.push_back({ids, short_name(first.without(axis::size)) + sizes});
  }
  return found;
}

std::vector<Grid> arrange(const std::vector<const Case*>& cases, bool with_columns,
                          std::string row_axis) {
  Words varying = varying_axes(cases);
  const Words lowered = lowered_axes(cases, varying);
  for (const std::string& axis : lowered) std::erase(varying, axis);
  if (row_axis.empty()) row_axis = choose_row_axis(*cases.front(), varying);
  std::erase(varying, row_axis);
  std::string column_axis;
  if (with_columns && !varying.empty()) {
    column_axis = varying.front();
    varying.erase(varying.begin());
  }

  std::map<std::string, std::size_t> places;
  Words keys;
  std::vector<std::vector<std::size_t>> groups;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    std::string key;
    for (const std::string& axis : varying) key += label_of(axis, cases[index]->find(axis)) + "\n";
    const std::size_t group = place_of(key, places, keys);
    groups.resize(keys.size());
    groups[group].push_back(index);
  }

  std::vector<Grid> grids(groups.size(), Grid{{}, row_axis, column_axis, {}, {}, {}});
  for (std::size_t group = 0; group < groups.size(); ++group) {
    // Several files may each add rows.
    std::stable_sort(groups[group].begin(), groups[group].end(), [&](std::size_t a, std::size_t b) {
      return cases[a]->number_or(NumberAxis(row_axis), 0) <
             cases[b]->number_or(NumberAxis(row_axis), 0);
    });
    fill(grids[group], cases, groups[group]);
    for (const std::string& axis : lowered) note_lowered(grids[group], cases, axis);
  }
  return grids;
}

Axes unusual_axes(const std::string& benchmark, Axes axes) {
  const Benchmark* known = find_benchmark(benchmark);
  std::erase_if(axes, [&](const auto& setting) {
    const Axis* axis = known != nullptr ? known->find_axis(setting.first) : nullptr;
    if (axis == nullptr || axis->name == axis::size.name || axis->is_optional) return false;
    const std::string value = to_string(setting.second);
    if (axis->ranks) return value == "1";
    return value == (axis->is_numeric() ? axis->defaults : axis->choices.front());
  });
  return axes;
}

std::string short_name(const Case& which) {
  return std::string(
      trim(which.benchmark + " " + describe(unusual_axes(which.benchmark, which.axes))));
}

std::string describe(const Axes& axes) {
  Words settings;
  for (const auto& [axis, value] : axes) {
    std::string label = label_of(axis, &value);
    if (axis == axis::size.name) std::erase(label, ' ');
    settings.push_back(axis + "=" + label);
  }
  return join(settings, " ");
}

}  // namespace hopmark
