#include "commands/tune/rules.hpp"

#include <algorithm>
#include <cmath>

#include "commands/tune/cases.hpp"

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
    cost += goal.weights.at(id) * (found->second.change + handicap);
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
    rule.from = first > 0 ? boundary(*path[first], list[first], list[first - 1])
                          : start_of_rules(list[0].first);
    rule.to = end < path.size() ? boundary(*path[first], list[end - 1], list[end])
                                : end_of_rules(list.back().first);
  }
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

Rules choose_rules(const Tunable& tunable, const std::vector<Candidate>& candidates,
                   const Goal& goal) {
  std::vector<const Candidate*> options{nullptr};
  for (const Candidate& candidate : candidates) {
    if (candidate.tunable == &tunable && candidate.is_racing()) options.push_back(&candidate);
  }
  const bool is_by_size = tunable.reach == Reach::by_size;
  std::map<std::optional<int>, Points> by_ranks;
  for (const auto& [id, which] : goal.cases) {
    if (!tunable.affects(which)) continue;
    by_ranks[tunable.ranks_of_rule(which)][is_by_size ? which.number(axis::size) : 0].push_back(id);
  }
  Rules rules;
  for (const auto& [ranks, points] : by_ranks)
    add_rules(options, ranks, points, is_by_size, goal, rules);
  return rules;
}

}  // namespace hopmark::tune
