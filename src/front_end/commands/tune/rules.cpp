#include "commands/tune/rules.hpp"

#include <algorithm>
#include <cmath>

#include "base/units.hpp"
#include "results/summary.hpp"

namespace hopmark::tune {

namespace {

// The cases that one rule cannot tell apart, by ranks and then by size.
using Points = std::map<std::int64_t, std::vector<CaseId>>;

// In the sum of logarithms. The baseline is the null candidate.
double cost_at(const Candidate* candidate, const std::vector<CaseId>& cases, const Goal& goal) {
  double cost = 0;
  for (const CaseId id : candidate != nullptr ? cases : std::vector<CaseId>()) {
    const auto found = candidate->estimates.find(id);
    if (found == candidate->estimates.end()) continue;
    if (goal.is_loss(found->second, candidate->tunable->has_rules() ? 1 : 3)) return HUGE_VAL;
    // Where algorithms tie, the library's own choice is the one that ages best.
    const double handicap = is_own_choice(candidate->trial.value) ? -found->second.error : 0;
    cost += goal.weights[id] * (found->second.change + handicap);
  }
  return cost;
}

bool gains_in(const Candidate& candidate, const std::vector<CaseId>& cases, const Goal& goal) {
  return std::ranges::any_of(cases, [&](CaseId id) {
    return candidate.estimates.contains(id) && goal.is_gain(candidate.estimates.at(id), 1.5);
  });
}

// A boundary costs as much as the noise on both of its sides could have gained.
double boundary_cost(const std::vector<const Candidate*>& options, const std::vector<CaseId>& cases,
                     const Goal& goal) {
  double error = 0;
  for (const Candidate* option : options) {
    for (const CaseId id : cases) {
      if (option != nullptr && option->estimates.contains(id))
        error = std::max(error, option->estimates.at(id).error);
    }
  }
  return goal.threshold + 2 * error;
}

// The cheapest way through the points, with an option for each.
std::vector<const Candidate*> cheapest_path(const std::vector<const Candidate*>& options,
                                            const Points& points, const Goal& goal) {
  struct Way {
    double cost = 0;
    std::vector<const Candidate*> taken;
  };
  std::vector<Way> ways(options.size());  // by the option that they end with
  for (const auto& [size, cases] : points) {
    Way switched = std::ranges::min(ways, {}, &Way::cost);
    switched.cost += boundary_cost(options, cases, goal);
    for (std::size_t option = 0; option < options.size(); ++option) {
      Way& way = ways[option];
      if (switched.cost < way.cost) way = switched;
      way.cost += cost_at(options[option], cases, goal);
      way.taken.push_back(options[option]);
    }
  }
  return std::ranges::min(ways, {}, &Way::cost).taken;
}

// Where a rule for `own` ends on the way to the next size that was searched: halfway, or sooner if
// a straight line between their figures says that its gain ends there.
std::int64_t boundary(const Candidate& candidate, const Points::value_type& own,
                      const Points::value_type& next) {
  const auto change_at = [&](const Points::value_type& point) {
    double change = 0;
    for (const CaseId id : point.second)
      change += candidate.estimates.contains(id) ? candidate.estimates.at(id).change : 0;
    return change;
  };
  const double gain = std::max(0.0, -change_at(own));
  const double loss = change_at(next);
  const double share = loss > gain ? gain / (gain + loss) : 0.5;
  return own.first < next.first ? size_between(own.first, next.first, share)
                                : size_between(next.first, own.first, 1 - share);
}

// A rule reaches a factor of 2 past the first and the last size.
void add_rules(const std::vector<const Candidate*>& options, std::optional<int> ranks,
               const Points& points, bool is_by_size, const Goal& goal, Rules& rules) {
  const std::vector<const Candidate*> path = cheapest_path(options, points, goal);
  const std::vector<Points::value_type> list(points.begin(), points.end());
  for (std::size_t first = 0, end = 0; first < path.size(); first = end) {
    bool gains = false;
    for (; end < path.size() && path[end] == path[first]; ++end)
      gains = gains || (path[end] != nullptr && gains_in(*path[end], list[end].second, goal));
    if (!gains) continue;
    record::Rule& rule = rules.emplace_back(rule_of(*path[first], ranks));
    if (!is_by_size) continue;
    rule.from =
        first > 0 ? boundary(*path[first], list[first], list[first - 1]) : list[0].first / 16 * 8;
    rule.to = end < path.size() ? boundary(*path[first], list[end - 1], list[end])
                                : round_up(2 * list.back().first + 1, 8);
  }
}

enum class Sign { loses, gains, neither };

// Short of a verdict, a change counts once it is half as large as its interval is wide.
Sign sign_of(const ComparisonSet& set, CaseId id) {
  const Change& change = set.comparisons.front().changes[id];
  if (change.verdict == Verdict::missing)
    return has_failed(set.results.variants[0].cases[id]) ? Sign::neither : Sign::loses;
  if (change.verdict == Verdict::slower) return Sign::loses;
  if (change.verdict == Verdict::faster) return Sign::gains;
  if (!change.ratio || !change.interval) return Sign::neither;
  const double size = std::log(*change.ratio);
  if (std::abs(size) < std::log(change.interval->high / *change.ratio) / 2) return Sign::neither;
  if (size > std::log1p(2 * set.options.threshold)) return Sign::loses;
  return size < std::log1p(-set.options.threshold) ? Sign::gains : Sign::neither;
}

// The stretches of its sizes that gain, between those that lose.
Rules narrowed(const record::Rule& rule, const std::map<std::int64_t, Sign>& signs) {
  Rules kept;
  record::Rule part = rule;
  std::int64_t last = 0;
  bool gains = false;
  bool follows_loss = false;
  for (const auto& [size, sign] : signs) {
    if (sign == Sign::loses) {
      part.to = last + 1;
      if (std::exchange(gains, false)) kept.push_back(part);
    } else if (follows_loss) {
      part.from = size;
    }
    follows_loss = sign == Sign::loses;
    gains = gains || sign == Sign::gains;
    last = size;
  }
  part.to = rule.to;
  if (gains) kept.push_back(part);
  return kept;
}

}  // namespace

record::Rule rule_of(const Candidate& candidate, std::optional<int> ranks) {
  const Tunable& tunable = *candidate.tunable;
  return {tunable.variable, candidate.trial.value,
          tunable.benchmark.empty() ? std::nullopt : std::optional(tunable.benchmark), ranks};
}

bool covers(const record::Rule& rule, const Case& which) {
  if (!rule.benchmark) return true;
  const std::int64_t size = which.number_or(axis::size, 0);
  return Tunable{"", {}, *rule.benchmark}.affects(which) &&
         (!rule.ranks || rule.ranks == group_size(which)) && size >= rule.from &&
         size < rule.to.value_or(INT64_MAX);
}

std::int64_t size_between(std::int64_t smaller, std::int64_t larger, double share) {
  const double between =
      std::pow(std::max<std::int64_t>(smaller, 1), 1 - share) * std::pow(larger, share);
  return std::min(larger,
                  std::max<std::int64_t>(8 * std::llround(between / 8), round_up(smaller + 1, 8)));
}

Rules choose_rules(const Tunable& tunable, const std::vector<Candidate>& candidates,
                   const Goal& goal) {
  std::vector<const Candidate*> options{nullptr};
  for (const Candidate& candidate : candidates) {
    if (candidate.tunable == &tunable && candidate.is_racing()) options.push_back(&candidate);
  }
  const bool is_by_size = tunable.reach == Reach::by_size;
  std::map<std::optional<int>, Points> by_ranks;
  for (CaseId id = 0; id < goal.cases.size(); ++id) {
    const Case& which = goal.cases[id];
    if (!tunable.affects(which)) continue;
    by_ranks[tunable.ranks_of_rule(which)][is_by_size ? which.number(axis::size) : 0].push_back(id);
  }
  Rules rules;
  for (const auto& [ranks, points] : by_ranks)
    add_rules(options, ranks, points, is_by_size, goal, rules);
  return rules;
}

// A loss is put down to the narrowest rule that covers its case. Looking a rule up costs all calls
// of its collective a little, so a loss that none covers goes to the rules for larger sizes.
Review review(const Rules& rules, const ComparisonSet& set) {
  const std::vector<Case>& cases = set.results.cases;
  std::vector<std::map<std::int64_t, Sign>> signs(rules.size());
  std::vector<bool> is_blamed(rules.size());
  bool has_loss = false;
  for (CaseId id = 0; id < cases.size(); ++id) {
    Sign sign = sign_of(set, id);
    has_loss = has_loss || sign == Sign::loses;
    for (std::size_t index = rules.size(); index-- > 0;) {
      if (!covers(rules[index], cases[id])) continue;
      const std::int64_t size = rules[index].to ? cases[id].number(axis::size) : 0;
      Sign& known = signs[index].try_emplace(size, sign).first->second;
      known = std::min(known, sign);
      if (sign == Sign::loses) sign = Sign::neither;
    }
    for (std::size_t index = 0; index < rules.size() && sign == Sign::loses; ++index) {
      if (rules[index].benchmark == cases[id].benchmark &&
          cases[id].number_or(axis::size, 0) < rules[index].from)
        is_blamed[index] = true;
    }
  }
  const bool has_gain = set.comparisons.front().count(Verdict::faster) > 0;
  Review found{has_gain && !has_loss, {}};
  for (std::size_t index = 0; index < rules.size() && has_gain; ++index) {
    if (!is_blamed[index])
      std::ranges::move(narrowed(rules[index], signs[index]), std::back_inserter(found.rules));
  }
  return found;
}

}  // namespace hopmark::tune
