#include "store/import/results.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>
#include <unordered_map>

#include "catalog/plan.hpp"
#include "store/import/repeats.hpp"
#include "store/merge.hpp"
#include "store/redactor.hpp"

namespace hopmark {
namespace {

// A table that took one of our names is that benchmark with its defaults, and can be compared
// with hopmark's own results.
Case with_defaults(const TableHeading& heading) {
  const Case& imported = heading.which;
  const bool counts_pairs_by_ranks = heading.tool.starts_with("Intel");
  const Benchmark* benchmark = find_benchmark(imported.benchmark);
  if (benchmark == nullptr) return imported;
  Case which{imported.benchmark, {}};
  for (const Axis& axis : benchmark->axes) {
    if (axis.name == axis::size.name || axis.needs) continue;
    const std::vector<Value> defaults = axis_values(axis, nullptr, 2);
    if (defaults.empty()) continue;
    Value value = defaults.front();
    if (axis.name == axis::pairs.name && counts_pairs_by_ranks)
      value = std::max<std::int64_t>(1, imported.number_or(axis::ranks, 2) / 2);
    const Value* given = imported.find(axis.name);
    which.axes.emplace_back(axis.name, given != nullptr ? *given : value);
  }
  // The ranks beyond the pairs only wait.
  const bool is_paired = benchmark->shape == Shape::pair || benchmark->shape == Shape::pairs;
  for (const auto& setting : imported.axes) {
    const bool is_idle = setting.first == axis::ranks.name && is_paired;
    if (which.find(setting.first) == nullptr && !is_idle) which.axes.push_back(setting);
  }
  return which;
}

void add_row(Measurements& measurements, const TableRow& row, std::size_t launch) {
  if (measurements.bus_bytes == 0) measurements.bus_bytes = row.bus_bytes;
  if (row.status != Status::ok) {
    measurements.fail({0, 0, row.status, row.detail});
  } else if (row.time_s) {
    measurements.visits.push_back(
        {static_cast<std::uint32_t>(launch), static_cast<float>(*row.time_s), NAN, NAN, NAN});
    measurements.rounding = std::max(measurements.rounding, row.rounding);
    if (row.slowest_s)
      measurements.slowest_ratios[unnamed_rank].push_back(*row.slowest_s / *row.time_s);
  } else {
    measurements.is_below_precision = true;
  }
}

void add_table(const Table& table, std::unordered_map<std::string, std::size_t>& ids,
               Results& results) {
  std::shared_ptr<const Marks> marks;
  for (const TableRow& row : table.rows) {
    Case which = table.heading.which;
    if (row.size) which.axes.emplace(which.axes.begin(), axis::size, *row.size);
    if (row.depth) {
      std::erase_if(which.axes, [](const auto& axis) { return axis.first == axis::depth.name; });
      which.axes.emplace_back(axis::depth, *row.depth);
    }
    const auto [entry, is_new] = ids.try_emplace(key_of(which), results.cases.size());
    if (is_new) {
      results.add(record::Planned{entry->second, which.benchmark, which.axes});
      if (!marks) marks = std::make_shared<const Marks>(marks_of(table));
      results.marks.push_back(marks);
      const bool is_ours = find_benchmark(which.benchmark) != nullptr;
      results.show_in_section(entry->second, is_ours ? "" : table.heading.meaning);
    }
    Measurements& measurements = results.variants[0].cases[entry->second];
    measurements.messages = table.heading.messages;
    measurements.is_per_message = table.columns.unit != TableColumns::Figure::microseconds;
    add_row(measurements, row, results.launches.size() - 1);
  }
}

}  // namespace

Results results_of_tables(Tables found, Pooling pooling) {
  Redactor redactor;
  for (Table& table : found.tables) {
    table.heading.which = with_defaults(table.heading);
    redactor.redact_command(table.heading.command);
  }
  keep_unlike_tables_apart(found, pooling);
  Results results;
  results.is_imported = true;
  results.add(record::Run{});
  std::map<Words, std::size_t> setups;
  std::unordered_map<std::string, std::size_t> ids;
  std::set<std::string> tools;
  for (const Table& table : found.tables) {
    const auto [setup, is_new] = setups.try_emplace(table.heading.command, setups.size());
    if (is_new) results.add(record::Setup{setup->second, 0, {}, {}, {}, table.heading.command, {}});
    record::Launch launch;
    launch.id = launch.round = results.launches.size();
    launch.setup = setup->second;
    launch.version = table.heading.tool;
    results.add(launch);
    tools.insert(table.heading.tool);
    add_table(table, ids, results);
    if (table.rows.back().status == Status::unsupported)
      found.gaps.push_back(table.place + " has a table from which IMB left sizes out");
  }
  results.variants[0].method = join({tools.begin(), tools.end()}, " and ");
  results.variants[0].is_from_other_tool = true;
  results.reported_failures = found.late_crashes;
  if (const std::size_t logs = found.errors.size(); logs > 0) {
    results.reported_failures.push_back(
        found.errors.front() +
        (logs > 1 ? ", as " + counted(logs - 1, "other log does", "other logs do") : "") +
        ". Read it before you trust the figures");
  }
  results.notes = found.notes;
  append(results.notes, results.reported_failures);

  std::string reason = found.gaps.empty() ? "" : found.gaps.front();
  if (found.gaps.size() > 1) {
    reason += ", and " + counted(found.gaps.size() - 1, "other place lacks", "other places lack") +
              " figures";
  }
  results.add(record::End{reason, found.gaps.empty()});
  return results;
}

}  // namespace hopmark
