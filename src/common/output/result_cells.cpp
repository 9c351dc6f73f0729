#include "output/result_cells.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/units.hpp"
#include "catalog/catalog.hpp"
#include "results/summary.hpp"

namespace hopmark {
namespace {

Cell status_cell(const Measurements& measurements) {
  const std::optional<Status> status = status_of(measurements);
  if (!status) return {"-"};
  if (status == Status::ok && measurements.is_below_precision) return {"?"};
  return {to_string(*status), status != Status::ok && status != Status::unsupported};
}

bool shows_rate(const Case& which, const Measurements& measurements) {
  return is_timed_per_message(which, measurements) && which.number_or(axis::size, 0) > 0;
}

Cell brief_result(const Case& which, const Measurements& measurements, bool as_rate) {
  const Summary summary = summarize(measurements);
  if (!summary.time_s) return status_cell(measurements);
  std::string text = as_rate ? rate_cell(bytes_moved(which, measurements), *summary.time_s).text
                             : microseconds(*summary.time_s);
  if (const auto share = summary.uncertainty(); share > 0) {
    const std::string percent = *share > 0.99 ? fmt::format("x{:.0f}", std::ceil(1 + *share))
                                              : fmt::format("±{:.0f}%", std::ceil(100 * *share));
    text += fmt::format(" {:>4}", percent);
  }
  if (summary.issue_share) text += fmt::format(" [{:3.0f}%]", 100 * *summary.issue_share);
  if (summary.overlap) text += fmt::format(" [{:.2f}]", summary.overlap->share);
  if (const auto& slowest = summary.slowest) {
    text += slowest->rank == unnamed_rank ? fmt::format(" [{}]", microseconds(slowest->time_s))
                                          : fmt::format(" [PE {}]", slowest->rank);
  }
  return {text};
}

Cell slowest_cell(const std::optional<Slowest>& slowest) {
  if (!slowest) return {};
  return {(slowest->rank == unnamed_rank ? "" : fmt::format("PE {}: ", slowest->rank)) +
          microseconds(slowest->time_s)};
}

Cell overlap_cell(const std::optional<Overlap>& overlap) {
  if (!overlap) return {};
  const auto& interval = overlap->interval;
  return {fmt::format("{:.2f}", overlap->share) +
          (interval ? fmt::format(" ({:.2f} - {:.2f})", interval->low, interval->high) : "")};
}

void add_epoch(TitledCells& cells, const Case& which, const Summary& summary) {
  const double time_s = summary.issue_share ? summary.time_s.value() : NAN;
  const double issue_s = time_s * summary.issue_share.value_or(NAN);
  const auto operations = static_cast<double>(which.number_or(axis::count, 1));
  cells.insert(cells.end(), {{"issue µs", figure_cell(1e6 * issue_s)},
                             {"sync µs", figure_cell(1e6 * (time_s - issue_s))},
                             {"µs per op", figure_cell(1e6 * time_s / operations)},
                             {"Mops/s", figure_cell(operations / time_s / 1e6)}});
}

void add_tail(TitledCells& cells, const Summary& summary) {
  constexpr std::array<const char*, tail_quantiles.size()> titles{"p50", "p90", "p99", "p99.9",
                                                                  "max"};
  for (std::size_t i = 0; i < titles.size(); ++i) {
    cells.emplace_back(
        titles.at(i),
        figure_cell(summary.tail ? 1e6 * summary.tail->seconds.at(i).value_or(NAN) : NAN));
  }
}

void add_states(TitledCells& cells, const Floor& floor, const Measurements& measurements) {
  for (std::size_t state = 0; const Floor::InState& found : floor.by_state(measurements)) {
    cells.emplace_back(fmt::format("at {:.0f} ns", 1e9 * floor.states().all()[state++].centre),
                       figure_cell(1e6 * found.time_s.value_or(NAN)));
  }
}

// All that is known of a case. A table leaves out the columns that stay empty.
TitledCells full_result(const Case& which, const Measurements& measurements, const Floor& floor) {
  const Summary summary = summarize(measurements);
  const auto& soak = measurements.soak;
  const double time_s = summary.time_s.value_or(NAN);

  TitledCells cells{
      {soak ? "status" : "µs",
       summary.time_s ? figure_cell(1e6 * time_s) : status_cell(measurements)},
      {"95% interval",
       {summary.uncertainty() > 0
            ? microseconds(summary.interval->low) + " - " + microseconds(summary.interval->high)
            : ""}},
      {"MB/s", rate_cell(bytes_moved(which, measurements), time_s)},
      {"bus MB/s", rate_cell(bus_bytes_moved(which, measurements), time_s)},
      {"M messages/s",
       figure_cell(is_timed_per_message(which, measurements) ? 1e-6 / time_s : NAN)},
      {"overlap", overlap_cell(summary.overlap)},
      {"x floor", figure_cell(time_s / floor.time_s(which, measurements).value_or(NAN))},
      {"slowest", slowest_cell(summary.slowest)},
      {"transfers checked", {soak ? std::to_string(soak->checked) : ""}},
      {"failed", {soak ? std::to_string(soak->failed) : "", soak && soak->failed > 0}}};
  add_epoch(cells, which, summary);
  add_tail(cells, summary);
  return cells;
}

bool has_several_states(const Floor& floor, const Variant& variant,
                        const record::Section& section) {
  std::set<std::size_t> seen;
  for (const std::size_t id : section.cases) {
    for (std::size_t state = 0; const Floor::InState& found : floor.by_state(variant.cases[id])) {
      if (found.time_s) seen.insert(state);
      ++state;
    }
    if (seen.size() > 1) return true;
  }
  return false;
}

}  // namespace

SectionStyle result_style(const Results& results, const Floor& floor, const Variant& variant,
                          const record::Section& section) {
  SectionStyle style;
  const bool as_rate = std::ranges::all_of(section.cases, [&](std::size_t id) {
    return shows_rate(results.cases[id], variant.cases[id]);
  });
  style.legend = as_rate ? "MB/s by {}" : "µs by {}";
  const auto is_timed = [&](std::size_t id) { return has_time(variant.cases[id]); };
  if (const auto timed = std::ranges::find_if(section.cases, is_timed);
      timed != section.cases.end()) {
    const Summary sample = summarize(variant.cases[*timed]);
    if (sample.issue_share) style.legend += " [share spent issuing]";
    if (sample.overlap) style.legend += " [overlap]";
    if (sample.slowest) style.legend += results.is_imported ? " [slowest rank's]" : " [slowest PE]";
  }
  style.full_cells = [&, by_state = has_several_states(floor, variant, section)](std::size_t id) {
    TitledCells cells = full_result(results.cases[id], variant.cases[id], floor);
    if (by_state) add_states(cells, floor, variant.cases[id]);
    return cells;
  };
  const auto time_of = [&](std::size_t id) { return median_time_s(variant.cases[id]); };
  const auto rate_of = [&, time_of](std::size_t id) {
    const double bytes = bytes_moved(results.cases[id], variant.cases[id]);
    return bytes > 0 ? bytes / time_of(id) : NAN;
  };
  style.plotted = {{"log time", true, time_of}, {"rate", false, rate_of}};
  if (as_rate) style.plotted.erase(style.plotted.begin());
  const auto needs_full_row = [&](std::size_t id) {
    return variant.cases[id].soak || !variant.cases[id].tail.empty();
  };
  if (!results.is_imported &&
      std::none_of(section.cases.begin(), section.cases.end(), needs_full_row)) {
    style.brief_cell = [&, as_rate](std::size_t id) {
      return brief_result(results.cases[id], variant.cases[id], as_rate);
    };
  }
  return style;
}

}  // namespace hopmark
