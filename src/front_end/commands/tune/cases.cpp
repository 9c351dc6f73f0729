#include "commands/tune/cases.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.hpp"
#include "base/units.hpp"
#include "results/summary.hpp"

namespace hopmark::tune {

namespace {

std::vector<Selection> common_calls() {
  const std::string sizes = "8,20K,1M";
  const std::string title = "common calls";
  return {{"p2p.pingpong", {{axis::size, sizes}, {axis::peer, "1"}}, title},
          {"p2p.bandwidth", {{axis::size, sizes}, {axis::depth, "4"}}, title},
          {"rma.latency",
           {{axis::size, sizes},
            {axis::op, "put,get"},
            {axis::window, "allocate,create"},
            {axis::peer, "1"}},
           title},
          {"coll.allreduce", {{axis::size, sizes}}, title}};
}

std::set<std::int64_t> sizes_for_proof(std::set<std::int64_t> sizes, bool may_have_rules) {
  const std::vector searched(sizes.begin(), sizes.end());
  for (std::size_t index = 1; index < searched.size(); ++index)
    sizes.insert(size_between(searched[index - 1], searched[index]));
  if (may_have_rules) {
    sizes.insert((end_of_rules(searched.back()) - 1) / 8 * 8);
    if (const std::int64_t first = start_of_rules(searched.front()); first > 0) sizes.insert(first);
  }
  return sizes;
}

void add_new(std::vector<CaseId>& cases, CaseId id) {
  if (std::ranges::count(cases, id) == 0) cases.push_back(id);
}

}  // namespace

// Few sizes, since the proof adds those between them.
std::vector<Selection> selections_to_tune(Request request) {
  const bool is_default = request.patterns.empty();
  if (is_default) {
    request.patterns = {"p2p.pingpong",   "p2p.bandwidth", "rma.latency",
                        "coll.allreduce", "coll.bcast",    "coll.alltoall"};
  }
  std::vector<Selection> selections = select(request);
  std::erase_if(selections, [](const Selection& selection) {
    const Benchmark& benchmark = *find_benchmark(selection.benchmark);
    return benchmark.api != mpi_api || benchmark.needs_threads ||
           benchmark.timing == Timing::startup;
  });
  if (selections.empty()) {
    throw UserError(
        "OpenSHMEM, p2p.threads and mpi.startup cannot be tuned. Name other benchmarks, or "
        "compare settings with 'hopmark run --vary'.");
  }
  for (Selection& selection : selections) {
    // These two are there to show what a setting would cost elsewhere.
    const bool is_witness = is_default && (selection.benchmark == "p2p.bandwidth" ||
                                           selection.benchmark == "rma.latency");
    if (is_witness && selection.benchmark == "rma.latency")
      selection.settings.try_emplace(axis::window, "create");
    const Axis* size = find_benchmark(selection.benchmark)->find_axis(axis::size.name);
    if (size == nullptr || !size->defaults.ends_with('M')) continue;
    selection.settings.try_emplace(axis::size,
                                   is_witness ? "8,64K" : "8,128,1K,4K,16K,64K,256K,1M");
  }
  return selections;
}

std::int64_t size_between(std::int64_t smaller, std::int64_t larger, double share) {
  const double between =
      std::pow(std::max<std::int64_t>(smaller, 1), 1 - share) * std::pow(larger, share);
  return std::min(larger,
                  std::max<std::int64_t>(8 * std::llround(between / 8), round_up(smaller + 1, 8)));
}

std::int64_t start_of_rules(std::int64_t smallest) { return smallest / 16 * 8; }

std::int64_t end_of_rules(std::int64_t largest) { return round_up(2 * largest + 1, 8); }

std::vector<Selection> with_proof_and_common_calls(const std::vector<Selection>& searched) {
  const Plan outline = outline_of(searched);
  std::vector<Selection> all = searched;
  for (std::size_t index = 0; index < searched.size(); ++index) {
    Selection& selection = all.emplace_back(searched[index]);
    std::set<std::int64_t> sizes;
    for (const CaseId id : outline.cases_of(index)) {
      if (const Case which = outline.at(id); which.has(axis::size))
        sizes.insert(which.number(axis::size));
    }
    if (sizes.empty() || selection.settings.contains(axis::digest)) continue;
    selection.settings[axis::size] = fmt::format(
        "{}", fmt::join(sizes_for_proof(sizes, selection.benchmark.starts_with("coll.")), ","));
  }
  std::ranges::move(common_calls(), std::back_inserter(all));
  return all;
}

Cases::Cases(const Results& results) {
  const std::size_t count = (results.sections.size() - tune::common_calls().size()) / 2;
  const auto size_of = [&](CaseId id) { return results.cases[id].number_or(axis::size, 0); };
  for (std::size_t index = 0; index < count; ++index) {
    const std::vector<CaseId>& own = results.sections[sections_of_search.emplace_back(index)].cases;
    for (const CaseId id : own) add_new(searched, id);
    const auto [least, most] = std::ranges::minmax(own, {}, size_of);
    for (const CaseId id : results.sections[sections_of_proof.emplace_back(count + index)].cases)
      add_new(size_of(id) < size_of(least) || size_of(id) > size_of(most) ? beyond : within, id);
  }
  for (std::size_t index = 2 * count; index < results.sections.size(); ++index) {
    for (const CaseId id : results.sections[index].cases) {
      if (has_time(results.variants[0].cases[id])) common_calls.push_back(id);
    }
  }
}

}  // namespace hopmark::tune
