#pragma once

#include <optional>
#include <string>
#include <vector>

#include <functional>
#include "base/text.hpp"
#include "catalog/case.hpp"

namespace hopmark {

// Cases of one benchmark, arranged as a table.
struct Grid {
  Axes fixed;  // what all its cases share
  std::string row_axis;
  std::string column_axis;  // empty for a single column
  Words row_labels;
  Words column_labels;
  // By row, then by column: an index into the cases that were arranged.
  std::vector<std::vector<std::optional<std::size_t>>> cells;
};

// One axis gives the rows and, if `with_columns`, another the columns. Each combination of the
// remaining axes gets a grid of its own. `row_axis` is chosen unless it is given.
std::vector<Grid> arrange(const std::vector<const Case*>& cases, bool with_columns,
                          std::string row_axis = "");

// The ids of the cases that differ only in `axis`, ascending in it. Curves come in the order of
// their first case.
std::vector<std::vector<std::size_t>> curves_along(NumberAxis axis, const std::vector<Case>& cases);

// Some cases of one curve, named as in "p2p.pingpong mode=ready at 0 to 8 B and 8 to 16 KiB".
struct SizeRanges {
  std::vector<std::size_t> ids;
  std::string text;
};
std::vector<SizeRanges> size_ranges(const std::vector<Case>& cases,
                                    const std::function<bool(std::size_t)>& is_chosen);

// "size=4KiB mode=ready", for people.
std::string describe(const Axes& axes);
// "p2p.pingpong size=4KiB mode=ready": without the axes that have their usual values.
std::string short_name(const Case& which);
Axes unusual_axes(const std::string& benchmark, Axes axes);

}  // namespace hopmark
