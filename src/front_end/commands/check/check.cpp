#include "commands/check/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/units.hpp"
#include "catalog/catalog.hpp"
#include "commands/check/rules.hpp"
#include "formats/verdicts.hpp"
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

// Judges one limit, case by case.
class LimitJudge {
 public:
  LimitJudge(const Results& results, const Limit& limit, const CheckOptions& options,
             CheckOutcome& outcome)
      : results_(results), limit_(limit), options_(options), outcome_(outcome) {}

  void judge(std::size_t variant, std::size_t id) {
    outcome_.requirements.push_back({limit_.text, variant, id});
    const Measurements& measurements = results_.variants[variant].cases[id];
    const Summary summary = summarize(measurements);
    if (has_failed(measurements)) {
      return fail(std::nullopt,
                  fmt::format("The case failed, so it does not meet '{}'. Fix the failure first.",
                              limit_.text));
    }
    if (summary.status != Status::ok)
      return doubt(summary.status ? "the case is unsupported" : "the case was not measured", true);
    const auto figure = [&](double seconds) {
      return limit_.figure(results_.cases[id], measurements, seconds);
    };
    if (summary.time_s) outcome_.requirements.back().measured = figure(*summary.time_s);
    const auto interval = interval_to_judge(measurements, summary, options_);
    if (!interval) {
      outcome_.has_unjudged_limit = true;
      return doubt(summary.time_s
                       ? fmt::format("the {} is {}, from a single launch", limit_.quantity_name(),
                                     limit_.format(figure(*summary.time_s)))
                       : "the case has no time",
                   true);
    }

    const double value = figure(summary.time_s.value());
    const auto [low, high] = std::minmax({figure(interval->low), figure(interval->high)});
    std::string measured = fmt::format("{} is {}", limit_.quantity_name(), limit_.format(value));
    if (!options_.is_plain) {
      measured +=
          fmt::format(" ({}: {} to {})", is_disturbed(measurements) ? "on idle cores" : "95%",
                      limit_.format(low), limit_.format(high));
    }
    if (breaks(low) && breaks(high)) {
      fail(limit_.is_upper ? value / limit_.bound : limit_.bound / value,
           fmt::format("The {}, which breaks the limit '{}'{}. Look for the cause with 'hopmark "
                       "doctor' and 'hopmark compare'.",
                       measured, limit_.text,
                       options_.is_plain
                           ? fmt::format(" by more than {:g}%", 100 * options_.threshold)
                           : ""));
    } else if (breaks(low) || breaks(high)) {
      doubt("the " + measured + (is_disturbed(measurements) ? "; " + summary.detail : ""),
            breaks(value));
    } else {
      outcome_.requirements.back().outcome = Requirement::Outcome::pass;
    }
  }

 private:
  [[nodiscard]] bool breaks(double figure) const {
    const double share = options_.is_plain ? options_.threshold : 0;
    return limit_.is_upper ? figure > limit_.bound * (1 + share)
                           : figure < limit_.bound * (1 - share);
  }

  void fail(std::optional<double> ratio, const std::string& detail) {
    Requirement& requirement = outcome_.requirements.back();
    requirement.outcome = Requirement::Outcome::fail;
    outcome_.findings.push_back({"limit", requirement.variant, requirement.case_id, std::nullopt,
                                 ratio, detail, limit_.text});
  }

  void doubt(const std::string& why, bool is_suspect) {
    Requirement& requirement = outcome_.requirements.back();
    requirement.blocks_gate = blocks(options_.unclear, is_suspect);
    requirement.doubt = fmt::format(
        "'{}' on {}: {}.", limit_.text,
        with_label(short_name(results_.cases[requirement.case_id]), labels_[requirement.variant]),
        why);
  }

  const Results& results_;
  const Words labels_ = results_.variant_labels();
  const Limit& limit_;
  const CheckOptions& options_;
  CheckOutcome& outcome_;
};

void apply_limit(const Results& results, const Limit& limit, const CheckOptions& options,
                 CheckOutcome& outcome) {
  LimitJudge judge(results, limit, options, outcome);
  bool has_matched = false;
  Axes unmatched = limit.listed;
  for (std::size_t id = 0; id < results.cases.size(); ++id) {
    if (!limit.matches(results.cases[id])) continue;
    for (std::size_t variant = 0; variant < results.variants.size(); ++variant) {
      if (!limit.has_figure(results.cases[id], results.variants[variant].cases[id])) continue;
      has_matched = true;
      std::erase_if(unmatched, [&](const auto& setting) {
        return value_of(results.cases[id], setting.first) == setting.second;
      });
      judge.judge(variant, id);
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

std::optional<Interval> interval_to_judge(const Measurements& measurements, const Summary& summary,
                                          const CheckOptions& options) {
  if (options.is_plain && summary.time_s) return Interval{*summary.time_s, *summary.time_s};
  if (!summary.interval) return std::nullopt;
  return Interval{summary.interval->low / disturbance_factor(measurements), summary.interval->high};
}

Words CheckOutcome::unclear() const {
  Words doubts;
  for (const Requirement& requirement : requirements) {
    if (requirement.outcome == Requirement::Outcome::unclear) doubts.push_back(requirement.doubt);
  }
  return doubts;
}

bool CheckOutcome::is_blocked() const {
  return std::ranges::any_of(requirements, &Requirement::blocks_gate);
}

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
  for (const Limit& limit : options.limits) apply_limit(results, limit, options, outcome);
  const auto count = [&](Requirement::Outcome which) {
    return static_cast<std::size_t>(
        std::ranges::count(outcome.requirements, which, &Requirement::outcome));
  };
  const std::size_t broken = count(Requirement::Outcome::fail);
  outcome.rules.push_back(
      {"limit", "your own limits", "--limit", count(Requirement::Outcome::pass) + broken, broken});
  return outcome;
}

}  // namespace hopmark
