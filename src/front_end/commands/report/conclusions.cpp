#include "commands/report/conclusions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/environment.hpp"
#include "base/units.hpp"
#include "commands/scan/view.hpp"
#include "commands/switches/view.hpp"
#include "output/layout.hpp"
#include "output/results.hpp"
#include "results/provenance.hpp"
#include "results/summary.hpp"

namespace hopmark {
namespace {

enum class Level { finding, doubt, fine, fact };

bool has_failed_search(const Collection::Source& source) {
  return source.results.search() != nullptr && source.results.search()->failure;
}

class Concluder {
 public:
  explicit Concluder(const Collection& collection)
      : collection_(collection), all_(collection.merged) {}

  void add_failures() {
    const Tally counts = tally(all_);
    const bool has_own = std::ranges::any_of(
        collection_.sources, [](const auto& source) { return !source.results.is_imported; });
    const bool has_imported = std::ranges::any_of(
        collection_.sources, [](const auto& source) { return source.results.is_imported; });
    if (counts.findings > 0) {
      add(Level::finding,
          counted(counts.findings, "case", "cases") + " gave wrong data, hung or crashed.",
          "failures");
    } else if (std::ranges::any_of(collection_.sources, has_failed_search)) {
      add(Level::finding, "A search for switches met wrong data, a hang or a crash.");
    } else if (has_own && counts.ok > 0) {
      add(Level::fine, has_imported ? "No case failed. The data of hopmark's own cases was checked."
                                    : fmt::format("The data arrived intact in all {}.",
                                                  counted(counts.ok, "case", "cases")));
    }
  }

  void add_comparisons() {
    for (std::size_t side = 1; side < collection_.sides.size(); ++side) {
      std::map<std::size_t, std::vector<std::size_t>> by_baseline;
      for (std::size_t id = 0; id < all_.cases.size(); ++id) {
        if (collection_.change_of(side, id) != nullptr)
          by_baseline[collection_.baseline_of(id).value()].push_back(id);
      }
      for (const auto& [baseline, ids] : by_baseline) add_comparison(baseline, side, ids);
    }
  }

  void add_rules(const CheckOutcome& checked) {
    Words broken;
    std::size_t judged = 0;
    for (const RuleTally& rule : checked.rules) {
      judged += rule.judged;
      if (rule.broken > 0)
        broken.push_back(fmt::format("{} in {}", rule.rule, counted(rule.broken, "case", "cases")));
    }
    if (!broken.empty()) {
      add(Level::finding, "Rules are broken: " + join(broken, ", ") + ".", "findings");
    } else if (judged > 0) {
      add(Level::fine, fmt::format("No consistency rule is shown to be broken, in {}.",
                                   counted(judged, "test", "tests")));
    }
    if (!checked.unclear.empty()) {
      add(Level::doubt,
          "A limit is unclear in " + counted(checked.unclear.size(), "case.", "cases."));
    }
    if (checked.without_interval > 0) {
      add(Level::doubt, counted(checked.without_interval, "time is", "times are") +
                            " from a single launch, and so without an interval.");
    }
  }

  void add_sources() {
    for (const Collection::Source& source : collection_.sources) {
      const std::string prefix = collection_.sources.size() > 1 ? source.name + ": " : "";
      for (const std::string& caveat : caveats(source.results)) add(Level::doubt, prefix + caveat);
      if (const auto* scan = source.results.scan())
        add_scan(prefix, *scan, source.results.is_complete());
      if (source.results.search() != nullptr) {
        add(Level::fact,
            prefix + join(conclusions_of(source.results, find_switches(source.results)), " "));
        continue;
      }
      for (std::size_t variant = 0; variant < source.results.variants.size(); ++variant)
        add_headline(source.first_side + variant);
    }
  }

  Json take() {
    std::ranges::stable_sort(conclusions_, {}, &Conclusion::level);
    Json all = Json::array();
    constexpr std::array names{"finding", "doubt", "fine", "fact"};
    for (const Conclusion& each : conclusions_) {
      all.push_back({{"level", names.at(static_cast<std::size_t>(each.level))},
                     {"text", each.text},
                     {"section", each.section}});
    }
    return all;
  }

 private:
  struct Conclusion {
    Level level;
    std::string text;
    std::string section;  // of the page, with the details
  };

  void add(Level level, std::string text, std::string section = "") {
    conclusions_.push_back({level, std::move(text), std::move(section)});
  }

  void add_scan(const std::string& prefix, const ScanResults& scan, bool is_complete) {
    constexpr std::size_t most_listed = 1000;
    const Network network(scan);
    for (std::size_t index = 0; index < std::min(most_listed, network.suspects().size()); ++index) {
      const Suspect& suspect = network.suspects()[index];
      add(Level::finding,
          fmt::format("{}{}: {}.", prefix, name_of(scan, suspect), complaint_of(suspect)));
    }
    for (const record::UnattributedFailure& failure : scan.unattributed)
      add(Level::finding, prefix + "There was " + complaint_of(failure));
    const bool is_clear = network.is_sound() && is_complete;
    add(is_clear ? Level::fine : Level::fact,
        prefix + verdict_of(scan, network) + " " + extent_of(scan, network), "scan");
  }

  void add_comparison(std::size_t baseline, std::size_t side, const std::vector<std::size_t>& ids) {
    const auto change = [&](std::size_t id) { return *collection_.change_of(side, id); };
    const auto count = [&](Verdict verdict) {
      return std::ranges::count_if(ids,
                                   [&](std::size_t id) { return change(id).verdict == verdict; });
    };
    Words counts;
    for (const Verdict verdict :
         {Verdict::slower, Verdict::faster, Verdict::same, Verdict::unclear}) {
      const std::string word = verdict == Verdict::same ? "the same" : to_string(verdict);
      if (count(verdict) > 0) counts.push_back(fmt::format("{} in {}", word, count(verdict)));
    }
    std::string text = fmt::format("Against {}, {} is {} of {}.", collection_.sides[baseline].label,
                                   collection_.sides[side].label, join(counts, ", "),
                                   counted(ids.size(), "case", "cases"));
    const std::size_t worst = std::ranges::max(ids, {}, [&](std::size_t id) {
      return change(id).verdict == Verdict::slower ? change(id).ratio.value() : 0;
    });
    const bool is_slower = count(Verdict::slower) > 0;
    if (is_slower) {
      text += fmt::format(" The worst, {}, takes {} times as long.", short_name(all_.cases[worst]),
                          format_figure(change(worst).ratio.value()));
    }
    const std::string& old_method = all_.variants[baseline].method;
    if (const std::string& method = all_.variants[side].method; method != old_method) {
      text += fmt::format(" They were timed by different methods: {} and {}.", old_method, method);
    }
    const Level if_not_slower = count(Verdict::unclear) > 0 ? Level::fact : Level::fine;
    add(is_slower ? Level::finding : if_not_slower, text);
  }

  // The side's first sweep, in its two classic figures.
  void add_headline(std::size_t side) {
    const std::vector<Measurements>& measured = all_.variants[side].cases;
    std::vector<std::size_t> sweep;
    Axes rest;
    for (std::size_t id = 0; id < all_.cases.size(); ++id) {
      Axes axes = all_.cases[id].axes;
      const bool has_size = std::erase_if(axes, [](const auto& setting) {
                              return setting.first == axis::size.name;
                            }) > 0;
      if (!has_time(measured[id]) || !has_size || all_.cases[id].number_or(axis::size, 0) == 0)
        continue;
      if (sweep.empty()) rest = axes;
      if (sweep.empty() ||
          (axes == rest && all_.cases[id].benchmark == all_.cases[sweep[0]].benchmark))
        sweep.push_back(id);
    }
    if (sweep.empty()) return;
    const auto size = [&](std::size_t id) { return all_.cases[id].number(axis::size); };
    const auto rate = [&](std::size_t id) {
      return bytes_moved(all_.cases[id], measured[id]) / median_time_s(measured[id]);
    };
    const std::size_t smallest = std::ranges::min(sweep, {}, size);
    const std::size_t fastest = std::ranges::max(sweep, {}, rate);
    const Summary summary = summarize(measured[smallest]);
    const std::string interval =
        summary.interval ? fmt::format(" (95%: {} to {})", format_time(summary.interval->low),
                                       format_time(summary.interval->high))
                         : "";
    const std::string peak = fastest == smallest
                                 ? ""
                                 : fmt::format(", and reaches {} at {}", format_rate(rate(fastest)),
                                               format_bytes(size(fastest)));
    add(Level::fact,
        fmt::format("{}{} takes {}{} at {}{}.",
                    collection_.sides.size() > 1 ? collection_.sides[side].label + ": " : "",
                    short_name({all_.cases[smallest].benchmark, rest}),
                    format_time(summary.time_s.value()), interval, format_bytes(size(smallest)),
                    peak));
  }

  const Collection& collection_;
  const Results& all_;
  std::vector<Conclusion> conclusions_;
};

Json remark(const Collection& collection, const std::string& kind, std::size_t side, std::size_t id,
            std::size_t cases, const std::string& text) {
  return {{"kind", kind},
          {"side", side},
          {"case", short_name(collection.merged.cases[id])},
          {"more", cases - 1},
          {"text", text}};
}

}  // namespace

Json conclusions_of(const Collection& collection, const CheckOutcome& checked) {
  Concluder concluder(collection);
  concluder.add_failures();
  concluder.add_comparisons();
  concluder.add_rules(checked);
  concluder.add_sources();
  return concluder.take();
}

Json failures_of(const Collection& collection) {
  std::map<std::tuple<Status, std::size_t, std::string>, std::vector<std::size_t>> by_reason;
  for (std::size_t side = 0; side < collection.sides.size(); ++side) {
    for (std::size_t id = 0;
         const Measurements& measurements : collection.merged.variants[side].cases) {
      if (const auto& failure = measurements.failure)
        by_reason[{failure->status, side, failure->detail}].push_back(id);
      ++id;
    }
  }
  Json failures = Json::array();
  for (const auto& [reason, ids] : by_reason) {
    const auto& [status, side, detail] = reason;
    failures.push_back(
        remark(collection, to_string(status), side, ids.front(), ids.size(), detail));
  }
  return failures;
}

Json findings_of(const Collection& collection, const CheckOutcome& checked) {
  Json findings = Json::array();
  for (const auto& [worst, count] : checked.worst_of_groups()) {
    if (worst->rule != "failure") {
      findings.push_back(
          remark(collection, worst->rule, worst->variant, worst->case_id, count, worst->detail));
    }
  }
  return findings;
}

Json provenance_of(const Collection& collection) {
  Json sides = Json::array();
  for (std::size_t side = 0; side < collection.sides.size(); ++side) {
    const Collection::Source& source = collection.sources[collection.sides[side].source];
    const record::Run& run = source.results.run.value();
    const Provenance found = provenance_of(source.results, side - source.first_side);
    const auto memcpy_rate = source.floor.memcpy_bytes_per_s();
    sides.push_back({{"label", collection.sides[side].label},
                     {"source", collection.sides[side].source},
                     {"library", found.library()},
                     {"hosts", found.hosts()},
                     {"started", run.started},
                     {"facts",
                      {{"Source", source.name},
                       {"Library", found.library()},
                       {"Library file", found.library_path()},
                       {"Method", found.method},
                       {"Started", run.started},
                       {"Command", join_command(run.command)},
                       {"Launcher", found.launcher()},
                       {"Ranks", found.ranks()},
                       {"Hosts", found.hosts()},
                       {"CPU", found.cpu()},
                       {"Binding", found.binding()},
                       {"Variables", join_command(as_assignments(found.environment))},
                       {"memcpy", memcpy_rate ? format_rate(*memcpy_rate) : ""},
                       {"Seed", source.results.is_imported ? "" : std::to_string(run.seed)},
                       {"hopmark", run.hopmark},
                       {"Notes", join(source.results.notes, "\n")}}}});
  }
  return sides;
}

}  // namespace hopmark
