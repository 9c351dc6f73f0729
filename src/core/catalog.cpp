#include "core/catalog.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "core/error.hpp"

namespace hopmark {

bool Axis::applies_to(const Case& which) const {
  return needs_axis.empty() ||
         std::count(needs_values.begin(), needs_values.end(), which.choice(needs_axis)) > 0;
}

const Axis* Benchmark::find_axis(std::string_view axis) const {
  const auto found =
      std::find_if(axes.begin(), axes.end(), [&](const Axis& each) { return each.name == axis; });
  return found == axes.end() ? nullptr : &*found;
}

std::int64_t Benchmark::operations(const Case& which) const {
  return which.number_or(operations_axis, 1);
}

std::int64_t Benchmark::transfers(const Case& which, int ranks) const {
  return operations(which) * (shape == Shape::pair ? times_per_repetition : ranks);
}

double Benchmark::bytes_moved(const Case& which) const {
  return static_cast<double>(which.number_or("size", 0)) * static_cast<double>(operations(which));
}

const Benchmark* find_benchmark(std::string_view name) {
  for (const Benchmark& benchmark : catalog()) {
    if (benchmark.name == name) return &benchmark;
  }
  return nullptr;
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

std::string to_string(Api api) { return api == Api::mpi ? "mpi" : "shmem"; }

std::string to_string(Shape shape) { return shape == Shape::pair ? "pair" : "ring"; }

}  // namespace hopmark
