#include "catalog/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "base/units.hpp"
#include "catalog/memory.hpp"

namespace hopmark {
namespace {

std::vector<Value> chosen_values(const Axis& axis, const std::string& text) {
  std::vector<Value> values;
  for (const std::string& word : split(lower_case(text), ',')) {
    if (word.empty()) continue;
    if (word == "all") return {axis.choices.begin(), axis.choices.end()};
    if (std::count(axis.choices.begin(), axis.choices.end(), word) == 0) {
      throw UserError(fmt::format("there is no value '{}'. {}The values are: {}.", word,
                                  suggestion(word, axis.choices), join(axis.choices, ", ")));
    }
    if (std::count(values.begin(), values.end(), Value(word)) == 0) values.emplace_back(word);
  }
  if (values.empty()) {
    throw UserError("the list is empty. The values are: " + join(axis.choices, ", ") + ".");
  }
  return values;
}

std::vector<Value> numeric_values(const Axis& axis, const std::string& text, int ranks) {
  const std::vector<std::int64_t> numbers = parse_numbers(text);
  if (numbers.front() < axis.least) {
    throw UserError(fmt::format("{} is too small. Use {} or more.", numbers.front(), axis.least));
  }
  if (const std::int64_t needed =
          axis.ranks ? axis.ranks->each * numbers.back() + axis.ranks->more : 0;
      needed > ranks) {
    throw UserError(fmt::format("{} takes more than {} ranks. Start more, with -n {}.",
                                numbers.back(), ranks, needed));
  }
  return {numbers.begin(), numbers.end()};
}

[[noreturn]] void refuse_large_plan() {
  throw UserError(
      fmt::format("the plan has more cases than the limit of {}. Choose fewer sizes or axis "
                  "values, or split the run.",
                  max_cases));
}

}  // namespace

std::vector<Value> axis_values(const Axis& axis, const std::string* text, int ranks) {
  try {
    if (axis.is_optional && text == nullptr) return {};
    if (!axis.is_numeric()) return chosen_values(axis, text != nullptr ? *text : axis.choices[0]);
    if (text != nullptr && lower_case(trim(*text)) != "all") {
      return numeric_values(axis, *text, ranks);
    }
    if (axis.ranks) {
      const int most = (ranks - axis.ranks->more) / axis.ranks->each;
      if (text == nullptr) return {Value(axis.name == axis::peer.name ? 1 : most)};
      return numeric_values(axis, fmt::format("{}:{}:+1", axis.least, most), ranks);
    }
    if (axis.defaults.empty()) return {};
    return numeric_values(axis, axis.defaults, ranks);
  } catch (const UserError& error) {
    throw UserError(axis.name + ": " + error.what());
  }
}

Plan::Plan(std::vector<Selection> selections, int ranks, const std::vector<std::int64_t>& peers)
    : selections_(std::move(selections)) {
  for (const Selection& selection : selections_) {
    Grid& grid = grids_.emplace_back(Grid{match_benchmarks({selection.benchmark}).front(), {}});
    for (const Axis& axis : grid.benchmark->axes) {
      const auto set = selection.settings.find(axis.name);
      const std::string* text = set == selection.settings.end() ? nullptr : &set->second;
      const bool takes_peers = text == nullptr && axis.name == axis::peer.name;
      if (axis.takes_file && selection.settings.contains(axis::digest)) {
        grid.values.push_back({*text});
        continue;
      }
      grid.values.push_back(takes_peers ? std::vector<Value>(peers.begin(), peers.end())
                                        : axis_values(axis, text, ranks));
    }
  }

  std::unordered_map<std::string, CaseId> known;
  for (std::size_t index = 0; index < grids_.size(); ++index) {
    Grid& grid = grids_[index];
    const auto is_twin = [&](const Grid& other) { return other.benchmark == grid.benchmark; };
    const bool may_repeat = std::count_if(grids_.begin(), grids_.end(), is_twin) > 1;
    for (const Entry& entry : points_of(index)) {
      CaseId id = entries_.size();
      if (may_repeat) id = known.try_emplace(to_string(at(entry)), id).first->second;
      if (id == entries_.size()) entries_.push_back(entry);
      grid.cases.push_back(id);
    }
    if (entries_.size() > max_cases) refuse_large_plan();
  }
  require_settings_used();
}

std::vector<Plan::Entry> Plan::points_of(std::size_t index) const {
  std::vector<Entry> points;
  list_points({index, 0}, 0, 1, points);
  std::sort(points.begin(), points.end(),
            [](const Entry& a, const Entry& b) { return a.point < b.point; });
  drop_unasked_sizes(points);
  for (const Axis& axis : grids_[index].benchmark->axes) {
    if (axis.keeps_by_default == nullptr || selections_[index].settings.contains(axis.name))
      continue;
    std::erase_if(points, [&](const Entry& entry) { return !axis.keeps_by_default(at(entry)); });
  }
  return points;
}

// Recurses once per axis. An axis that doesn't apply keeps its first value.
// NOLINTNEXTLINE(misc-no-recursion)
void Plan::list_points(const Entry& entry, std::size_t axis, std::uint64_t weight,
                       std::vector<Entry>& points) const {
  const Grid& grid = grids_[entry.grid];
  if (axis == grid.values.size()) {
    if (points.size() == max_cases) refuse_large_plan();
    points.push_back(entry);
    return;
  }
  const std::size_t radix = std::max<std::size_t>(grid.values[axis].size(), 1);
  const Axis& described = grid.benchmark->axes[axis];
  const bool applies = !described.needs || described.applies_to(at(entry));
  for (std::size_t digit = 0; digit < (applies ? radix : 1); ++digit) {
    list_points({entry.grid, entry.point + digit * weight}, axis + 1, weight * radix, points);
  }
}

// A default sweep leaves out the sizes that its other axes forbid, unless that is all of them.
void Plan::drop_unasked_sizes(std::vector<Entry>& points) const {
  const Grid& grid = grids_[points.front().grid];
  if (grid.benchmark->find_axis(axis::size.name) == nullptr ||
      selections_[points.front().grid].settings.contains(axis::size)) {
    return;
  }
  const auto is_legal = [&](const Entry& entry) {
    return !grid.benchmark->why_unsupported(at(entry));
  };
  const std::ptrdiff_t sizes = std::ssize(grid.values.front());
  std::vector<Entry> kept;
  for (auto sweep = points.begin(); sweep != points.end(); sweep += sizes) {
    const std::size_t before = kept.size();
    std::copy_if(sweep, sweep + sizes, std::back_inserter(kept), is_legal);
    if (kept.size() == before) kept.insert(kept.end(), sweep, sweep + sizes);
  }
  points = std::move(kept);
}

// A setting that changes no case would silently measure something other than what was asked.
void Plan::require_settings_used() const {
  for (std::size_t index = 0; index < grids_.size(); ++index) {
    for (const Axis& axis : grids_[index].benchmark->axes) {
      if (!axis.needs || !selections_[index].settings.contains(axis.name)) continue;
      const auto has_axis = [&](const Entry& entry) {
        return at(entry).find(axis.name) != nullptr;
      };
      if (std::none_of(entries_.begin(), entries_.end(), has_axis)) {
        const Words values = split_at_blanks(axis.needs->values);
        throw UserError(fmt::format("'{0}' applies only where {1} is {2}. Add --set {1}={3}.",
                                    axis.name, axis.needs->name, join(values, " or "), values[0]));
      }
    }
  }
}

Case Plan::at(CaseId id) const { return at(entries_.at(id)); }

Case Plan::at(const Entry& entry) const {
  const Grid& grid = grids_[entry.grid];
  Case which{grid.benchmark->name, {}};
  std::uint64_t rest = entry.point;
  for (std::size_t index = 0; index < grid.values.size(); ++index) {
    const std::vector<Value>& values = grid.values[index];
    if (values.empty()) continue;
    const Axis& axis = grid.benchmark->axes[index];
    Value value = values[rest % values.size()];
    rest /= values.size();
    if (!axis.applies_to(which)) continue;
    if (axis.most_by_default != nullptr && !selections_[entry.grid].settings.contains(axis.name)) {
      value = std::min(std::get<std::int64_t>(value), axis.most_by_default(which));
    }
    which.axes.emplace_back(axis.name, std::move(value));
  }
  for (const auto& fixed : selections_[entry.grid].fixed) {
    std::erase_if(which.axes, [&](const auto& setting) { return setting.first == fixed.first; });
    which.axes.push_back(fixed);
  }
  return which;
}

const Benchmark& Plan::benchmark(CaseId id) const {
  return *grids_[entries_.at(id).grid].benchmark;
}

const std::vector<CaseId>& Plan::cases_of(std::size_t selection) const {
  return grids_.at(selection).cases;
}

Plan outline_of(std::vector<Selection> selections) {
  for (Selection& selection : selections) {
    for (const Axis& axis : find_benchmark(selection.benchmark)->axes) {
      if (axis.ranks) selection.settings.erase(axis.name);
    }
  }
  return {std::move(selections), 2};
}

std::optional<std::string> why_unsupported(const Case& which, std::int64_t cache_bytes) {
  if (UnsupportedReason reason = unless_memory_suits(which)) return reason;
  if (which.has(axis::buffers("cold")) && which.number_or(axis::cache, cache_bytes) == 0) {
    return "the system does not report the size of its cache. Give it, as in --set cache=32M";
  }
  return find_benchmark(which.benchmark)->why_unsupported(which);
}

std::int64_t largest_footprint(const Plan& plan, const std::vector<CaseId>& cases,
                               std::int64_t cache_bytes) {
  double most = 0;
  for (const CaseId id : cases)
    most = std::max(most, plan.benchmark(id).footprint(plan.at(id), cache_bytes));
  return std::llround(std::min(most, double{max_number}));
}

std::string lack_of_memory(const Plan& plan, const std::vector<CaseId>& cases,
                           std::int64_t cache_bytes, int ranks_on_host) {
  const auto each_may_have = static_cast<double>(memory_per_process(ranks_on_host));
  for (const CaseId id : cases) {
    const Case which = plan.at(id);
    if (memory_of(which) == "cuda" && memory_of(which, true) == "cuda") continue;
    const double needed = plan.benchmark(id).footprint(which, cache_bytes);
    if (needed > each_may_have) {
      return fmt::format(
          "{} needs {} of memory in each rank, but {} has {} free for each of its {}. Choose "
          "smaller sizes{}.",
          to_string(which), format_memory(needed), host_name(), format_memory(each_may_have),
          counted(static_cast<std::size_t>(ranks_on_host), "rank", "ranks"),
          which.number_or(axis::depth, 1) > 1 ? " or a lower depth" : "");
    }
  }
  return "";
}

}  // namespace hopmark
