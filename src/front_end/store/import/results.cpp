#include "store/import/results.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>
#include <unordered_map>

#include "catalog/plan.hpp"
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

using Group = std::vector<Table*>;

std::map<std::string, Group> groups_of(std::vector<Table>& tables) {
  std::map<std::string, Group> groups;
  for (Table& table : tables) groups[key_of(table.heading.which)].push_back(&table);
  return groups;
}

// Adds an axis to the tables of one case, if they differ in `text_of`.
void tell_apart(const Group& group, const std::string& axis, const auto& text_of) {
  const auto differs = [&](const Table* table) { return text_of(*table) != text_of(*group[0]); };
  if (std::ranges::none_of(group, differs)) return;
  for (Table* table : group) table->heading.which.axes.emplace_back(axis, text_of(*table));
}

void tell_commands_apart(const Group& group) {
  std::map<std::string, std::size_t> holders;
  for (const Table* table : group) {
    const Words& command = table->heading.command;
    for (const std::string& word : std::set(command.begin(), command.end())) ++holders[word];
  }
  const auto own_words = [&](const Table& table) {
    Words words = table.heading.command;
    std::erase_if(words, [&](const std::string& word) { return holders[word] == group.size(); });
    return words;
  };
  std::map<Words, std::set<Words>> commands;  // by their own words
  for (const Table* table : group) commands[own_words(*table)].insert(table->heading.command);
  tell_apart(group, "command", [&](const Table& table) {
    const Words own = own_words(table);
    const Words& shown = commands[own].size() > 1 ? table.heading.command : own;
    return shown.empty() ? "plain" : join(shown, " ");
  });
}

// A log may lack the message of the crash that ended it.
void find_short_tables(const Group& group, Words& gaps) {
  const auto last_size = [](const Table* table) { return table->rows.back().size.value_or(0); };
  const std::int64_t longest = last_size(std::ranges::max(group, {}, last_size));
  for (const Table* table : group) {
    const bool should_go_on = table->heading.largest_size || last_size(table) < longest;
    if (table->is_whole() || !should_go_on) continue;
    gaps.push_back(
        fmt::format("{} has a table that stops at {} bytes", table->place, last_size(table)));
  }
}

void keep_repeats_together(Tables& found) {
  Redactor redactor;
  for (Table& table : found.tables) {
    table.heading.which = with_defaults(table.heading);
    redactor.redact_command(table.heading.command);
  }
  for (const auto& [key, group] : groups_of(found.tables)) {
    tell_apart(group, "tool", [](const Table& table) { return table.heading.tool; });
    tell_apart(group, "validation", [](const Table& table) {
      return std::string(table.columns.validation ? "on" : "off");
    });
    tell_commands_apart(group);
  }
  if (!found.gaps.empty()) return;
  for (const auto& [key, group] : groups_of(found.tables)) find_short_tables(group, found.gaps);
}

void add_table(const Table& table, std::unordered_map<std::string, std::size_t>& ids,
               Results& results) {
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

Results results_of_tables(Tables found) {
  keep_repeats_together(found);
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
  results.notes = found.notes;

  std::string reason = found.gaps.empty() ? "" : found.gaps.front();
  if (found.gaps.size() > 1) {
    reason += ", and " + counted(found.gaps.size() - 1, "other place lacks", "other places lack") +
              " figures";
  }
  results.add(record::End{reason, found.gaps.empty()});
  return results;
}

}  // namespace hopmark
