#include "catalog/memory.hpp"

#include <algorithm>

#include "catalog/entries/entries.hpp"

namespace hopmark {

std::string memory_of(const Case& which, bool is_peer) {
  const Value* value = is_peer ? which.find(axis::peer_memory.name) : nullptr;
  if (value == nullptr) value = which.find(axis::memory.name);
  return value != nullptr ? to_string(*value) : host_memory;
}

bool lies_on_gpu(const Case& which) {
  return lies_on_gpu(memory_of(which)) || lies_on_gpu(memory_of(which, true));
}

bool needs_gpu(const Case& which) {
  return memory_of(which) != host_memory || memory_of(which, true) != host_memory;
}

bool needs_gpu(const Settings& settings) {
  return std::ranges::any_of(settings, [](const auto& setting) {
    Words values = split(lower_case(setting.second), ',');
    std::erase(values, host_memory);
    std::erase(values, "");
    return (setting.first == axis::memory.name || setting.first == axis::peer_memory.name) &&
           !values.empty();
  });
}

void add_memory_axes(Benchmark& benchmark) {
  if (benchmark.api != mpi_api || benchmark.timing == Timing::startup) return;
  benchmark.axes.push_back(choice_axis(
      axis::memory, "where the buffers lie: the host, the GPU, managed or pinned memory"));
  if (benchmark.shape != Shape::pair && benchmark.shape != Shape::pairs) return;
  benchmark.axes.push_back(
      choice_axis(axis::peer_memory, "the same for the other side (default: as memory)"));
  benchmark.axes.back().is_optional = true;
}

void choose_window_for_memory(Selection& selection) {
  Settings& settings = selection.settings;
  const Axis* window = find_benchmark(selection.benchmark)->find_axis(axis::window.name);
  if (window == nullptr || !needs_gpu(settings)) return;
  const Words methods =
      split(settings.contains(axis::method) ? lower_case(settings[axis::method]) : "", ',');
  if (!window->needs || std::ranges::count(methods, "put") + std::ranges::count(methods, "all") > 0)
    settings.try_emplace(axis::window, "create");
}

UnsupportedReason unless_memory_suits(const Case& which) {
  if (!needs_gpu(which)) return std::nullopt;
  if (!which.has(axis::size)) return "the call has no buffers to put in GPU memory";
  if (which.has(axis::window("allocate")))
    return "MPI_Win_allocate gives host memory. Use --set window=create";
  if (!lies_on_gpu(which)) return std::nullopt;
  if (which.benchmark == "rma.pingpong" || which.has(axis::layout("packed")) ||
      which.has(axis::buffers("echo")) || which.has(axis::op("compare_and_swap"))) {
    return "the CPU reads or writes this case's payload while it is timed, so that must be in host "
           "or pinned memory";
  }
  // Each buffer is filled and checked by a copy of its own.
  constexpr std::int64_t most_cold_buffers = 4096;
  if (which.has(axis::buffers("cold")) &&
      which.number_or(axis::cache, INT64_MAX) /
              std::max<std::int64_t>(64, which.number(axis::size)) >
          most_cold_buffers) {
    return "cold buffers on a GPU need the size of its cache, as in --set cache=50M, and messages "
           "of at least 1/4096 of that";
  }
  return std::nullopt;
}

}  // namespace hopmark
