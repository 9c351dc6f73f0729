// Comparisons for people: the conclusion, what differs between the sides, and then the tables.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include <span>
#include "base/units.hpp"
#include "commands/compare/view.hpp"
#include "output/layout.hpp"
#include "output/results.hpp"
#include "output/sections.hpp"
#include "results/provenance.hpp"
#include "results/summary.hpp"

namespace hopmark {
namespace {

bool is_finding(const Change& change) {
  return change.verdict == Verdict::slower || change.verdict == Verdict::missing;
}

// For the commonest reason that cases have no verdict.
std::string remedy_for(const ComparisonSet& set, const Comparison& comparison) {
  const Results& results = set.results;
  const Variant& before = results.variants[comparison.sides.old_variant];
  const Variant& after = results.variants[comparison.sides.new_variant];
  if (2 * (std::ranges::count_if(before.cases, is_disturbed) +
           std::ranges::count_if(after.cases, is_disturbed)) >=
      std::ssize(after.cases)) {
    return "Other processes used the ranks' cores. Measure again on idle cores.";
  }
  const bool has_ratio = std::ranges::any_of(
      comparison.changes, [](const Change& change) { return change.ratio.has_value(); });
  if (!has_ratio && results.is_complete()) return "No case has a time on both sides.";
  if (comparison.differs_in_method) return "Measure both sides with the same tool and version.";
  const double longer_s = std::ceil(std::max(60.0, 3 * (results.end ? results.end->elapsed_s : 0)));
  return set.options.is_interleaved
             ? fmt::format("There were too few launches. Run again with --budget {:g}.", longer_s)
             : "Repeat both sides, or interleave them with --vary.";
}

// Empty unless an unclear case has a ratio that is slower.
std::string suspicion(const ComparisonSet& set, const Comparison& comparison) {
  const auto suspect_ratio = [&](const Change& change) {
    return is_suspect(change, set.options.threshold) ? change.ratio.value() : 0;
  };
  const auto count =
      static_cast<std::size_t>(std::ranges::count_if(comparison.changes, suspect_ratio));
  if (count == 0) return "";
  const auto worst = std::ranges::max_element(comparison.changes, {}, suspect_ratio);
  // With no verdict at all, a small ratio is likely noise.
  constexpr double striking = 1.5;
  const bool is_faint = suspect_ratio(*worst) < striking &&
                        comparison.count(Verdict::unclear) == comparison.changes.size();
  return fmt::format(
      "{}{} looks {} times slower than {} in {}{}, but that is not certain. {}",
      is_faint ? "Inconclusive: " : "", set.labels[comparison.sides.new_variant],
      ratio_text(suspect_ratio(*worst)), set.labels[comparison.sides.old_variant],
      short_name(set.results.cases[static_cast<std::size_t>(worst - comparison.changes.begin())]),
      count > 1 ? ", and slower in " + counted(count - 1, "more case", "more cases") : "",
      remedy_for(set, comparison));
}

void print_conclusion(const Terminal& terminal, const ComparisonSet& set,
                      const Comparison& comparison) {
  terminal.heading(conclusion(set, comparison));
  Words counts;
  for (const Verdict verdict :
       {Verdict::slower, Verdict::faster, Verdict::same, Verdict::unclear, Verdict::missing}) {
    counts.push_back(fmt::format("{} {}", comparison.count(verdict), to_string(verdict)));
  }
  terminal.paragraph(
      fmt::format("  {} ({} {:g}%)", join(counts, ", "),
                  set.options.is_plain ? "tolerance" : "threshold", 100 * set.options.threshold),
      2);

  constexpr std::size_t most_shown = 5;
  const std::vector<SizeRanges> slower = changed_curves(set, comparison, Verdict::slower);
  for (const SizeRanges& each : std::span(slower).first(std::min(most_shown, slower.size())))
    terminal.warning("  Slower: " + each.text, 4);
  if (slower.size() > most_shown)
    terminal.paragraph(fmt::format("  … and {} more below.", slower.size() - most_shown));
}

void print_differences(const Terminal& terminal, const Results& results, const Sides& sides) {
  const Provenance old_side = provenance_of(results, sides.old_variant);
  Words lines;
  for (const Contrast& each : differences(old_side, provenance_of(results, sides.new_variant)))
    lines.push_back("    " + to_string(each));
  for (const Contrast& each : settings_apart(results, sides.old_variant, sides.new_variant))
    lines.push_back("    " + to_string(each));

  if (lines.empty()) {
    terminal.paragraph(
        old_side.hosts_by_rank.empty()
            ? "  The files do not say how they were measured."
            : "  Library, launcher, variables, hosts and binding are the same on both sides.",
        2);
    return;
  }
  terminal.paragraph("  What differs:");
  for (const std::string& line : lines) terminal.paragraph(line, 6);
}

Cell brief_cell(const Change& change) {
  return {fmt::format("{} {:>7}", change.ratio ? ratio_text(*change.ratio) : "",
                      to_string(change.verdict)),
          is_finding(change)};
}

double bytes_in(const Results& results, std::size_t variant, std::size_t id) {
  const Variant& side = results.variants[variant];
  return bytes_moved(side.whole(results.cases[id]), side.cases[id]);
}

TitledCells full_cells(const Change& change, double old_bytes, double new_bytes) {
  const double old_s = change.old_s.value_or(NAN);
  const double new_s = old_s * change.ratio.value_or(NAN);
  return {{"old µs", {std::isnan(old_s) ? "-" : microseconds(old_s)}},
          {"new µs", {std::isnan(new_s) ? "-" : microseconds(new_s)}},
          {"old MB/s", rate_cell(old_bytes, old_s)},
          {"new MB/s", rate_cell(new_bytes, new_s)},
          {"ratio", {change.ratio ? ratio_text(*change.ratio) : "-"}},
          {"interval", {change.interval ? interval_text(*change.interval) : ""}},
          {"verdict", {to_string(change.verdict), is_finding(change)}},
          {"launches", {change.launches > 0 ? std::to_string(change.launches) : ""}}};
}

void print_reasons(const Terminal& terminal, const Results& results, const Comparison& comparison) {
  std::map<std::pair<Verdict, std::string>, std::vector<std::size_t>, std::greater<>> by_reason;
  for (std::size_t id = 0; id < comparison.changes.size(); ++id) {
    const Change& change = comparison.changes[id];
    if (!change.detail.empty() && (!change.ratio || change.interval))
      by_reason[{change.verdict, change.detail}].push_back(id);
  }
  std::vector<Remark> remarks;
  remarks.reserve(by_reason.size());
  for (const auto& [reason, ids] : by_reason) {
    remarks.push_back({to_string(reason.first), &results.cases[ids.front()], ids.size(),
                       reason.second, reason.first == Verdict::missing});
  }
  print_remarks(terminal, remarks);
}

std::string method_of(const ComparisonSet& set) {
  std::string text =
      "Old is the baseline. A ratio is the new time over the old, so above 1 is slower. ";
  if (set.options.is_plain)
    return text + "The ratios are judged without intervals, so noise can decide a verdict.";
  text += "With 95% confidence, all intervals are right at once. ";
  if (!set.options.is_interleaved) {
    text +=
        "The sides were measured at different times, so the intervals are widened for drift. "
        "'hopmark run --vary' finds smaller changes.";
  } else if (have_taken_turns(set.results)) {
    text += "The variants took turns on the same cores, and are compared visit by visit.";
  } else {
    text += "The variants were launched one after the other, and are compared in pairs.";
  }
  if (std::any_of(set.comparisons.begin(), set.comparisons.end(),
                  [](const Comparison& each) { return each.matches_states; })) {
    text +=
        " The time between the cores changed, so only launches with a similar one are compared.";
  }
  return text;
}

}  // namespace

std::string ratio_text(double ratio) {
  return ratio < 10 && ratio >= 0.1 ? fmt::format("{:.2f}", ratio) : format_figure(ratio);
}

std::string interval_text(const Interval& interval) {
  constexpr double meaningless = 1000;
  if (interval.high > meaningless * interval.low) return "very wide";
  return ratio_text(interval.low) + " - " + ratio_text(interval.high);
}

std::string conclusion(const ComparisonSet& set, const Comparison& comparison) {
  const std::size_t slower = comparison.count(Verdict::slower);
  const std::size_t missing = comparison.count(Verdict::missing);
  const std::size_t cases = comparison.changes.size();
  const std::string& old_name = set.labels[comparison.sides.old_variant];
  const std::string& new_name = set.labels[comparison.sides.new_variant];
  const std::string of_all = "of " + counted(cases, "case", "cases");
  if (slower > 0)
    return fmt::format("{} is slower than {} in {} {}.", new_name, old_name, slower, of_all);
  if (missing > 0) return fmt::format("{} failed or lacks {} {}.", new_name, missing, of_all);
  if (std::string text = suspicion(set, comparison); !text.empty()) return text;
  const std::size_t same = comparison.count(Verdict::same);
  const std::size_t unclear = comparison.count(Verdict::unclear);
  if (const std::size_t faster = comparison.count(Verdict::faster); faster > 0) {
    return fmt::format(
        "{} is faster than {} in {} {}, and {}.", new_name, old_name, faster, of_all,
        unclear == 0 ? "slower in none" : counted(unclear, "is", "are") + " unclear");
  }
  if (same == cases) return fmt::format("{} is the same as {} in every case.", new_name, old_name);
  if (same == 0) {
    return fmt::format("Inconclusive: no case shows whether {} differs from {}. {}", new_name,
                       old_name, remedy_for(set, comparison));
  }
  return fmt::format("{} is the same as {} in {} {}, and the other {} unclear.", new_name, old_name,
                     same, of_all, counted(unclear, "is", "are"));
}

std::vector<SizeRanges> changed_curves(const ComparisonSet& set, const Comparison& comparison,
                                       Verdict verdict) {
  const bool is_slower = verdict == Verdict::slower;
  const auto factor = [&](std::size_t id) {
    return std::pow(comparison.changes[id].ratio.value(), is_slower ? 1 : -1);
  };
  const auto most = [&](const SizeRanges& each) {
    return factor(std::ranges::max(each.ids, {}, factor));
  };
  std::vector<SizeRanges> found = size_ranges(
      set.results.cases, [&](std::size_t id) { return comparison.changes[id].verdict == verdict; });
  std::ranges::stable_sort(found, std::greater(), most);
  for (SizeRanges& each : found) {
    each.text += fmt::format(", by a factor of {}{}", each.ids.size() > 1 ? "up to " : "",
                             ratio_text(most(each)));
  }
  return found;
}

Words method_warnings(const ComparisonSet& set) {
  Words warnings;
  for (const Comparison& comparison : set.comparisons) {
    const std::string& before = set.results.variants[comparison.sides.old_variant].method;
    const std::string& after = set.results.variants[comparison.sides.new_variant].method;
    const std::string text = fmt::format(
        "The sides were timed by different methods: {} and {}. {}", before, after,
        set.options.is_plain ? "That alone may change the ratios."
                             : "Only a change that the method cannot explain gets a verdict. To "
                               "find smaller ones, measure a new baseline.");
    if (comparison.differs_in_method && std::ranges::count(warnings, text) == 0)
      warnings.push_back(text);
  }
  return warnings;
}

std::string advice_on_single_launches(const ComparisonSet& set) {
  if (set.options.is_plain) return "";
  for (const Comparison& comparison : set.comparisons) {
    const auto is_single = [](const Change& change) { return change.ratio && !change.interval; };
    if (std::any_of(comparison.changes.begin(), comparison.changes.end(), is_single)) {
      return fmt::format(
          "A single run is too few for a verdict. {}To judge the plain figures, give 'hopmark "
          "compare' a --tolerance.",
          set.options.is_interleaved
              ? ""
              : "Repeat each side 5 times or more, into one file or a folder. Or interleave the "
                "sides with 'hopmark run --vary'. ");
    }
  }
  return "";
}

void print_comparison_table(const Terminal& terminal, const ComparisonSet& set) {
  const Results& results = set.results;
  for (const Comparison& comparison : set.comparisons) {
    print_conclusion(terminal, set, comparison);
    print_differences(terminal, results, comparison.sides);
  }
  if (const std::string advice = advice_on_single_launches(set); !advice.empty())
    terminal.paragraph(advice);
  for (const std::string& warning : method_warnings(set)) terminal.warning(warning);
  print_caveats(terminal, results);
  for (const Comparison& comparison : set.comparisons) {
    const std::string suffix =
        set.comparisons.size() > 1 ? " (" + set.labels[comparison.sides.new_variant] + ")" : "";
    for (const record::Section& section : results.sections) {
      print_grids(terminal, results, section,
                  {.suffix = suffix,
                   .legend = "ratio by {}",
                   .brief_cell = [&](std::size_t id) { return brief_cell(comparison.changes[id]); },
                   .full_cells =
                       [&](std::size_t id) {
                         return full_cells(comparison.changes[id],
                                           bytes_in(results, comparison.sides.old_variant, id),
                                           bytes_in(results, comparison.sides.new_variant, id));
                       }});
    }
    print_reasons(terminal, results, comparison);
  }
  terminal.stream() << '\n';
  terminal.paragraph(method_of(set));
}

}  // namespace hopmark
