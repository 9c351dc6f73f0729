#include "commands/switches/investigation.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include "base/error.hpp"
#include "base/units.hpp"
#include "campaign/campaign.hpp"
#include "commands/switches/searcher.hpp"
#include "commands/switches/tuning_variable.hpp"
#include "launch/interrupt.hpp"

namespace hopmark {
namespace {

constexpr std::int64_t default_largest = 4 * mebi;
constexpr std::int64_t default_largest_probe = 64 * mebi;
// What noise hides from one search, it rarely hides from two.
constexpr int searches = 2;
constexpr std::size_t default_launches = 10;

SearchTask task_of(const RunOptions& options, double least_step) {
  const Words& typed = options.measure.request.sizes;
  if (typed.empty()) return {0, default_largest, default_largest_probe, least_step};
  // The end of a doubling range counts too.
  std::vector<std::int64_t> sizes = parse_numbers(join(typed, ","));
  for (const std::string& item : split(join(typed, ","), ',')) {
    if (const Words ends = split(item, ':'); ends.size() > 1)
      sizes.push_back(parse_number(ends[1]));
  }
  const auto [from, to] = std::ranges::minmax(sizes);
  if (from == to) {
    throw UserError(
        "--sizes gives one size, and a switch lies between two. Give a range, as in 1K:64K.");
  }
  return {from, to, to, least_step};
}

void set_sizes(RunOptions& options, const std::set<std::int64_t>& sizes) {
  options.measure.request.patterns = {"p2p.pingpong"};
  options.measure.request.sizes = {fmt::format("{}", fmt::join(sizes, ","))};
}

// The two sides of a step take turns within each launch.
class ConfirmationSchedule final : public Schedule {
 public:
  using Schedule::Schedule;

  [[nodiscard]] bool compares_cases() const override { return true; }
};

// A sweep for the segments, and both sides of each candidate. Returns the sizes to probe.
std::vector<std::int64_t> plan_confirmation(RunOptions& options, const SearchTask& task,
                                            const SearchResult& seen) {
  std::set<std::int64_t> sizes{task.from, task.to};
  for (const auto& suspects : {seen.rendezvous, seen.steps}) {
    for (const std::int64_t size : suspects) sizes.insert({std::max(task.from, size - 1), size});
  }
  for (std::int64_t size = 1; size < *sizes.rbegin(); size *= 2) {
    if (size > task.from) sizes.insert(size);
  }
  set_sizes(options, sizes);
  options.launches = options.launches.value_or(default_launches);
  std::vector<std::int64_t> probes;

  for (const std::int64_t size : seen.rendezvous) {
    if (size > task.from) probes.push_back(size - 1);
    probes.push_back(size);
  }
  return probes.empty() ? std::vector{task.to} : probes;
}

}  // namespace

Execution investigate_switches(RunOptions options, double least_step,
                               const Installation& installation) {
  const SearchTask task = task_of(options, least_step);
  options.measure.request.settings.emplace_back("peer=1");
  set_sizes(options, {task.to});
  const Setup setup = prepare_run(options, installation).setups.front();

  return record_run(options, [&](Journal& journal, Progress& progress) {
    for (const std::string& note : setup.notes) journal.note(note);
    SearchResult all;
    for (int search = 0; search < searches && !all.failure && !is_interrupted(); ++search) {
      if (progress.is_due()) progress.show(0.4 * search / searches, "searching");
      SearchResult seen = launch_search(setup, options.measure, task);
      all.rendezvous.merge(seen.rendezvous);
      all.steps.merge(seen.steps);
      all.failure = seen.failure;
      for (const std::string& note : seen.notes) journal.note(note);
    }
    journal.add(record::Search{least_step, all.failure});

    if (!all.rendezvous.empty() && !all.failure) {
      if (progress.is_due()) progress.show(0.4, "trying tuning variables");
      if (const auto tuning =
              find_tuning_variable(*all.rendezvous.begin(), setup.worker, options, installation))
        journal.add(*tuning);
    }
    std::vector<std::int64_t> probes = plan_confirmation(options, task, all);
    Preparation prepared = prepare_run(options, installation);
    prepared.probes = std::move(probes);
    ConfirmationSchedule schedule(options);
    run_campaign(options, prepared, schedule, journal, progress);
  });
}

}  // namespace hopmark
