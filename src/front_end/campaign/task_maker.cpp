#include "campaign/task_maker.hpp"

#include <algorithm>
#include <cmath>

namespace hopmark {

TaskMaker::TaskMaker(const RunOptions& options, const Preparation& prepared)
    : options_(options), prepared_(prepared), random_(options.measure.seed) {}

// The cases that need threads get their launch when the others have had theirs.
bool TaskMaker::needs_threads(const Setup& setup, const Occasion& occasion) const {
  if (occasion.plan) {
    return std::ranges::all_of(
        occasion.cases, [&](CaseId id) { return occasion.plan->benchmark(id).needs_threads; });
  }
  return std::ranges::all_of(prepared_.selections, [&](const Selection& selection) {
    const Benchmark& benchmark = *find_benchmark(selection.benchmark);
    return benchmark.needs_threads || benchmark.api != setup.worker.api;
  });
}

// Noise lies both between visits and between launches, in shares that depend on the machine. With
// as much time for the visits as for the launch, neither way costs more than twice the best.
void TaskMaker::fill_with_visits(MeasureTask& task, const Setup& setup,
                                 const Occasion& occasion) const {
  constexpr int most_visits = 16;
  double shares = 0;
  for (const CaseId id : occasion.cases) {
    shares +=
        occasion.schedule.attention(setup.record.variant, id) == Attention::close ? stress : 1;
  }
  // A small budget must still hold enough launches.
  const double spare_s = task.time_limit_s.value_or(HUGE_VAL) / 2 - overhead_s_;
  const double visits_s = std::min(std::max(spare_s, overhead_s_ / 4),
                                   occasion.schedule.share_for_visits() * overhead_s_);
  task.revisits = {most_visits, visits_s / std::max(shares, 1.0)};
  task.audits = lengths_.is_audit_round() && !occasion.schedule.is_rough();
}

MeasureTask TaskMaker::task_for(const Setup& setup, const std::vector<CaseId>& cases,
                                const Occasion& occasion) {
  const Schedule& schedule = occasion.schedule;
  MeasureTask task{.selections = prepared_.selections,
                   .peers = peers_,
                   .threads = needs_threads(setup, occasion),
                   .varied_axis = options_.axis.name,
                   .tail = options_.measure.tail,
                   .probes = prepared_.probes};
  if (options_.measure.verify_every) {
    const std::size_t all = occasion.plan ? occasion.plan->size() : prepared_.cases;
    task.soak_s = schedule.budget_s() / static_cast<double>(options_.launches.value_or(1) * all *
                                                            options_.variants.size());
  } else {
    // Further launches are worth more than further visits.
    const double launch_s =
        schedule.budget_s() / static_cast<double>(occasion.in_round * launches_for_verdicts);
    if (std::isfinite(launch_s)) task.time_limit_s = launch_s;
    task.long_loops_s =
        std::min(task.long_loops_s, launch_s / 2) / static_cast<double>(occasion.launches);
    // A shorter slice would go mostly into starting the library.
    if (occasion.is_sliced) task.slice_s = std::clamp(launch_s, 1.5, 5.0);
  }

  if (!options_.axis.name.empty() && options_.takes_turns == false) {
    const std::size_t lot = random_() % std::max<std::size_t>(cases.size(), 1);
    task.only_value = occasion.plan
                          ? to_string(*occasion.plan->at(cases.at(lot)).find(options_.axis.name))
                          : options_.axis.values.front();
    if (occasion.plan) task.threads = occasion.plan->benchmark(cases[lot]).needs_threads;
  } else if (occasion.launches > 1 || schedule.compares_cases()) {
    fill_with_visits(task, setup, occasion);
  }
  if (occasion.plan) task.orders.assign(occasion.plan->size(), {.is_skipped = true});
  for (const CaseId id : cases) {
    CaseOrder& order = task.orders[id];
    order = {false, schedule.attention(setup.record.variant, id) == Attention::close};
    if (schedule.is_rough()) {
      order.stage = lengths_.rough_stage_of(setup.record.id, id);
    } else if (task.audits || !lengths_.is_audit_round()) {
      order.stage = lengths_.stage_of(setup.record.id, id);
    }
  }
  return task;
}

}  // namespace hopmark
