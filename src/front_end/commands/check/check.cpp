#include "commands/check/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/units.hpp"
#include "catalog/catalog.hpp"
#include "commands/check/rules.hpp"
#include "output/layout.hpp"
#include "results/summary.hpp"

namespace hopmark {
namespace {

void add_failures(const Results& results, CheckOutcome& outcome) {
  for (std::size_t variant = 0; variant < results.variants.size(); ++variant) {
    for (std::size_t id = 0; id < results.cases.size(); ++id) {
      const Measurements& measurements = results.variants[variant].cases[id];
      if (!has_failed(measurements)) continue;
      const std::string status = to_string(measurements.failure->status);
      outcome.findings.push_back(
          {"failure", variant, id, std::nullopt, std::nullopt,
           fmt::format(
               "The status is {} ({}). Avoid this case, and report it to the library's developers.",
               status, measurements.failure->detail),
           results.cases[id].benchmark + status});
    }
  }
}

[[noreturn]] void refuse_unmatched(const Results& results, const Limit& limit) {
  Words benchmarks;
  const Case* example = nullptr;
  const Limit any_axes{"", limit.pattern, {}};
  for (const Case& which : results.cases) {
    if (std::ranges::count(benchmarks, which.benchmark) == 0) benchmarks.push_back(which.benchmark);
    if (example == nullptr && any_axes.matches(which)) example = &which;
  }
  throw UserError(fmt::format(
      "the limit '{}' matches no case that was measured. {} Correct the limit, or measure its "
      "case.",
      limit.text,
      example != nullptr ? fmt::format("The file has cases such as {} {}.", example->benchmark,
                                       describe(example->axes))
                         : fmt::format("{}The file has: {}.", suggestion(limit.pattern, benchmarks),
                                       join(benchmarks, ", "))));
}

void judge_limit(const Results& results, std::size_t variant, std::size_t id, const Limit& limit,
                 CheckOutcome& outcome) {
  const Case& which = results.cases[id];
  const Measurements& measurements = results.variants[variant].cases[id];
  const Summary summary = summarize(measurements);
  const std::string name = fmt::format("'{}' on {}", limit.text, short_name(which));
  RuleTally& counts = outcome.rules.back();
  const auto add_finding = [&](std::optional<double> ratio, const std::string& detail) {
    ++counts.broken;
    outcome.findings.push_back({"limit", variant, id, std::nullopt, ratio, detail, limit.text});
  };
  if (has_failed(measurements)) {
    ++counts.judged;
    return add_finding(
        std::nullopt,
        fmt::format("The case failed, so it does not meet '{}'. Fix the failure first.",
                    limit.text));
  }
  if (!summary.time_s || !summary.interval) {
    outcome.has_unjudged_limit = true;
    outcome.unclear.push_back(name + ": the case has no interval.");
    return;
  }

  if (is_disturbed(measurements)) {
    outcome.unclear.push_back(fmt::format("{}: {}.", name, summary.detail));
    return;
  }

  ++counts.judged;
  const double bytes = bytes_moved(which, measurements);
  const auto figure = [&](double seconds) { return limit.is_rate ? bytes / seconds : seconds; };
  const auto text = limit.is_rate ? format_rate : format_time;
  const double value = figure(*summary.time_s);
  const auto [low, high] =
      std::minmax({figure(summary.interval->low), figure(summary.interval->high)});
  const std::string measured =
      fmt::format("{} is {} (95%: {} to {})", limit.is_rate ? "rate" : "time", text(value),
                  text(low), text(high));
  if (limit.is_upper ? low > limit.bound : high < limit.bound) {
    add_finding(limit.is_upper ? value / limit.bound : limit.bound / value,
                fmt::format("The {}, which breaks the limit '{}'. Look for the cause with 'hopmark "
                            "doctor' and 'hopmark compare'.",
                            measured, limit.text));
  } else if (low <= limit.bound && limit.bound <= high) {
    outcome.unclear.push_back(fmt::format("{}: the {}.", name, measured));
  }
}

void apply_limit(const Results& results, const Limit& limit, CheckOutcome& outcome) {
  bool has_matched = false;
  Axes unmatched = limit.listed;
  for (std::size_t id = 0; id < results.cases.size(); ++id) {
    if (!limit.matches(results.cases[id])) continue;
    for (std::size_t variant = 0; variant < results.variants.size(); ++variant) {
      const Measurements& measurements = results.variants[variant].cases[id];
      const bool lacks_figure =
          status_of(measurements).value_or(Status::unsupported) == Status::unsupported ||
          (limit.is_rate && bytes_moved(results.cases[id], measurements) == 0);
      if (status_of(measurements) == Status::unsupported) {
        outcome.unclear.push_back(fmt::format("'{}' on {}: the case is unsupported.", limit.text,
                                              short_name(results.cases[id])));
      }
      if (lacks_figure) continue;
      has_matched = true;
      std::erase_if(unmatched, [&](const auto& setting) {
        return value_of(results.cases[id], setting.first) == setting.second;
      });
      judge_limit(results, variant, id, limit, outcome);
    }
  }
  if (!has_matched) refuse_unmatched(results, limit);
  if (!unmatched.empty()) {
    throw UserError(fmt::format(
        "the limit '{}' matches no case with {}. Correct the limit, or measure that case.",
        limit.text, describe(unmatched)));
  }
}

}  // namespace

bool CheckOutcome::has_judged() const {
  return std::ranges::any_of(rules, [](const RuleTally& rule) { return rule.judged > 0; });
}

std::vector<std::pair<const Finding*, std::size_t>> CheckOutcome::worst_of_groups() const {
  std::vector<std::pair<const Finding*, std::size_t>> groups;
  std::map<std::tuple<std::string, std::size_t, std::string>, std::size_t> places;
  for (const Finding& finding : findings) {
    const auto [entry, is_new] =
        places.try_emplace({finding.rule, finding.variant, finding.group}, groups.size());
    if (is_new) groups.emplace_back(&finding, 0);
    auto& [worst, count] = groups[entry->second];
    if (finding.ratio > worst->ratio) worst = &finding;
    ++count;
  }
  // Failures, then the user's own limits, then the rest.
  const auto gravity = [](const auto& group) {
    return std::tuple(group.first->rule == "failure", group.first->rule == "limit",
                      group.first->ratio);
  };
  std::ranges::stable_sort(groups, std::greater(), gravity);
  return groups;
}

CheckOutcome check(const Results& results, const CheckOptions& options) {
  CheckOutcome outcome;
  add_failures(results, outcome);
  apply_consistency_rules(results, options, outcome);
  outcome.rules.push_back({"limit", "your own limits are met", "--limit"});
  for (const Limit& limit : options.limits) apply_limit(results, limit, outcome);
  return outcome;
}

}  // namespace hopmark
