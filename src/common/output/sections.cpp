#include "output/sections.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "base/units.hpp"
#include "catalog/catalog.hpp"
#include "output/layout.hpp"
#include "output/peer_labels.hpp"

namespace hopmark {
namespace {

std::string heading_of(const std::string& name, const record::Section& section) {
  const Benchmark* benchmark = find_benchmark(name);
  return name + (section.title.empty() ? "" : ", " + section.title) +
         (benchmark != nullptr ? ": " + benchmark->reports : "");
}

std::vector<Row> table_rows(const Grid& grid, const record::Section& section,
                            const SectionStyle& style) {
  std::vector<Row> rows{{{grid.row_axis}}};
  for (std::size_t index = 0; index < grid.cells.size(); ++index) {
    Row row{{grid.row_labels[index]}};
    for (const std::optional<std::size_t>& cell : grid.cells[index]) {
      if (!grid.column_axis.empty()) {
        row.push_back(cell ? style.brief_cell(section.cases[*cell]) : Cell{});
        continue;
      }
      for (auto& [title, content] : style.full_cells(section.cases[cell.value()])) {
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

std::vector<TextPlot> plots_of(const Grid& grid, const record::Section& section,
                               const SectionStyle& style) {
  constexpr std::size_t shortest_sweep = 5;
  constexpr std::size_t most_series = 9;
  const std::size_t series = grid.column_labels.size();
  if (grid.cells.size() < shortest_sweep || series > most_series) return {};
  std::vector<TextPlot> plots;
  for (const SectionStyle::Plotted& plotted : style.plotted) {
    TextPlot& plot = plots.emplace_back(TextPlot{plotted.title, plotted.is_logarithmic});
    for (const auto& cells : grid.cells) {
      std::vector<double>& row = plot.values.emplace_back();
      for (const auto& cell : cells)
        row.push_back(cell ? plotted.value(section.cases[*cell]) : NAN);
    }
    if (series == 1) continue;
    plot.title += fmt::format(", of columns 1 to {}", series);
    break;
  }
  return plots;
}

}  // namespace

void print_grids(const Terminal& terminal, const Results& results, const record::Section& section,
                 const SectionStyle& style) {
  std::vector<const Case*> cases;
  cases.reserve(section.cases.size());
  for (const std::size_t id : section.cases) cases.push_back(&results.cases[id]);
  terminal.stream() << '\n';
  terminal.heading(heading_of(cases.front()->benchmark, section) + style.suffix);
  for (bool first = true; const Grid& grid : with_distances(
                              arrange(cases, style.brief_cell != nullptr), results, section)) {
    if (!std::exchange(first, false)) terminal.stream() << '\n';
    Words caption;
    if (!grid.column_axis.empty())
      caption.push_back(fmt::format(fmt::runtime(style.legend), grid.column_axis));
    const Axes unusual = unusual_axes(cases.front()->benchmark, grid.fixed);
    if (!unusual.empty()) caption.push_back(describe(unusual));
    if (!caption.empty()) terminal.paragraph(join(caption, "; "), 2);
    print_table(terminal, table_rows(grid, section, style), plots_of(grid, section, style));
  }
}

std::string Remark::subject() const {
  return short_name(*first) + (cases > 1 ? fmt::format(", and {} more", cases - 1) : "");
}

void print_remarks(const Terminal& terminal, const std::vector<Remark>& remarks) {
  constexpr std::size_t most_listed = 40;
  if (!remarks.empty()) terminal.stream() << '\n';
  for (std::size_t shown = 0; const Remark& remark : remarks) {
    if (shown++ == most_listed) {
      terminal.paragraph(
          fmt::format("… and {} more; --format csv lists all.", remarks.size() - most_listed));
      break;
    }
    const std::string title = remark.kind + ": " + remark.subject();
    if (remark.is_alarming) {
      terminal.warning(title, 2);
    } else {
      terminal.paragraph(title, 2);
    }
    terminal.paragraph("    " + remark.text, 4);
  }
}

Cell figure_cell(double value) { return {std::isnan(value) ? "" : format_figure(value)}; }

Cell rate_cell(double bytes, double seconds) {
  return figure_cell(bytes > 0 ? bytes / seconds / 1e6 : NAN);
}

std::string microseconds(double seconds) { return format_figure(seconds * 1e6); }

}  // namespace hopmark
