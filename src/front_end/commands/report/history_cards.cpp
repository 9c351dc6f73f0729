#include <fmt/format.h>
#include <algorithm>
#include <span>

#include "base/units.hpp"
#include "commands/history/levels.hpp"
#include "commands/history/words.hpp"
#include "commands/report/cards.hpp"
#include "output/layout.hpp"

namespace hopmark {

namespace {

// For assets/history.js: some cases of a system, with the events that concern them.
Card time_series(const history::History& found, std::size_t index,
                 const std::vector<std::size_t>& ids, Card card) {
  const history::System& system = found.systems[index];
  card.plot = {{"kind", "history"},
               {"system", index},
               {"series", Json::array()},
               {"marks", Json::array()},
               {"isRatio", system.is_ratio()}};
  const auto figure = [&](double value) {
    return system.is_ratio() ? format_figure(value) : format_time(value);
  };
  card.table = {{"case", "runs", "first", "median", "latest"}};
  for (const std::size_t id : ids) {
    const history::Series& series = system.series[id];
    // In ns, or a ratio in billionths; 0 for a failure.
    Json times(system.runs.size(), nullptr);
    for (const auto& [run, status] : series.statuses) {
      if (status != Status::ok && status != Status::unsupported) times[run] = 0;
    }
    for (std::size_t point = 0; point < series.runs.size(); ++point)
      times[series.runs[point]] = round_to_digits(1e9 * series.times_s[point], 3);
    card.plot["series"].push_back(
        {{"label", short_name(system.cases[id])}, {"times", std::move(times)}});
    Words& row = card.table.emplace_back(
        Words{short_name(system.cases[id]), std::to_string(series.runs.size())});
    if (!series.times_s.empty()) {
      append(row, {figure(series.times_s.front()), figure(median(series.times_s)),
                   figure(series.times_s.back())});
    }
  }
  for (const history::Event& event : found.events) {
    const auto is_shown = [&](const history::Change& change) {
      return std::ranges::count(ids, change.id) > 0;
    };
    if (event.system != &system || event.kind == history::Kind::bad_run ||
        std::ranges::none_of(event.changes, is_shown))
      continue;
    card.plot["marks"].push_back(
        {{"run", event.first}, {"isOpen", event.is_open()}, {"text", text_of(event)}});
  }
  return card;
}

}  // namespace

std::vector<Card> history_cards(const Collection& collection) {
  constexpr std::size_t most_series = 6;
  if (collection.history == nullptr) return {};
  const history::History& found = *collection.history;
  std::vector<Card> cards;
  std::vector<Card> of_curves;
  for (std::size_t index = 0; index < found.systems.size(); ++index) {
    const history::System& system = found.systems[index];
    for (const history::Event& event : found.events) {
      if (event.system != &system || event.is_past_bad_run()) continue;
      std::vector<std::size_t> ids;
      for (const history::Change& change :
           std::span(event.changes).first(std::min(most_series, event.changes.size())))
        ids.push_back(change.id);
      cards.push_back(time_series(
          found, index, ids,
          {"Changes",
           text_of(event),
           system.name +
               (event.differs.empty() ? "" : ". Also changed: " + join(event.differs, "; ")),
           {},
           {}}));
    }
    for (std::vector<std::size_t> curve : curves_along(axis::size, system.cases)) {
      std::erase_if(curve, [&](std::size_t id) { return system.series[id].runs.size() < 2; });
      for (std::size_t first = 0; first < curve.size(); first += most_series) {
        const std::span part =
            std::span(curve).subspan(first, std::min(most_series, curve.size() - first));
        const auto is_chosen = [&](std::size_t id) { return std::ranges::count(part, id) > 0; };
        of_curves.push_back(time_series(
            found, index, {part.begin(), part.end()},
            {"Over time", size_ranges(system.cases, is_chosen).front().text, system.name, {}, {}}));
      }
    }
  }
  std::ranges::move(of_curves, std::back_inserter(cards));
  return cards;
}

Json systems_json(const Collection& collection) {
  Json systems = Json::array();
  if (collection.history == nullptr) return systems;
  for (const history::System& system : collection.history->systems) {
    Json runs = Json::array();
    for (const history::Run& run : system.runs)
      runs.push_back({{"name", run.name}, {"date", run.started}});
    systems.push_back({{"name", system.name}, {"runs", std::move(runs)}});
  }
  return systems;
}

}  // namespace hopmark
