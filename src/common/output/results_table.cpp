// Results for people: how they were measured, the tables, and what failed.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include <map>
#include <set>

#include "base/machine.hpp"
#include "base/units.hpp"
#include "results/provenance.hpp"
#include "results/rank_placement.hpp"
#include "results/summary.hpp"

#include "base/environment.hpp"
#include "output/highlights.hpp"
#include "output/result_cells.hpp"
#include "output/results.hpp"

namespace hopmark {
namespace {

// How far rank 0's partners are from it.
std::string pairing_in_brief(const Results& results, const Variant& variant) {
  const RankPlacement placement(results);
  std::map<std::optional<Distance>, std::set<int>> peers;
  for (std::size_t id = 0; id < results.cases.size(); ++id) {
    const RankPlacement::Placed placed = placement.of(results.cases[id], variant.cases[id]);
    if (!placed.pair.empty()) peers[placed.distance].insert(placed.pair.back()->rank);
  }
  Words parts;
  for (const auto& [distance, ranks] : peers) {
    parts.push_back(fmt::format("rank {} ({})", format_cpus({ranks.begin(), ranks.end()}),
                                distance ? to_string(*distance) : "in changing places"));
  }
  return parts.empty() ? "" : "Rank 0 talks with " + listed(parts, parts.size()) + ".";
}

void print_provenance(const Terminal& terminal, const Results& results, std::size_t variant) {
  const Provenance provenance = provenance_of(results, variant);
  if (provenance.library().empty()) return;
  const std::string label = results.variant_labels()[variant];
  terminal.heading((label.empty() ? "" : label + ": ") + provenance.library());
  if (!provenance.hosts().empty()) {
    terminal.paragraph(fmt::format("{} ranks on {} ({}); {}", provenance.ranks(),
                                   provenance.hosts(), provenance.cpu(), provenance.binding()),
                       2);
  }
  if (!provenance.gpus.empty()) terminal.paragraph("GPU: " + provenance.gpu(), 2);
  if (const std::string pairing = pairing_in_brief(results, results.variants[variant]);
      !pairing.empty())
    terminal.paragraph(pairing, 2);
  if (results.run->vary == "launcher") terminal.paragraph("Launcher: " + provenance.launcher(), 2);
  Words settings;
  for (const auto& [variable, value] : provenance.all_variables())
    settings.push_back(variable + "=" + value);
  if (!settings.empty()) terminal.paragraph("Set: " + join(settings, " "), 2);
}

std::string method_in_brief(const Results& results) {
  std::size_t least = SIZE_MAX;
  std::size_t most = 0;
  bool has_tail = false;
  bool is_exact = true;
  for (const Variant& variant : results.variants) {
    for (const Measurements& measurements : variant.cases) {
      if (measurements.soak) return "Every transfer was checked, and none was timed.";
      if (!has_time(measurements)) continue;
      const std::size_t launches = launch_times(measurements).size();
      least = std::min(least, launches);
      most = std::max(most, launches);
      has_tail = has_tail || !measurements.tail.empty();
      is_exact = is_exact && measurements.is_exact;
    }
  }
  if (most == 0) return "";
  std::string text =
      most == 1 ? "Times are from one launch, so they have no interval."
                : fmt::format(
                      "Times are medians of {} launches of the ranks, with 95% intervals.",
                      least == most ? std::to_string(most) : fmt::format("{} to {}", least, most));
  if (is_exact) text = "Times are exact: this simulation gives the same in every launch.";
  text += results.is_imported ? " MB is 10^6 bytes."
                              : "\nThe received data was checked. MB is 10^6 bytes.";
  if (has_tail) {
    text += fmt::format(
        " Percentiles are of single operations, in µs, and include reading the clock ({} ns).",
        format_figure(results.launches.front().clock_cost_s.value_or(NAN) * 1e9));
  }
  return text;
}

std::string floor_in_brief(const Floor& floor) {
  const auto& states = floor.states().all();
  if (states.empty() || !floor.memcpy_bytes_per_s()) return "";
  Words lines;
  for (const Clusters::Cluster& state : states) {
    lines.push_back(fmt::format("{:.0f} ns", 1e9 * state.centre) +
                    (states.size() > 1 ? fmt::format(" ({:.0f}%)", 100 * state.share) : ""));
  }
  return fmt::format(
      "Hardware floor: memcpy moves {} MB/s, and a cache line takes {} from core to core.{}",
      format_figure(*floor.memcpy_bytes_per_s() / 1e6), join(lines, " or "),
      states.size() > 1 ? " That time changed during the run, so the 'at' columns give the µs for "
                          "each of its values."
                        : "");
}

// The answer, at the end of tables that fill several screens.
void print_summary(const Terminal& terminal, const Results& results) {
  constexpr std::size_t indent = 18;
  const Tally counts = tally(results);
  Words problems;
  const auto add = [&](std::size_t cases, const char* what) {
    if (cases > 0) problems.push_back(counted(cases, "case ", "cases ") + what);
  };
  add(counts.findings, "had wrong data, hung or crashed");
  add(counts.disturbed, "ran beside other processes");
  add(counts.unmeasured, "went unmeasured");
  add(counts.unsupported, "could not run here");
  if (!results.is_complete()) problems.emplace_back("the run is incomplete");

  terminal.stream() << '\n';
  terminal.heading("Summary");
  for (const auto& [topic, text] : highlights_of(results, 0)) terminal.entry(topic, text, indent);
  terminal.entry("problems",
                 problems.empty()
                     ? fmt::format("none; the data arrived intact in all {} cases", counts.ok)
                     : listed(problems, problems.size()) + "; see above",
                 indent);
}

Words variant_suffixes(const Results& results) {
  Words suffixes = results.variant_labels();
  for (std::string& suffix : suffixes) suffix = suffix.empty() ? "" : " (" + suffix + ")";
  return suffixes;
}

}  // namespace

std::vector<Remark> failure_remarks(const Results& results, const Variant& variant,
                                    const std::string& suffix) {
  std::map<std::pair<Status, std::string>, std::vector<std::size_t>> by_reason;
  for (std::size_t id = 0; id < results.cases.size(); ++id) {
    const Measurements& measurements = variant.cases[id];
    if (measurements.failure || measurements.is_below_precision || is_disturbed(measurements)) {
      by_reason[{status_of(measurements).value(), summarize(measurements).detail}].push_back(id);
    }
  }
  std::vector<Remark> remarks;
  for (const auto& [reason, ids] : by_reason) {
    const Status status = reason.first;
    remarks.push_back({(status == Status::ok ? "doubtful" : to_string(status)) + suffix,
                       &results.cases[ids.front()], ids.size(), reason.second,
                       status != Status::ok && status != Status::unsupported});
  }
  return remarks;
}

void print_origin(const Terminal& terminal, const Results& results) {
  for (std::size_t variant = 0; variant < results.variants.size(); ++variant)
    print_provenance(terminal, results, variant);
  if (!results.labels().empty())
    terminal.paragraph("Labels: " + join_command(as_assignments(results.labels())), 2);
  if (const std::string method = method_in_brief(results); !method.empty())
    terminal.paragraph(method);
}

void print_problems(const Terminal& terminal, const Results& results) {
  const Words suffixes = variant_suffixes(results);
  for (std::size_t variant = 0; variant < results.variants.size(); ++variant)
    print_remarks(terminal, failure_remarks(results, results.variants[variant], suffixes[variant]));
  if (!caveats(results).empty()) terminal.stream() << '\n';
  print_caveats(terminal, results);
}

void print_results_table(const Terminal& terminal, const Results& results) {
  print_origin(terminal, results);
  const Floor floor(results);
  if (const std::string text = floor_in_brief(floor); !text.empty()) terminal.paragraph(text);
  if (std::ranges::any_of(results.ranks,
                          [](const record::Rank& rank) { return rank.gpu.has_value(); })) {
    terminal.paragraph(
        "In GPU memory, the floor is one plain copy between the two kinds of memory.");
  }
  const Words suffixes = variant_suffixes(results);
  for (const record::Section& section : results.sections) {
    for (std::size_t variant = 0; variant < results.variants.size(); ++variant) {
      SectionStyle style = result_style(results, floor, results.variants[variant], section);
      style.suffix = suffixes[variant];
      print_grids(terminal, results, section, style);
    }
  }
  print_problems(terminal, results);
  if (results.sections.size() > 1 && results.variants.size() == 1 && !results.is_imported)
    print_summary(terminal, results);
}

}  // namespace hopmark
