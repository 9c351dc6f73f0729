#include "commands/doctor/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <thread>

#include "base/machine.hpp"
#include "base/topology.hpp"
#include "base/units.hpp"
#include "results/floor.hpp"

namespace hopmark {
namespace {

namespace fs = std::filesystem;

std::optional<Concern> check_governors(const fs::path& sys, const std::vector<int>& cpus) {
  for (const int cpu : cpus) {
    const std::string governor =
        first_line(sys / fmt::format("devices/system/cpu/cpu{}/cpufreq/scaling_governor", cpu));
    if (governor.empty() || governor == "performance") continue;
    return Concern{
        "governor",
        fmt::format(
            "CPU {} has the frequency governor '{}', so its speed depends on what ran before.", cpu,
            governor),
        "As root: cpupower frequency-set -g performance"};
  }
  return std::nullopt;
}

// Version 2 of cgroups gives quota and period in one file, version 1 in two.
std::optional<Concern> check_quota(const fs::path& sys) {
  const fs::path groups = sys / "fs/cgroup";
  const Words words = split_at_blanks(first_line(groups / "cpu.max") + " " +
                                      first_line(groups / "cpu/cpu.cfs_quota_us") + " " +
                                      first_line(groups / "cpu/cpu.cfs_period_us"));
  if (words.size() < 2) return std::nullopt;
  const double cores = real_number(words[0]).value_or(0) / real_number(words[1]).value_or(1);
  if (cores <= 0 || cores >= 2) return std::nullopt;
  return Concern{"quota",
                 fmt::format("This container may use only {:g} cores' time, so two busy ranks are "
                             "stopped again and again.",
                             cores),
                 "Give it a CPU limit of 2 or more."};
}

struct Ticks {
  double busy = 0;
  double all = 0;
};

std::map<std::string, Ticks> ticks_by_cpu() {
  constexpr std::size_t idle = 4;
  constexpr std::size_t waiting = 5;
  constexpr std::size_t stolen = 8;
  std::map<std::string, Ticks> found;
  std::ifstream file("/proc/stat");
  for (std::string line; std::getline(file, line) && line.starts_with("cpu");) {
    const Words words = split_at_blanks(line);
    for (std::size_t column = 1; column <= stolen && column < words.size(); ++column) {
      const double ticks = real_number(words[column]).value_or(0);
      found[words[0]].all += ticks;
      if (column != idle && column != waiting) found[words[0]].busy += ticks;
    }
  }
  return found;
}

}  // namespace

std::vector<Concern> check_settings(const fs::path& sys, const std::vector<int>& cpus) {
  std::vector<Concern> concerns;
  for (const auto& concern : {check_governors(sys, cpus), check_quota(sys)}) {
    if (concern) concerns.push_back(*concern);
  }
  return concerns;
}

std::optional<Concern> check_load(const std::vector<int>& cpus) {
  constexpr double busy_share = 0.3;
  auto before = ticks_by_cpu();
  std::this_thread::sleep_for(std::chrono::milliseconds(400));
  auto after = ticks_by_cpu();
  std::vector<int> busy;
  for (const int cpu : cpus) {
    const std::string name = fmt::format("cpu{}", cpu);
    if (after[name].busy - before[name].busy > busy_share * (after[name].all - before[name].all))
      busy.push_back(cpu);
  }
  if (busy.empty()) return std::nullopt;
  return Concern{
      "load",
      fmt::format("Other work keeps CPU {} busy, and would take turns with a rank there.",
                  format_cpus(busy)),
      "Stop it, or keep hopmark to idle CPUs with taskset."};
}

std::vector<Concern> check_launch(const Results& results) {
  constexpr double coarse_s = 0.5e-6;
  std::vector<Concern> concerns;
  if (!results.launches.empty() && results.launches.front().clock_step_s > coarse_s) {
    const record::Launch& launch = results.launches.front();
    concerns.push_back(
        {"clock",
         fmt::format("The clock ({}) is coarse, with steps of {} ns: runs take longer, and --tail "
                     "is blurred.",
                     launch.clock, format_figure(1e9 * launch.clock_step_s)),
         "Choose tsc in /sys/devices/system/clocksource/clocksource0/current_clocksource."});
  }
  const auto roams = [](const record::Rank& rank) {
    return Topology().cores_among(parse_cpus(rank.cpus)) > 1;
  };
  if (const auto rank = std::find_if(results.ranks.begin(), results.ranks.end(), roams);
      rank != results.ranks.end()) {
    concerns.push_back({"binding",
                        fmt::format("Rank {} is not bound to a core; it may move among CPU {}.",
                                    rank->rank, rank->cpus),
                        "Bind the ranks: -bind-to core for mpirun, --cpu-bind=cores for srun."});
  } else if (results.ranks.size() > 1 && results.ranks[0].host == host_name() &&
             results.ranks[1].host == host_name() &&
             Topology().cores_among(
                 parse_cpus(results.ranks[0].cpus + "," + results.ranks[1].cpus)) == 1) {
    concerns.push_back({"binding", "Ranks 0 and 1 are two hardware threads of one core.",
                        "Give hopmark two whole cores."});
  }
  if (Floor(results).states().all().size() > 1) {
    concerns.push_back(
        {"placement",
         "The time that a cache line takes between the ranks changes, as it does when a hypervisor "
         "moves virtual CPUs.",
         "Compare with 'hopmark run --vary', which pairs launches in the same state."});
  }
  return concerns;
}

}  // namespace hopmark
