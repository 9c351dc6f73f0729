#include "commands/tune/standings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <span>

#include "output/layout.hpp"
#include "stats/median.hpp"

namespace hopmark::tune {

namespace {

// A sample against the baseline's nearest launches.
struct Contrast {
  double change;
  double line_gap;  // 0 if the machine had placed the ranks alike in those
};

std::optional<Contrast> contrast_of(const Sample& sample, std::vector<Sample> baseline) {
  constexpr double same_state = 0.3;
  constexpr std::size_t nearest = 3;
  const auto gap_to = [&](const Sample& other) {
    const double gap = std::abs(std::log(sample.line_s / other.line_s));
    return gap > same_state ? gap : 0;
  };
  std::erase_if(baseline, [&](const Sample& other) { return other.launch == sample.launch; });
  if (baseline.empty()) return std::nullopt;
  std::ranges::sort(baseline, {}, [&](const Sample& other) {
    return std::pair(gap_to(other),
                     std::max(other.launch, sample.launch) - std::min(other.launch, sample.launch));
  });
  const double gap = gap_to(baseline.front());
  std::vector<double> logs;
  for (const Sample& other : baseline) {
    if (logs.size() < nearest && (gap > 0 || gap_to(other) == 0)) logs.push_back(other.log_s);
  }
  return Contrast{sample.log_s - median(logs), gap};
}

// Those in the baseline's state if there are any, and how far off the rest are otherwise.
std::pair<std::vector<double>, double> changes_of(const std::vector<Sample>& samples,
                                                  const std::vector<Sample>& baseline) {
  std::vector<double> matched;
  std::vector<double> others;
  double gap = 0;
  for (const Sample& sample : samples) {
    const auto contrast = contrast_of(sample, baseline);
    if (!contrast) continue;
    (contrast->line_gap == 0 ? matched : others).push_back(contrast->change);
    gap = std::max(gap, contrast->line_gap);
  }
  return matched.empty() ? std::pair(others, gap) : std::pair(matched, 0.0);
}

// By case: the spread of the baseline against itself. Few launches lean on that of all cases.
std::map<CaseId, double> noise_of(const Samples& baseline) {
  constexpr double least = 0.01;
  constexpr double without_repeats = 0.1;
  constexpr double to_deviation = 1.4826;
  std::map<CaseId, std::vector<double>> misses;
  std::vector<double> all;
  for (const auto& [id, samples] : baseline) {
    const auto [changes, gap] = changes_of(samples, samples);
    misses[id] = gap == 0 ? changes : std::vector<double>();
    for (double& miss : misses[id]) all.push_back(miss = std::abs(miss));
  }
  const double usual = all.empty() ? without_repeats : median(all);
  std::map<CaseId, double> noise;
  for (auto& [id, own] : misses) {
    own.insert(own.end(), 2, usual);
    noise[id] = std::max(least, to_deviation * median(own));
  }
  return noise;
}

void drop_hopeless(Candidate& candidate, const Goal& goal, std::size_t round) {
  constexpr std::array<double, rounds_of_a_race> doubts{-1, 0, 1, 1.5, 2};
  constexpr double sure = 3;
  bool has_gain = false;
  for (const auto& [id, estimate] : candidate.estimates) {
    has_gain = has_gain || goal.is_gain(estimate, doubts.at(round - 1));
    // Of two launches, one hiccup of the machine moves the median.
    if (!candidate.tunable->has_rules() && (round > 2 || goal.is_exact) &&
        goal.is_loss(estimate, sure)) {
      candidate.trial.outcome = "slower";
      candidate.trial.detail = "in " + short_name(goal.cases[id]);
    }
  }
  if (!has_gain) {
    candidate.trial = {candidate.trial.variable, candidate.trial.value, candidate.trial.launches,
                       "no gain"};
  }
}

// Of one tunable's candidates, the better half stays, and whichever leads in some case. So
// does the best that loses nowhere, since those before it may yet be ruled out.
void halve(std::vector<Candidate*> rivals, const Goal& goal) {
  std::ranges::stable_sort(rivals, {}, [&](const Candidate* each) { return goal.cost_of(*each); });
  std::map<CaseId, const Candidate*> leaders;
  for (const Candidate* each : rivals) {
    for (const auto& [id, estimate] : each->estimates) {
      if (!each->tunable->has_rules() || !goal.is_gain(estimate, 2)) continue;
      const Candidate* leader = leaders.try_emplace(id, each).first->second;
      if (estimate.change + estimate.error < leader->estimates.at(id).change) leaders[id] = each;
    }
  }
  const auto safest = std::ranges::find_if(rivals, [&](const Candidate* each) {
    return each->tunable->has_rules() ||
           std::ranges::none_of(each->estimates,
                                [&](const auto& entry) { return goal.is_loss(entry.second, 1); });
  });
  for (Candidate* each : std::span(rivals).subspan((rivals.size() + 1) / 2)) {
    if (safest != rivals.end() && each == *safest) continue;
    const auto is_it = [&](const auto& entry) { return entry.second == each; };
    if (std::ranges::none_of(leaders, is_it) && !is_own_choice(each->trial.value))
      each->trial.outcome = "beaten";
  }
}

}  // namespace

bool Goal::is_gain(const Estimate& estimate, double doubt) const {
  return estimate.change + std::min(doubt, 0.0) * estimate.error < std::log1p(-threshold) &&
         estimate.change + doubt * estimate.error < 0;
}

bool Goal::is_loss(const Estimate& estimate, double doubt) const {
  return estimate.change - doubt * estimate.error > std::log1p(threshold);
}

double Goal::cost_of(const Candidate& candidate) const {
  double cost = 0;
  for (const auto& [id, estimate] : candidate.estimates) {
    cost += weights[id] *
            (candidate.tunable->has_rules() ? std::min(0.0, estimate.change) : estimate.change);
  }
  return cost;
}

void judge_round(std::vector<Candidate>& candidates, const Samples& baseline, const Goal& goal,
                 std::size_t round) {
  const std::map<CaseId, double> noise = noise_of(baseline);
  std::map<const Tunable*, std::vector<Candidate*>> rivals;
  for (Candidate& candidate : candidates) {
    if (!candidate.is_racing() || candidate.samples.empty()) continue;
    std::size_t unmatched = 0;
    for (const auto& [id, samples] : candidate.samples) {
      if (!baseline.contains(id)) continue;
      const auto [changes, gap] = changes_of(samples, baseline.at(id));
      const double error = std::hypot(noise.at(id), gap / 2) / std::sqrt(std::ssize(changes));
      candidate.estimates[id] = {median(changes), goal.is_exact ? 0 : error};
      unmatched += gap > 0 ? 1 : 0;
    }
    // Ranks that the machine placed otherwise than the baseline's tell nothing about the candidate.
    if (2 * unmatched > candidate.samples.size() && round < rounds_of_a_race) continue;
    drop_hopeless(candidate, goal, round);
    if (candidate.is_racing()) rivals[candidate.tunable].push_back(&candidate);
  }
  for (const auto& [tunable, its] : rivals) halve(its, goal);
}

}  // namespace hopmark::tune
