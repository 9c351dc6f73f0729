#include "import/results.hpp"

#include <cmath>
#include <unordered_map>

#include "analysis/merge.hpp"
#include "core/plan.hpp"

namespace hopmark {
namespace {

// A table that took one of our names is that benchmark with its defaults, and can be compared
// with hopmark's own results.
Case with_defaults(const Case& imported) {
  const Benchmark* benchmark = find_benchmark(imported.benchmark);
  if (benchmark == nullptr) return imported;
  Case which{imported.benchmark, {}};
  for (const Axis& axis : benchmark->axes) {
    if (axis.name == "size" || !axis.needs_axis.empty()) continue;
    Value value = axis_values(axis, nullptr, 2).front();
    if (axis.name == "pairs") value = std::max<std::int64_t>(1, imported.number_or("ranks", 2) / 2);
    if (axis.name == "threads") value = imported.number_or("senders", 1);
    const Value* given = imported.find(axis.name);
    which.axes.emplace_back(axis.name, given != nullptr ? *given : value);
  }
  // The ranks beyond the pairs only wait.
  const bool is_paired = benchmark->shape == Shape::pair || benchmark->shape == Shape::pairs;
  for (const auto& setting : imported.axes) {
    const bool is_idle = setting.first == "ranks" && is_paired;
    if (which.find(setting.first) == nullptr && !is_idle) which.axes.push_back(setting);
  }
  return which;
}

void add_row(Measurements& measurements, const TableRow& row, std::size_t launch) {
  if (row.failed) {
    measurements.fail({0, 0, Status::wrong, "the tool's own validation failed"});
  } else if (row.time_s) {
    measurements.visits.push_back(
        {static_cast<std::uint32_t>(launch), static_cast<float>(*row.time_s), NAN, NAN, NAN});
    measurements.rounding = std::max(measurements.rounding, row.rounding);
  } else {
    measurements.is_below_precision = true;
  }
}

}  // namespace

Results results_of_tables(const std::vector<Table>& tables) {
  Results results;
  results.is_imported = true;
  results.add(record::Run{});
  results.add(record::Setup{});
  std::unordered_map<std::string, std::size_t> ids;
  for (const Table& table : tables) {
    record::Launch launch;
    launch.id = launch.round = results.launches.size();
    launch.version = table.heading.tool;
    results.add(launch);

    const Case common = with_defaults(table.heading.which);
    for (const TableRow& row : table.rows) {
      Case which = common;
      if (row.size) which.axes.emplace(which.axes.begin(), "size", *row.size);
      const auto [entry, is_new] = ids.try_emplace(key_of(which), results.cases.size());
      if (is_new) {
        results.add(record::Planned{entry->second, which.benchmark, which.axes});
        results.show_in_section(entry->second, "");
      }
      Measurements& measurements = results.variants[0].cases[entry->second];
      measurements.messages = table.heading.messages;
      add_row(measurements, row, launch.id);
    }
  }
  results.add(record::End{});
  return results;
}

}  // namespace hopmark
