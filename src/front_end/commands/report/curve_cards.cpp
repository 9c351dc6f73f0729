#include <fmt/format.h>
#include <set>

#include "base/units.hpp"
#include "commands/report/cards.hpp"
#include "output/data_table.hpp"
#include "output/layout.hpp"
#include "output/peer_labels.hpp"
#include "results/summary.hpp"

namespace hopmark {
namespace {

std::string joined_parts(Words parts) {
  std::erase(parts, "");
  return join(parts, ", ");
}

class FigureBuilder {
 public:
  FigureBuilder(const Collection& collection, const CheckOutcome& checked)
      : collection_(collection), all_(collection.merged) {
    for (const Finding& finding : checked.findings)
      broken_rules_[{finding.variant, finding.case_id}] = finding.rule;
  }

  // A sweep of the ranks is plotted by them, and also by size if it has many sizes.
  void add_section(const record::Section& section, std::vector<Card>& cards) const {
    constexpr std::size_t shortest_size_sweep = 5;
    std::vector<const Case*> cases;
    std::set<std::int64_t> rank_counts;
    for (const CaseId id : section.cases)
      rank_counts.insert(cases.emplace_back(&all_.cases[id])->number_or(axis::ranks, 0));
    rank_counts.erase(0);
    if (rank_counts.size() > 1) {
      for (const Grid& grid : arrange(cases, true, axis::ranks)) add_grid(section, grid, cards);
    }
    for (const Grid& grid : with_distances(arrange(cases, true), all_, section)) {
      const bool is_other_sweep =
          grid.row_axis != axis::ranks.name && grid.cells.size() >= shortest_size_sweep;
      if (rank_counts.size() < 2 || is_other_sweep) add_grid(section, grid, cards);
    }
  }

 private:
  // More curves than there are colours go into several figures.
  void add_grid(const record::Section& section, const Grid& grid, std::vector<Card>& cards) const {
    constexpr std::size_t most_series = 8;
    const std::size_t columns = grid.column_labels.size();
    const std::size_t step = grid.cells.size() > 1
                                 ? std::max<std::size_t>(1, most_series / collection_.sides.size())
                                 : columns;
    for (std::size_t first = 0; first < columns; first += step) {
      Card card = card_of(section, grid, first, std::min(columns, first + step));
      if (!card.cases.empty()) cards.push_back(std::move(card));
    }
  }

  [[nodiscard]] Card card_of(const record::Section& section, const Grid& grid, std::size_t first,
                             std::size_t end) const {
    const std::string& name = all_.cases[section.cases.front()].benchmark;
    const Benchmark* benchmark = find_benchmark(name);
    const auto setting = [&](std::size_t column) {
      return grid.column_axis + "=" + grid.column_labels[column];
    };
    std::string columns = end - first < grid.column_labels.size() ? setting(first) : "";
    if (!columns.empty() && end - first > 1) columns += " to " + grid.column_labels[end - 1];
    const bool is_sweep = grid.cells.size() > 1;

    Card card{
        name,
        joined_parts(
            {name + (is_sweep ? " by " + grid.row_axis : ""), section.title,
             describe(unusual_axes(name, grid.fixed)), columns,
             is_sweep || grid.row_axis.empty() ? "" : grid.row_axis + "=" + grid.row_labels[0]}),
        "",
        {{"kind", "curves"},
         {"benchmark", name},
         {"axis", grid.row_axis},
         {"reports", benchmark != nullptr ? benchmark->reports : "as the tool printed it"},
         {"series", Json::array()}},
        {{grid.row_axis, "time", "95% interval", "bandwidth", "bus bandwidth", "issuing",
          "launches", "ratio", "verdict"}}};
    for (std::size_t column = first; column < end; ++column) {
      for (std::size_t side = 0; side < collection_.sides.size(); ++side)
        add_series(section, grid, column, end - first > 1 ? setting(column) : "", side, card);
    }
    return card;
  }

  void add_series(const record::Section& section, const Grid& grid, std::size_t column,
                  const std::string& setting, std::size_t side, Card& card) const {
    const Collection::Side& its = collection_.sides[side];
    const std::string side_label = collection_.sides.size() > 1 ? its.label : "";
    Json series{{"side", side},
                {"column", column},
                {"hasSetting", !setting.empty()},
                {"switches", Json::array()},
                {"label", setting.empty() ? its.label : joined_parts({setting, side_label})}};
    for (std::size_t row = 0; row < grid.cells.size(); ++row) {
      const auto& cell = grid.cells[row][column];
      if (!cell || !has_time(all_.variants[side].cases[section.cases[*cell]])) continue;
      card.cases.push_back(section.cases[*cell]);
      Words& line =
          card.table.emplace_back(Words{joined_parts({grid.row_labels[row], setting, side_label})});
      series["points"].push_back(point_of(side, card.cases.back(), line));
    }
    if (!series.contains("points")) return;
    // Switches were searched for in the plain ping-pong.
    if (grid.row_axis == axis::size.name &&
        (its.source->switches ||
         short_name(all_.cases[card.cases.back()].without(axis::size)) == "p2p.pingpong")) {
      for (const Switch& each : its.switches)
        series["switches"].push_back({{"size", each.size}, {"kind", each.kind()}});
    }
    card.plot["series"].push_back(std::move(series));
  }

  // Also completes its `line` of the table.
  [[nodiscard]] Json point_of(std::size_t side, CaseId id, Words& line) const {
    const Case& which = all_.cases[id];
    const Measurements& measurements = all_.variants[side].cases[id];
    const Collection::Side& its = collection_.sides[side];
    const Summary summary = summarize(measurements);
    const double bytes = bytes_moved(which, measurements);
    const double bus_bytes = bus_bytes_moved(which, measurements);
    const auto ends = [](const Interval& both) {
      return Json{figure_or_null(both.low), figure_or_null(both.high)};
    };

    Json point{{"id", id},
               {"axes", axes_to_json(which.axes)},
               {"time", figure_or_null(summary.time_s)},
               {"bytes", bytes}};
    if (bus_bytes > 0) point["busBytes"] = bus_bytes;
    if (summary.interval) point["interval"] = ends(*summary.interval);
    for (const LaunchTime& launch : launch_times(measurements))
      point["launches"].push_back(round_to_digits(launch.time_s, 4));
    if (const auto floor_s = its.source->floor.time_s(which, measurements))
      point["floor"] = figure_or_null(floor_s);
    if (summary.issue_share) point["issueShare"] = figure_or_null(summary.issue_share);
    if (summary.overlap) point["overlap"] = figure_or_null(summary.overlap->share);
    if (!summary.detail.empty()) point["doubt"] = summary.detail;
    if (broken_rules_.contains({side, id})) point["rule"] = broken_rules_.at({side, id});
    append(line, {format_time(summary.time_s.value()),
                  summary.interval ? format_time(summary.interval->low) + " to " +
                                         format_time(summary.interval->high)
                                   : "",
                  bytes > 0 ? format_rate(bytes / *summary.time_s) : "",
                  bus_bytes > 0 ? format_rate(bus_bytes / *summary.time_s) : "",
                  summary.issue_share ? fmt::format("{:.0f}%", 100 * *summary.issue_share) : "",
                  std::to_string(summary.launches)});
    if (its.changes.contains(id)) {
      const Change& change = *its.changes.at(id);
      point["ratio"] = figure_or_null(change.ratio);
      point["verdict"] = to_string(change.verdict);
      if (change.interval) point["ratioInterval"] = ends(*change.interval);
      append(line, {format_figure(change.ratio.value()), to_string(change.verdict)});
    }
    return point;
  }

  const Collection& collection_;
  const Results& all_;
  std::map<std::pair<std::size_t, CaseId>, std::string> broken_rules_;  // by side and case
};

}  // namespace

std::vector<Card> curve_cards(const Collection& collection, const CheckOutcome& checked) {
  const FigureBuilder builder(collection, checked);
  std::vector<Card> cards;
  for (const record::Section& section : collection.merged.sections)
    builder.add_section(section, cards);
  return cards;
}

}  // namespace hopmark
