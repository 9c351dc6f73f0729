#include "catalog/catalog.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "catalog/entries/entries.hpp"
#include "catalog/memory.hpp"

namespace hopmark {

bool Axis::applies_to(const Case& which) const {
  return !needs || needs->offers(which.choice(*needs));
}

const Axis* Benchmark::find_axis(std::string_view axis) const {
  const auto found =
      std::find_if(axes.begin(), axes.end(), [&](const Axis& each) { return each.name == axis; });
  return found == axes.end() ? nullptr : &*found;
}

Members Benchmark::members(const Case& which, int ranks) const {
  if (shape == Shape::pair) return {1, static_cast<int>(which.number(axis::peer)), 1};
  if (const auto pairs = static_cast<int>(which.number_or(axis::pairs, 0)); pairs > 0)
    return {pairs, ranks / 2, pairs};
  return {static_cast<int>(which.number_or(axis::ranks, ranks))};
}

std::int64_t Benchmark::burst(const Case& which) const {
  if (timing == Timing::epoch) return which.number_or(axis::count, 1);
  return timing == Timing::per_message ? which.number_or(axis::depth, 1) : 1;
}

double Benchmark::transfers(const Case& which) const {
  const bool goes_both_ways =
      timing == Timing::half_round_trip || which.has(axis::direction("both"));
  double transfers = static_cast<double>(burst(which)) * (goes_both_ways ? 2 : 1);
  for (const Axis& axis : axes) {
    if (axis.multiplies_transfers)
      transfers *= static_cast<double>(which.number_or(NumberAxis(axis.name), 1));
  }
  return transfers;
}

double Benchmark::times_per_repetition(const Case& which) const {
  if (timing == Timing::per_message) return transfers(which);
  return timing == Timing::half_round_trip || which.has(axis::turns("on")) ? 2 : 1;
}

double Benchmark::operations(const Case& which) const {
  return timing == Timing::epoch ? static_cast<double>(burst(which)) : 1;
}

double Benchmark::bytes_moved(const Case& which) const {
  return static_cast<double>(which.number_or(axis::size, 0)) * operations(which) * messages(which);
}

std::int64_t group_size(const Case& which) {
  const std::int64_t groups = std::max<std::int64_t>(1, which.number_or(axis::groups, 1));
  return (which.number_or(axis::ranks, 2) - 1) / groups + 1;
}

std::optional<double> bus_bytes(const Case& which) {
  const Benchmark* benchmark = find_benchmark(which.benchmark);
  if (benchmark == nullptr || benchmark->bus_share == nullptr || group_size(which) < 2)
    return std::nullopt;
  return benchmark->bytes_moved(which) *
         benchmark->bus_share(static_cast<double>(group_size(which)));
}

const std::vector<Benchmark>& catalog() {
  static const std::vector<Benchmark> entries = [] {
    std::vector<Benchmark> all;
    for (const auto family :
         {p2p_entries, rma_entries, shmem_entries, coll_entries, startup_entries}) {
      std::ranges::move(family(), std::back_inserter(all));
    }
    std::ranges::for_each(all, add_memory_axes);
    return all;
  }();
  return entries;
}

const Benchmark* find_benchmark(std::string_view name) {
  for (const Benchmark& benchmark : catalog()) {
    if (benchmark.name == name) return &benchmark;
  }
  return nullptr;
}

std::optional<Value> default_of(const Case& which, std::string_view axis) {
  const Benchmark* benchmark = find_benchmark(which.benchmark);
  const Axis* known = benchmark != nullptr ? benchmark->find_axis(axis) : nullptr;
  if (known == nullptr || axis == axis::size.name) return std::nullopt;
  if (axis == axis::peer_memory.name) return memory_of(which);
  if (!known->is_numeric()) return known->choices.front();
  return whole_number(known->defaults);
}

std::optional<Value> value_of(const Case& which, std::string_view axis) {
  if (const Value* own = which.find(axis)) return *own;
  const std::optional<Value> preset = default_of(which, axis);
  const bool always_applies = preset && !find_benchmark(which.benchmark)->find_axis(axis)->needs;
  return always_applies ? preset : std::nullopt;
}

std::vector<const Benchmark*> match_benchmarks(const Words& patterns) {
  const auto matches = [](const std::string& pattern, const std::string& name) {
    return fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
  };
  Words names;
  std::vector<const Benchmark*> matched;
  for (const Benchmark& benchmark : catalog()) {
    names.push_back(benchmark.name);
    const auto names_it = [&](const std::string& pattern) {
      return matches(pattern, names.back());
    };
    if (patterns.empty() || std::any_of(patterns.begin(), patterns.end(), names_it)) {
      matched.push_back(&benchmark);
    }
  }
  for (const std::string& pattern : patterns) {
    const auto is_named = [&](const std::string& name) { return matches(pattern, name); };
    if (std::none_of(names.begin(), names.end(), is_named)) {
      throw UserError(fmt::format("no benchmark matches '{}'. {}'hopmark list' shows them all.",
                                  pattern, suggestion(pattern, names)));
    }
  }
  return matched;
}

std::string to_string(Shape shape) {
  constexpr std::array names{"pair", "pairs", "ring", "all"};
  return names.at(static_cast<std::size_t>(shape));
}

}  // namespace hopmark
