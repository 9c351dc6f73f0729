#pragma once

#include <functional>
#include <string>
#include <vector>

#include "output/terminal.hpp"
#include "output/text_table.hpp"
#include "results/results.hpp"

// What the tables of results and of comparisons have in common.
namespace hopmark {

using TitledCells = std::vector<std::pair<std::string, Cell>>;

// How to show a case, given its id: in one cell where an axis takes the columns, or else in a row.
struct SectionStyle {
  std::string suffix;                           // of the heading
  std::string legend;                           // for brief cells; {} is the columns' axis
  std::function<Cell(std::size_t)> brief_cell;  // empty for full rows only
  std::function<TitledCells(std::size_t)> full_cells;

  struct Plotted {
    std::string title;
    bool is_logarithmic;
    std::function<double(std::size_t)> value;  // NaN for none
  };
  std::vector<Plotted> plotted{};  // beside a sweep
};

void print_grids(const Terminal& terminal, const Results& results, const record::Section& section,
                 const SectionStyle& style);

// What some cases have in common, with the first of them.
struct Remark {
  std::string kind;
  const Case* first;
  std::size_t cases;
  std::string text;
  bool is_alarming;

  // "p2p.pingpong size=8B, and 3 more"
  [[nodiscard]] std::string subject() const;
};

void print_remarks(const Terminal& terminal, const std::vector<Remark>& remarks);

std::string microseconds(double seconds);
// These are empty for NaN, and a rate also where no bytes move.
Cell figure_cell(double value);
Cell rate_cell(double bytes, double seconds);

}  // namespace hopmark
