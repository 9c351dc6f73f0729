#include "commands/switches/view.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <fmt/ranges.h>
#include "base/units.hpp"
#include "output/layout.hpp"
#include "output/results.hpp"
#include "output/sections.hpp"

namespace hopmark {
namespace {

std::string rendezvous_text(const Switch& found) {
  std::string text = fmt::format(
      "The eager limit: sends of {} B and more wait for their receive (rendezvous)", found.size);
  if (found.before_s && found.after_s) {
    text += fmt::format(". There the latency goes from {} to {}", format_time(*found.before_s),
                        format_time(*found.after_s));
  }
  if (!found.tuning) return text + ". No variable was found that controls this limit.";
  return text + fmt::format(". {} controls this limit (checked by setting it to {}).",
                            found.tuning->variable, found.tuning->value);
}

std::string why_no_rendezvous(const Results& results) {
  if (results.search()->probes.empty() || results.cases.empty())
    return "No send was tried without its receive.";
  const auto always_waits = [&](std::int64_t size) {
    return std::ranges::count(results.search()->probes, size, &record::Probe::size) > 0 &&
           std::ranges::all_of(results.search()->probes, [&](const record::Probe& probe) {
             return probe.size != size || probe.waits;
           });
  };
  if (const std::int64_t smallest = results.cases.front().number_or(axis::size, 0);
      always_waits(smallest)) {
    return fmt::format(
        "A send of {} B already waits for its receive. The eager limit lies below the sizes "
        "searched.",
        smallest);
  }
  const record::Probe& largest =
      *std::ranges::max_element(results.search()->probes, {}, &record::Probe::size);
  if (std::ranges::any_of(results.search()->probes, &record::Probe::waits)) {
    return "Some sends wait for their receives, but the launches disagree on the size at which "
           "that begins.";
  }
  return fmt::format(
      "No switch to rendezvous was found: a send of {} still completes without its receive.",
      format_bytes(largest.size));
}

void print_switch_rows(const Terminal& terminal, const std::vector<Switch>& switches) {
  std::vector<Row> rows{{{"first size"},
                         {"kind"},
                         {"µs before"},
                         {"µs after"},
                         {"ratio"},
                         {"interval"},
                         {"variable"}}};
  for (const Switch& each : switches) {
    const double before_s = each.before_s.value_or(NAN);
    const double after_s = each.after_s.value_or(NAN);
    rows.push_back(
        {{fmt::format("{} B", each.size)},
         {each.kind()},
         figure_cell(1e6 * before_s),
         figure_cell(1e6 * after_s),
         figure_cell(after_s / before_s),
         {each.ratio ? format_figure(each.ratio->low) + " - " + format_figure(each.ratio->high)
                     : ""},
         {each.tuning ? each.tuning->variable : ""}});
  }
  terminal.stream() << '\n';
  terminal.heading("Switches of p2p.pingpong: half the round trip");
  print_table(terminal, rows);
}

void print_segment_rows(const Terminal& terminal, const std::vector<Segment>& segments) {
  std::vector<Row> rows{{{"from"}, {"to"}, {"latency µs"}, {"MB/s"}, {"fits within"}}};
  for (const Segment& each : segments) {
    rows.push_back({{format_bytes(each.from)},
                    {format_bytes(each.to)},
                    figure_cell(1e6 * each.latency_s),
                    {each.bytes_per_s ? format_figure(*each.bytes_per_s / 1e6) : "flat"},
                    {fmt::format("{:.0f}%", std::ceil(100 * each.worst_error - 1e-6) + 0.0)}});
  }
  terminal.stream() << '\n';
  terminal.heading("Segments: time = latency + size / rate");
  print_table(terminal, rows);
}

}  // namespace

Words conclusions_of(const Results& results, const Switches& found) {
  Words texts;
  std::vector<std::int64_t> steps;
  for (const Switch& each : found.switches) {
    if (each.is_rendezvous) texts.push_back(rendezvous_text(each));
    if (!each.is_rendezvous) steps.push_back(each.size);
  }
  if (texts.empty()) texts.push_back(why_no_rendezvous(results));
  const double percent = 100 * results.search()->threshold;
  texts.push_back(steps.empty()
                      ? fmt::format("No other step of {:g}% or more was confirmed.", percent)
                      : fmt::format("The latency also steps by {:g}% or more at {} B.", percent,
                                    fmt::join(steps, ", ")));
  if (const auto& peak = found.peak) {
    const std::string half = peak->half_size
                                 ? "about " + format_memory(static_cast<double>(*peak->half_size))
                                 : "all sizes searched";
    texts.push_back(fmt::format(
        "The peak bandwidth is {}, at {}. Messages of {} reach half the peak bandwidth.",
        format_rate(peak->bytes_per_s), format_bytes(peak->size), half));
  }
  return texts;
}

namespace {

void print_switches_table(const Terminal& terminal, const Results& results, const Switches& found) {
  print_origin(terminal, results);
  if (!results.cases.empty()) {
    const Case measured = results.cases.front().without(axis::size);
    if (!unusual_axes(measured.benchmark, measured.axes).empty())
      terminal.paragraph("Measured with " + short_name(measured) + ".");
  }
  terminal.stream() << '\n';
  for (const std::string& text : conclusions_of(results, found)) terminal.paragraph(text, 2);
  if (!found.switches.empty()) print_switch_rows(terminal, found.switches);
  if (found.unconfirmed > 0) {
    terminal.paragraph(
        fmt::format("  Not shown: {} that proved too small or uncertain when measured again.",
                    counted(found.unconfirmed, "step", "steps")));
  }
  if (!found.segments.empty()) print_segment_rows(terminal, found.segments);
  print_problems(terminal, results);
}

}  // namespace

void print_switches(const Terminal& terminal, Format format, const Results& results) {
  const Switches found = find_switches(results);
  if (format == Format::table) return print_switches_table(terminal, results, found);
  Json header = run_header(results);
  header["peak_bytes_per_s"] = found.peak ? figure_or_null(found.peak->bytes_per_s) : Json();
  header["half_peak_size"] = found.peak ? or_null(found.peak->half_size) : Json();
  const auto each_switch = [&](const auto& emit) {
    for (const Switch& each : found.switches) {
      emit({{"size", each.size},
            {"kind", each.kind()},
            {"before_s", figure_or_null(each.before_s)},
            {"after_s", figure_or_null(each.after_s)},
            {"low", each.ratio ? figure_or_null(each.ratio->low) : Json()},
            {"high", each.ratio ? figure_or_null(each.ratio->high) : Json()},
            {"variable", each.tuning ? Json(each.tuning->variable) : Json()}});
    }
  };
  const auto each_segment = [&](const auto& emit) {
    for (const Segment& each : found.segments) {
      emit({{"from", each.from},
            {"to", each.to},
            {"latency_s", figure_or_null(each.latency_s)},
            {"bytes_per_s", figure_or_null(each.bytes_per_s)},
            {"worst_error", figure_or_null(each.worst_error)}});
    }
  };
  const Words keys{"size", "kind", "before_s", "after_s", "low", "high", "variable"};
  print_data(terminal.stream(), format,
             {{"switches", each_switch, keys}, {"segments", each_segment}, result_list(results)},
             header);
  for (const std::string& caveat : caveats(results)) print_note(caveat);
}

}  // namespace hopmark
