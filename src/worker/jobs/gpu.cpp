#include "jobs/gpu.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "base/topology.hpp"
#include "base/units.hpp"
#include "catalog/memory.hpp"
#include "jobs/placement.hpp"
#include "protocol/wire.hpp"

namespace hopmark {

namespace {

bool is_near(const std::vector<int>& near, int cpu) { return std::ranges::count(near, cpu) > 0; }

bool wants_gpu(const MeasureTask& task) {
  return std::ranges::any_of(
      task.selections, [](const Selection& selection) { return needs_gpu(selection.settings); });
}
bool wants_gpu(const SearchTask& task) { return needs_gpu(task.settings); }
bool wants_gpu(const ScanTask& task) { return task.memory != host_memory; }

const Memories* watched_memories = nullptr;
struct sigaction earlier_action;

// Any other fault happens again, and goes to the handler that the library had.
void on_fault(int /*signal*/, siginfo_t* info, void* /*context*/) {
  if (info->si_code <= 0 || !watched_memories->forbids(info->si_addr)) {
    sigaction(SIGSEGV, &earlier_action, nullptr);
    if (info->si_code <= 0) raise(SIGSEGV);
    return;
  }
  std::array<char, gpu_fault_mark.size() + 1> line{};
  *std::ranges::copy(gpu_fault_mark, line.begin()).out = '\n';
  [[maybe_unused]] const auto written = write(STDERR_FILENO, line.data(), line.size());
  _exit(exit_cannot_measure);
}

}  // namespace

std::vector<Seat> seats_near_gpus(const std::vector<std::vector<int>>& near, std::vector<int> cpus,
                                  std::size_t cores) {
  std::vector<int> users(near.size());
  std::vector<Seat> seats;
  while (!cpus.empty()) {
    const auto end = seats.size() < cores
                         ? cpus.begin() + static_cast<std::ptrdiff_t>(cores - seats.size())
                         : cpus.end();
    std::vector<std::pair<int, std::vector<int>::iterator>> offers;  // by GPU
    for (std::size_t gpu = 0; gpu < near.size(); ++gpu) {
      offers.emplace_back(users[gpu], std::find_if(cpus.begin(), end, [&](int cpu) {
                            return is_near(near[gpu], cpu);
                          }));
    }
    const auto best = std::ranges::min_element(offers);
    const auto cpu = best->second != end ? best->second : cpus.begin();
    seats.push_back({*cpu, static_cast<std::size_t>(best - offers.begin())});
    ++users[seats.back().gpu];
    cpus.erase(cpu);
  }
  return seats;
}

std::size_t gpu_for_bound_rank(const std::vector<std::vector<int>>& near,
                               const std::vector<int>& cpus, std::size_t place) {
  std::vector<std::size_t> nearest;
  for (std::size_t gpu = 0; gpu < near.size(); ++gpu) {
    if (std::ranges::any_of(cpus, [&](int cpu) { return is_near(near[gpu], cpu); }))
      nearest.push_back(gpu);
  }
  return nearest.empty() ? place % near.size() : nearest[place % nearest.size()];
}

void take_nearest_gpu(const Job& job, Memories& memories, std::vector<int>& cpus) {
  if (!std::visit([](const auto& task) { return wants_gpu(task); }, job.task)) return;
  memories.take_gpu([&](const Words& addresses) {
    std::vector<std::vector<int>> near;
    for (const std::string& address : addresses)
      near.push_back(Topology().cpus_near_device(address));
    const std::size_t place = place_on_host().value_or(0);
    if (!job.pin || place >= cpus.size()) return gpu_for_bound_rank(near, cpus, place);
    const std::vector<Seat> seats = seats_near_gpus(near, cpus, Topology().cores_among(cpus));
    std::ranges::transform(seats, cpus.begin(), &Seat::cpu);
    return seats[place].gpu;
  });
}

GpuFaultWatch::GpuFaultWatch(Memories& memories) : memories_(memories) {
  if (memories_.gpu() == nullptr) return;
  watched_memories = &memories_;
  struct sigaction action {};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, &earlier_action);
}

// The library may watch for memory being freed, so that happens while it is there.
GpuFaultWatch::~GpuFaultWatch() {
  if (memories_.gpu() != nullptr) sigaction(SIGSEGV, &earlier_action, nullptr);
  memories_.release();
}

std::string why_unusable(const std::string& kind, const Library& library,
                         const Memories& memories) {
  if (kind == host_memory) return "";
  if (library.simulation()) return "the simulation has no GPUs";
  const std::string lack = memories.why_it_lacks(kind);
  Words reasons{lack.empty() ? "" : fmt::format("on {}, {}", host_name(), lack),
                lies_on_gpu(kind) ? library.why_no_gpu_memory() : ""};
  std::erase(reasons, "");
  return join(reasons, ". Also, ");
}

std::string own_memory(const Case& which, const Team& team) {
  return memory_of(which, !team.is_in_first_half());
}

std::string lack_of_gpu_memory(const Case& which, std::int64_t cache_bytes,
                               const Memories& memories, int sharers) {
  if (memories.gpu() == nullptr || !lies_on_gpu(which) || why_unsupported(which, cache_bytes))
    return "";
  // A window is a second allocation, and the plain copies take two more of the size.
  const double needed = find_benchmark(which.benchmark)->footprint(which, cache_bytes) *
                            (which.has(axis::window) ? 2 : 1) +
                        2 * static_cast<double>(which.number(axis::size));
  const double free = static_cast<double>(memories.gpu()->free_bytes()) / sharers;
  if (needed <= 0.9 * free) return "";
  return fmt::format(
      "{} needs {} of GPU memory in each rank, but the GPU on {} has {} free for each of its {}. "
      "Choose smaller sizes{}.",
      to_string(which), format_memory(needed), host_name(), format_memory(free),
      counted(static_cast<std::size_t>(sharers), "rank", "ranks"),
      which.number_or(axis::depth, 1) > 1 ? " or a lower depth" : "");
}

void add_copy_times(record::Visit& visit, const Case& which, Memories& memories,
                    const Clock& clock) {
  const std::int64_t size = std::max<std::int64_t>(1, which.number(axis::size));
  const std::int64_t room = round_up(size, 4096);
  const auto time_of = [&](const std::string& from, const std::string& to) {
    constexpr int tries = 4;
    const std::uint8_t* source = memories.scratch(from, 2 * room);
    std::uint8_t* destination = memories.scratch(to, 2 * room) + room;
    memories.settle_scratch();
    double best_s = HUGE_VAL;
    for (int count = 0; count < tries; ++count) {
      const double start = clock();
      memories.gpu()->copy(destination, source, size);
      best_s = std::min(best_s, clock() - start);
    }
    return best_s;
  };
  const std::string own = memory_of(which);
  const std::string other = memory_of(which, true);
  if (!memories.why_it_lacks(own).empty() || !memories.why_it_lacks(other).empty()) return;
  visit.copy_s = round_to_digits(time_of(own, other), 4);
  // Where only one side is on a GPU, each message takes one of these copies.
  const double out_s = lies_on_gpu(own) ? time_of(own, "pinned") : 0;
  const double in_s = lies_on_gpu(other) ? time_of("pinned", other) : 0;
  visit.staging_s = round_to_digits(out_s + in_s, 4);
}

}  // namespace hopmark
