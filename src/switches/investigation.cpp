#include "switches/investigation.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/units.hpp"
#include "launch/interrupt.hpp"
#include "run/campaign.hpp"
#include "switches/lever.hpp"
#include "switches/searcher.hpp"

namespace hopmark {
namespace {

constexpr std::int64_t default_largest = 4 * mebi;
constexpr std::int64_t default_largest_probe = 64 * mebi;
// What noise hides from one search, it rarely hides from two.
constexpr int searches = 2;
constexpr std::size_t default_launches = 10;

SearchOrder order_of(const RunOptions& options) {
  const Words& typed = options.measure.request.sizes;
  if (typed.empty()) return {0, default_largest, default_largest_probe, options.threshold};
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
  return {from, to, to, options.threshold};
}

void set_sizes(RunOptions& options, const std::set<std::int64_t>& sizes) {
  options.measure.request = {
      {"p2p.pingpong"}, {fmt::format("{}", fmt::join(sizes, ","))}, {"peer=1"}};
}

// A sweep for the segments, and both sides of each suspect.
void plan_confirmation(RunOptions& options, const SearchOrder& order, const Sighting& seen) {
  std::set<std::int64_t> sizes{order.from, order.to};
  for (const auto& suspects : {seen.rendezvous, seen.steps}) {
    for (const std::int64_t size : suspects) sizes.insert({std::max(order.from, size - 1), size});
  }
  for (std::int64_t size = 1; size < *sizes.rbegin(); size *= 2) {
    if (size > order.from) sizes.insert(size);
  }
  set_sizes(options, sizes);

  for (const std::int64_t size : seen.rendezvous) {
    if (size > order.from) options.probes.push_back(size - 1);
    options.probes.push_back(size);
  }
  if (seen.rendezvous.empty()) options.probes = {order.to};
  options.stresses_all = true;
  options.launches = options.launches.value_or(default_launches);
}

}  // namespace

Execution investigate_switches(RunOptions options, const Installation& installation) {
  const SearchOrder order = order_of(options);
  set_sizes(options, {order.to});
  const Setup setup = prepare_run(options, installation).setups.front();

  return record_run(options, [&](Journal& journal, Progress& progress) {
    for (const std::string& note : setup.notes) journal.note(note);
    Sighting all;
    for (int search = 0; search < searches && !all.failure && !is_interrupted(); ++search) {
      if (progress.is_due()) progress.show(0.4 * search / searches, "searching");
      Sighting seen = launch_search(setup, options.measure, order);
      all.rendezvous.merge(seen.rendezvous);
      all.steps.merge(seen.steps);
      all.failure = seen.failure;
      for (const std::string& note : seen.notes) journal.note(note);
    }
    journal.add(record::Search{options.threshold, all.failure});

    if (!all.rendezvous.empty() && !all.failure) {
      if (progress.is_due()) progress.show(0.4, "trying tuning variables");
      if (const auto lever =
              find_lever(*all.rendezvous.begin(), setup.worker, options, installation))
        journal.add(*lever);
    }
    plan_confirmation(options, order, all);
    run_campaign(options, prepare_run(options, installation), journal, progress);
  });
}

}  // namespace hopmark
