#include "report/results_grid.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/summary.hpp"
#include "core/catalog.hpp"
#include "core/units.hpp"
#include "report/layout.hpp"
#include "report/text_table.hpp"

namespace hopmark {
namespace {

// One case in one variant.
struct Entry {
  const Case& which;
  const Measurements& measurements;
  Summary summary = summarize(measurements);
};

Cell status_cell(const Summary& summary) {
  if (!summary.status) return {"-"};
  const bool is_finding = summary.status != Status::ok && summary.status != Status::unsupported;
  return {to_string(*summary.status), is_finding};
}

Cell brief_cell(const Entry& entry) {
  const Summary& summary = entry.summary;
  if (!summary.time_s) return status_cell(summary);
  std::string text = microseconds(*summary.time_s);
  if (const auto share = summary.uncertainty()) {
    const std::string percent = fmt::format("±{:.0f}%", std::ceil(100 * *share));
    text += fmt::format(" {:>4}", percent);
  }
  if (summary.issue_share) text += fmt::format(" [{:3.0f}%]", 100 * *summary.issue_share);
  if (summary.slowest) text += fmt::format(" [PE {}]", summary.slowest->rank);
  return {text};
}

// The columns of a table that has room for all that is known of a case.
std::vector<std::pair<std::string, Cell>> full_cells(const Entry& entry) {
  const Summary& summary = entry.summary;
  const auto& soak = entry.measurements.soak;
  const double time_s = summary.time_s.value_or(NAN);
  const double issue_s = time_s * summary.issue_share.value_or(NAN);
  const double operations =
      summary.issue_share ? static_cast<double>(entry.which.number_or("count", 1)) : NAN;
  const double bytes = bytes_moved(entry.which);
  const auto figure = [](double value) {
    return Cell{std::isnan(value) ? "" : format_figure(value)};
  };
  const auto quantile = [&](std::size_t index) {
    return figure(summary.tail ? 1e6 * summary.tail->seconds.at(index).value_or(NAN) : NAN);
  };
  return {
      {soak ? "status" : "µs", summary.time_s ? figure(1e6 * time_s) : status_cell(summary)},
      {"95% interval",
       {summary.interval
            ? microseconds(summary.interval->low) + " - " + microseconds(summary.interval->high)
            : ""}},
      {"MB/s", figure(bytes > 0 ? bytes / time_s / 1e6 : NAN)},
      {"issue µs", figure(1e6 * issue_s)},
      {"sync µs", figure(1e6 * (time_s - issue_s))},
      {"µs per op", figure(1e6 * time_s / operations)},
      {"Mops/s", figure(operations / time_s / 1e6)},
      {"slowest",
       {summary.slowest
            ? fmt::format("PE {}: {}", summary.slowest->rank, microseconds(summary.slowest->time_s))
            : ""}},
      {"p50", quantile(0)},
      {"p90", quantile(1)},
      {"p99", quantile(2)},
      {"p99.9", quantile(3)},
      {"max", quantile(4)},
      {"transfers checked", {soak ? std::to_string(soak->checked) : ""}},
      {"failed", {soak ? std::to_string(soak->failed) : "", soak && soak->failed > 0}},
      {"launches", {summary.launches > 0 ? std::to_string(summary.launches) : ""}},
  };
}

std::vector<Row> table_rows(const Grid& grid, const std::function<Entry(std::size_t)>& entry_at) {
  std::vector<Row> rows{{{grid.row_axis}}};
  for (std::size_t index = 0; index < grid.cells.size(); ++index) {
    Row row{{grid.row_labels[index]}};
    for (const std::optional<std::size_t>& cell : grid.cells[index]) {
      if (!grid.column_axis.empty()) {
        row.push_back(cell ? brief_cell(entry_at(*cell)) : Cell{});
        continue;
      }
      for (auto& [title, content] : full_cells(entry_at(cell.value()))) {
        if (index == 0) rows.front().push_back({title});
        row.push_back(std::move(content));
      }
    }
    rows.push_back(std::move(row));
  }
  if (!grid.column_axis.empty()) {
    for (const std::string& label : grid.column_labels) rows.front().push_back({label});
  }
  return rows;
}

std::string legend(const Grid& grid, const Benchmark* benchmark) {
  if (grid.column_axis.empty()) return "";
  std::string text = "µs by " + grid.column_axis;
  if (benchmark != nullptr && !benchmark->operations_axis.empty()) text += " [share spent issuing]";
  if (benchmark != nullptr && benchmark->names_slowest_rank) text += " [slowest PE]";
  return text + (grid.fixed.empty() ? "" : "; ");
}

}  // namespace

std::string microseconds(double seconds) { return format_figure(seconds * 1e6); }

std::string section_heading(const Results& results, const record::Section& section) {
  const std::string& name = results.cases[section.cases.front()].benchmark;
  const Benchmark* benchmark = find_benchmark(name);
  return name + (section.title.empty() ? "" : ", " + section.title) +
         (benchmark != nullptr ? ": " + benchmark->reports : "");
}

void print_section(const Terminal& terminal, const Results& results, const Variant& variant,
                   const record::Section& section) {
  std::vector<const Case*> cases;
  bool needs_full_rows = false;
  for (const std::size_t id : section.cases) {
    cases.push_back(&results.cases[id]);
    needs_full_rows = needs_full_rows || variant.cases[id].soak || !variant.cases[id].tail.empty();
  }
  terminal.stream() << '\n';
  terminal.heading(section_heading(results, section) +
                   (variant.name ? " (" + *variant.name + ")" : ""));
  for (bool first = true; const Grid& grid : arrange(cases, !needs_full_rows)) {
    if (!std::exchange(first, false)) terminal.stream() << '\n';
    const std::string caption =
        legend(grid, find_benchmark(cases[0]->benchmark)) + describe(grid.fixed);
    if (!caption.empty()) terminal.paragraph(caption, 2);
    print_table(terminal, table_rows(grid, [&](std::size_t index) {
                  return Entry{*cases[index], variant.cases[section.cases[index]]};
                }));
  }
}

}  // namespace hopmark
