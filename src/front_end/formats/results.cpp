#include "formats/results.hpp"

#include <fmt/format.h>

#include "base/environment.hpp"
#include "base/units.hpp"
#include "formats/metrics.hpp"
#include "output/highlights.hpp"
#include "output/layout.hpp"
#include "output/results.hpp"
#include "results/provenance.hpp"
#include "results/summary.hpp"

namespace hopmark {

namespace {

void add_result(Verdicts& verdicts, const Case& which, const Measurements& measurements,
                const std::string& label) {
  const Summary summary = summarize(measurements);
  const std::string status = summary.status ? to_string(*summary.status) : "not measured";
  Verdicts::Test& test = verdicts.tests.emplace_back(test_of(which, label));
  if (summary.status != Status::ok) {
    test.outcome = has_failed(measurements) ? Verdicts::Test::Outcome::failed
                                            : Verdicts::Test::Outcome::skipped;
  }
  test.message = status + (summary.detail.empty() ? "" : ": " + summary.detail);
  test.time_s = summary.time_s.value_or(0);
  const double bytes = bytes_moved(which, measurements);
  const double bus = bus_bytes_moved(which, measurements);
  (has_failed(measurements) ? verdicts.notable_rows : verdicts.other_rows)
      .push_back(
          {with_label(short_name(which), label), summary.time_s ? format_time(*summary.time_s) : "",
           summary.interval
               ? format_time(summary.interval->low) + " to " + format_time(summary.interval->high)
               : "",
           summary.time_s && bytes > 0
               ? format_rate(bytes / *summary.time_s) +
                     (bus > 0 ? ", bus " + format_rate(bus / *summary.time_s) : "")
               : "",
           test.message.substr(0, test.message.find('\n'))});
}

Verdicts run_verdicts(const Results& results) {
  Verdicts verdicts = verdicts_for("run", results);
  const Tally counts = tally(results);
  verdicts.headlines = {
      counts.findings > 0
          ? counted(counts.findings, "case", "cases") + " had wrong data, hung or crashed."
          : fmt::format("No failure in {}.", counted(counts.ok, "case", "cases"))};
  verdicts.header = {"case", "time", "95% interval", "bandwidth", "status"};
  for (std::size_t variant = 0; const std::string& label : results.variant_labels()) {
    const Provenance found = provenance_of(results, variant);
    verdicts.remarks.push_back(
        found.library() + (found.hosts().empty()
                               ? ""
                               : fmt::format(", {} ranks on {}", found.ranks(), found.hosts())));
    for (const auto& [topic, text] : highlights_of(results, variant))
      verdicts.remarks.push_back(topic + ": " + text);
    for (std::size_t id = 0; id < results.cases.size(); ++id)
      add_result(verdicts, results.cases[id], results.variants[variant].cases[id], label);
    ++variant;
  }
  return verdicts;
}

void add_metrics(Metrics& metrics, Metrics::Labels labels, const Case& which,
                 const Measurements& measurements) {
  const Summary summary = summarize(measurements);
  if (summary.status.value_or(Status::unsupported) == Status::unsupported) return;
  for (const auto& [axis, value] : which.axes) labels.try_emplace(axis, to_string(value));
  labels["benchmark"] = which.benchmark;
  metrics.add("case_ok", "0 if the case had wrong data, hung or crashed.", labels,
              has_failed(measurements) ? 0 : 1);
  if (!summary.time_s) return;
  metrics.add("time_seconds", "The median time over the launches.", labels, *summary.time_s);
  if (summary.interval) {
    metrics.add("time_low_seconds", "The lower end of its 95% interval.", labels,
                summary.interval->low);
    metrics.add("time_high_seconds", "The upper end of its 95% interval.", labels,
                summary.interval->high);
  }
  if (const double bytes = bytes_moved(which, measurements); bytes > 0) {
    metrics.add("bandwidth_bytes_per_second", "The payload over that time.", labels,
                bytes / *summary.time_s);
  }
  if (const double bytes = bus_bytes_moved(which, measurements); bytes > 0) {
    metrics.add("bus_bandwidth_bytes_per_second", "A collective's bus bandwidth.", labels,
                bytes / *summary.time_s);
  }
}

Metrics run_metrics(const Results& results) {
  Metrics metrics(results);
  for (std::size_t variant = 0; const std::string& label : results.variant_labels()) {
    Metrics::Labels labels{{"library", provenance_of(results, variant).main_version()}};
    if (!label.empty()) labels["variant"] = label;
    for (std::size_t id = 0; id < results.cases.size(); ++id)
      add_metrics(metrics, labels, results.cases[id], results.variants[variant].cases[id]);
    ++variant;
  }
  return metrics;
}

}  // namespace

Verdicts::Test test_of(const Case& which, const std::string& label) {
  return {which.benchmark, with_label(describe(unusual_axes(which.benchmark, which.axes)), label)};
}

Verdicts verdicts_for(const std::string& command, const Results& results) {
  Verdicts verdicts{command, results.run->started};
  verdicts.remarks = caveats(results);
  if (!results.is_complete()) {
    verdicts.tests.push_back(
        {command, "the run is complete", Verdicts::Test::Outcome::failed, verdicts.remarks.back()});
  }
  if (!results.labels().empty())
    verdicts.remarks.push_back("Labels: " + join(as_assignments(results.labels()), ", "));
  return verdicts;
}

void print_run(const Terminal& terminal, Format format, const Results& results) {
  if (is_for_verdicts(format))
    return print_verdicts(terminal.stream(), format, run_verdicts(results));
  if (format != Format::prometheus) return print_results(terminal, format, results);
  run_metrics(results).print(terminal.stream());
  for (const std::string& caveat : caveats(results)) print_note(caveat);
}

}  // namespace hopmark
