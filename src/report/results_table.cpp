// Results for people: how they were measured, the tables, and what failed.

#include <fmt/format.h>

#include <algorithm>

#include "analysis/provenance.hpp"
#include "analysis/summary.hpp"
#include "core/units.hpp"
#include "report/layout.hpp"
#include "report/results.hpp"
#include "report/results_grid.hpp"

namespace hopmark {
namespace {

void print_provenance(const Terminal& terminal, const Results& results, std::size_t variant) {
  const Provenance provenance = provenance_of(results, variant);
  if (provenance.library.empty()) return;
  const auto& name = results.variants[variant].name;
  terminal.heading((name ? *name + ": " : "") + provenance.library);
  if (!provenance.hosts.empty()) {
    terminal.paragraph(fmt::format("{} ranks on {} ({}); {}", provenance.ranks, provenance.hosts,
                                   provenance.cpu, provenance.binding),
                       2);
  }
  Words settings;
  for (const auto& [variable, value] : provenance.environment)
    settings.push_back(variable + "=" + value);
  if (!settings.empty()) terminal.paragraph("Set: " + join(settings, " "), 2);
}

std::string method_in_brief(const Results& results) {
  std::size_t least = SIZE_MAX;
  std::size_t most = 0;
  bool has_tail = false;
  for (const Variant& variant : results.variants) {
    for (const Measurements& measurements : variant.cases) {
      if (measurements.soak) return "Every transfer was checked, and none was timed.";
      if (status_of(measurements) != Status::ok) continue;
      const std::size_t launches = launch_times(measurements).size();
      least = std::min(least, launches);
      most = std::max(most, launches);
      has_tail = has_tail || !measurements.tail.empty();
    }
  }
  if (most == 0) return "";
  std::string text = most == 1
                         ? "Times are from one launch, so they have no interval."
                         : fmt::format("Times are medians of {} launches, with 95% intervals.",
                                       least == most ? std::to_string(most)
                                                     : fmt::format("{} to {}", least, most));
  text += " Their data was checked. MB is 10^6 bytes.";
  if (has_tail) {
    text += fmt::format(
        " Percentiles are of single operations, in µs, and include reading the clock ({} ns).",
        format_figure(results.launches.front().clock_step_s * 1e9));
  }
  return text;
}

// Cases that failed for the same reason share an entry.
void print_failures(const Terminal& terminal, const Results& results, const Variant& variant) {
  constexpr std::size_t most_listed = 40;
  std::map<std::pair<Status, std::string>, std::vector<std::size_t>> by_reason;
  for (std::size_t id = 0; id < results.cases.size(); ++id) {
    if (const auto& failure = variant.cases[id].failure) {
      by_reason[{failure->status, failure->detail}].push_back(id);
    }
  }
  if (!by_reason.empty()) terminal.stream() << '\n';
  for (std::size_t listed = 0; const auto& [reason, ids] : by_reason) {
    if (listed++ == most_listed) {
      terminal.paragraph(
          fmt::format("… and {} more; --format csv lists all.", by_reason.size() - most_listed));
      break;
    }
    const Case& first = results.cases[ids.front()];
    const std::string title =
        fmt::format("{}: {} {}{}{}", to_string(reason.first), first.benchmark, describe(first.axes),
                    variant.name ? " (" + *variant.name + ")" : "",
                    ids.size() > 1 ? fmt::format(", and {} more", ids.size() - 1) : "");
    if (reason.first == Status::unsupported) {
      terminal.paragraph(title, 2);
    } else {
      terminal.warning(title, 2);
    }
    terminal.paragraph("    " + reason.second, 4);
  }
}

}  // namespace

std::string incompleteness(const Results& results) {
  if (results.is_complete()) return "";
  const std::size_t unmeasured = tally(results).unmeasured;
  return fmt::format("The run is incomplete: {}.{}",
                     results.end ? results.end->reason : "it was killed, or is still going",
                     unmeasured > 0 ? fmt::format(" {} not measured.",
                                                  counted(unmeasured, "case was", "cases were"))
                                    : "");
}

void print_results_table(const Terminal& terminal, const Results& results) {
  for (std::size_t variant = 0; variant < results.variants.size(); ++variant) {
    print_provenance(terminal, results, variant);
  }
  if (const std::string method = method_in_brief(results); !method.empty())
    terminal.paragraph(method);
  if (results.run->oversubscribe) {
    terminal.warning(
        "Oversubscribed: ranks may have shared cores, so times may be the scheduler's.");
  }
  for (const record::Section& section : results.sections) {
    for (const Variant& variant : results.variants)
      print_section(terminal, results, variant, section);
  }
  for (const Variant& variant : results.variants) print_failures(terminal, results, variant);
  if (!results.is_complete()) {
    terminal.stream() << '\n';
    terminal.warning(incompleteness(results));
  }
}

}  // namespace hopmark
