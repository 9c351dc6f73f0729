#include "commands/report/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/units.hpp"
#include "catalog/catalog.hpp"
#include "commands/scan/network.hpp"
#include "commands/switches/switches.hpp"
#include "output/data_table.hpp"
#include "output/layout.hpp"
#include "results/summary.hpp"

namespace hopmark {
namespace {

constexpr std::size_t most_series = 8;

Json point_of(const Collection& collection, std::size_t side, std::size_t id) {
  const Case& which = collection.merged.cases[id];
  const Measurements& measurements = collection.merged.variants[side].cases[id];
  const Summary summary = summarize(measurements);
  Json point{{"axes", axes_to_json(which.axes)},
             {"time", figure_or_null(summary.time_s)},
             {"bytes", bytes_moved(which, measurements)}};
  if (summary.interval) {
    point["interval"] = {figure_or_null(summary.interval->low),
                         figure_or_null(summary.interval->high)};
  }
  for (const LaunchTime& launch : launch_times(measurements))
    point["launches"].push_back(round_to_digits(launch.time_s, 4));
  const Floor& floor = collection.sources[collection.sides[side].source].floor;
  if (const auto floor_s = floor.time_s(which, measurements))
    point["floor"] = figure_or_null(floor_s);
  if (summary.issue_share) point["issueShare"] = figure_or_null(summary.issue_share);
  if (summary.overlap) point["overlap"] = figure_or_null(summary.overlap->share);
  if (!summary.detail.empty()) point["doubt"] = summary.detail;
  if (const Change* change = collection.change_of(side, id)) {
    point["ratio"] = figure_or_null(change->ratio);
    point["baseline"] = collection.baseline_of(id).value();
    point["verdict"] = to_string(change->verdict);
    if (change->interval) {
      point["ratioInterval"] = {figure_or_null(change->interval->low),
                                figure_or_null(change->interval->high)};
    }
  }
  return point;
}

class Draughtsman {
 public:
  explicit Draughtsman(const Collection& collection) : collection_(collection) {
    for (const Collection::Source& source : collection.sources) {
      if (source.results.search() != nullptr)
        switches_[source.first_side] = find_switches(source.results).switches;
    }
  }

  void add_section(const record::Section& section, Json& figures) const {
    std::vector<const Case*> cases;
    cases.reserve(section.cases.size());
    for (const std::size_t id : section.cases) cases.push_back(&collection_.merged.cases[id]);
    const auto draw = [&](bool with_columns) {
      std::vector<Json> drawn;
      for (const Grid& grid : arrange(cases, with_columns))
        drawn.push_back(figure_of(section, grid));
      return drawn;
    };
    const auto is_crowded = [](const Json& figure) {
      const Json& series = figure["series"];
      return series.size() > most_series && std::ranges::any_of(series, [](const Json& each) {
               return each["points"].size() > 1;
             });
    };
    std::vector<Json> drawn = draw(true);
    if (std::ranges::any_of(drawn, is_crowded)) drawn = draw(false);
    for (Json& figure : drawn) {
      if (!figure["series"].empty()) figures.push_back(std::move(figure));
    }
  }

 private:
  [[nodiscard]] bool is_timed(std::size_t side, std::size_t id) const {
    return has_time(collection_.merged.variants[side].cases[id]);
  }

  [[nodiscard]] Json series_of(const record::Section& section, const Grid& grid, std::size_t column,
                               std::size_t side) const {
    Json points = Json::array();
    for (const auto& row : grid.cells) {
      if (row[column] && is_timed(side, section.cases[*row[column]])) {
        points.push_back(point_of(collection_, side, section.cases[*row[column]]));
      }
    }
    Json switches = Json::array();
    if (const auto found = switches_.find(side); found != switches_.end()) {
      for (const Switch& each : found->second)
        switches.push_back({{"size", each.size}, {"kind", each.kind()}});
    }
    return {{"side", side},
            {"column", column},
            {"setting",
             grid.column_axis.empty() ? "" : grid.column_axis + "=" + grid.column_labels[column]},
            {"switches", std::move(switches)},
            {"points", std::move(points)}};
  }

  [[nodiscard]] Json figure_of(const record::Section& section, const Grid& grid) const {
    const Case& first = collection_.merged.cases[section.cases.front()];
    const Benchmark* benchmark = find_benchmark(first.benchmark);
    Json series = Json::array();
    for (std::size_t column = 0; column < grid.column_labels.size(); ++column) {
      for (std::size_t side = 0; side < collection_.sides.size(); ++side) {
        Json each = series_of(section, grid, column, side);
        if (!each["points"].empty()) series.push_back(std::move(each));
      }
    }
    return {{"benchmark", first.benchmark},
            {"title", section.title},
            {"summary", benchmark != nullptr ? benchmark->summary : ""},
            {"reports", benchmark != nullptr ? benchmark->reports : "as the tool printed it"},
            {"unusual", describe(unusual_axes(first.benchmark, grid.fixed))},
            {"fixed", describe(grid.fixed)},
            {"axis", grid.row_axis},
            {"series", std::move(series)}};
  }

  const Collection& collection_;
  std::map<std::size_t, std::vector<Switch>> switches_;  // by side
};

}  // namespace

Json figures_of(const Collection& collection) {
  const Draughtsman draughtsman(collection);
  Json figures = Json::array();
  for (const record::Section& section : collection.merged.sections)
    draughtsman.add_section(section, figures);
  return figures;
}

Json scans_of(const Collection& collection) {
  // All pairs of 4,096 hosts make a page of 200 MB, and browsers take little more.
  constexpr std::size_t most_links = 8'400'000;
  Json scans = Json::array();
  for (const Collection::Source& source : collection.sources) {
    if (source.results.scan() == nullptr) continue;
    const ScanResults& scan = *source.results.scan();
    const Network network(scan);
    if (network.links().size() > most_links) {
      throw UserError(
          fmt::format("{} has more links than the {} that a page can hold. Use 'hopmark show', or "
                      "scan with --sample.",
                      source.name, most_links));
    }
    // For each link: how far on from the last it lies in the matrix, its ns and its MB/s.
    Json links = Json::array();
    std::size_t last = 0;
    for (const LinkTime& link : network.links()) {
      const std::size_t place = link.pair.first * scan.header.hosts.size() + link.pair.second;
      links.push_back(place - std::exchange(last, place));
      links.push_back(round_to_digits(1e9 * link.latency_s, 4));
      links.push_back(round_to_digits(1e-6 / link.byte_s, 4));
    }
    Json failures = Json::array();
    for (const auto& [pair, link] : scan.failures)
      failures.push_back({pair.first, pair.second, to_string(link.status.value())});
    Json suspects = Json::array();
    for (const Suspect& suspect : network.suspects()) suspects.push_back(suspect.hosts);
    scans.push_back({{"side", source.first_side},
                     {"hosts", scan.header.hosts},
                     {"size", scan.header.size},
                     {"links", std::move(links)},
                     {"failures", std::move(failures)},
                     {"suspects", std::move(suspects)}});
  }
  return scans;
}

Json heat_maps_of(const Collection& collection) {
  std::map<std::pair<Axes, std::size_t>, Json> cells;
  for (std::size_t id = 0; id < collection.merged.cases.size(); ++id) {
    const Case& which = collection.merged.cases[id];
    if (which.benchmark != "rma.many") continue;
    Axes rest = which.axes;
    std::erase_if(rest, [](const auto& setting) {
      return setting.first == axis::size.name || setting.first == axis::count.name;
    });
    for (std::size_t side = 0; side < collection.sides.size(); ++side) {
      const Summary summary = summarize(collection.merged.variants[side].cases[id]);
      if (!summary.time_s || !summary.issue_share) continue;
      const auto count = std::max<std::int64_t>(1, which.number_or(axis::count, 1));
      const double each_s = *summary.time_s / static_cast<double>(count);
      cells[{rest, side}].push_back(
          {{"size", which.number_or(axis::size, 0)},
           {"count", count},
           {"issue", figure_or_null(each_s * *summary.issue_share)},
           {"sync", figure_or_null(each_s * (1 - *summary.issue_share))}});
    }
  }
  Json maps = Json::array();
  for (auto& [key, each] : cells) {
    if (each.size() > 1) {
      maps.push_back(
          {{"fixed", describe(key.first)}, {"side", key.second}, {"cells", std::move(each)}});
    }
  }
  return maps;
}

}  // namespace hopmark
