#include "base/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <limits>

#include <sys/syscall.h>
#include <unistd.h>
#include "base/text.hpp"
#include "base/units.hpp"

namespace hopmark {
namespace {

namespace fs = std::filesystem;

// Room for the 8192 CPUs that Linux can be built for; a cpu_set_t holds 1024.
using CpuMask = std::array<cpu_set_t, 8>;

// The value in the first "key: value" line of a file under /proc.
std::string proc_field(const char* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return "";
}

std::string cpu_directory(int cpu) { return "/sys/devices/system/cpu/cpu" + std::to_string(cpu); }

// Batch systems and containers limit memory on some ancestor of the process's cgroup.
std::int64_t cgroup_memory_limit() {
  std::int64_t least = std::numeric_limits<std::int64_t>::max();
  std::ifstream memberships("/proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    const Words fields = split(line, ':');
    if (fields.size() < 3 || !(fields[1].empty() || fields[1] == "memory")) continue;
    const fs::path root = fs::path("/sys/fs/cgroup") / fields[1];
    const char* name = fields[1].empty() ? "memory.max" : "memory.limit_in_bytes";
    for (fs::path group = fs::path(fields[2]).relative_path();; group = group.parent_path()) {
      if (std::int64_t limit = 0; std::ifstream(root / group / name) >> limit) {
        least = std::min(least, limit);
      }
      if (group.empty()) break;
    }
  }
  return least;
}

}  // namespace

std::string first_line(const fs::path& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return line;
}

std::string host_name() {
  utsname names{};
  uname(&names);
  return std::data(names.nodename);
}

std::string machine_identity() {
  const std::string boot = first_line("/proc/sys/kernel/random/boot_id");
  return boot.empty() ? host_name() : boot;
}

std::string cpu_model() {
  std::string model = proc_field("/proc/cpuinfo", "model name");
  if (!model.empty()) return model;
  utsname names{};
  uname(&names);
  return std::data(names.machine);
}

std::string kernel_release() { return first_line("/proc/sys/kernel/osrelease"); }

std::string clock_source() {
  return first_line("/sys/devices/system/clocksource/clocksource0/current_clocksource");
}

std::vector<int> allowed_cpus() {
  CpuMask mask{};
  sched_getaffinity(0, sizeof mask, mask.data());
  std::vector<int> cpus;
  for (std::size_t cpu = 0; cpu < 8 * sizeof mask; ++cpu) {
    if (CPU_ISSET_S(cpu, sizeof mask, mask.data())) cpus.push_back(static_cast<int>(cpu));
  }
  return cpus;
}

void confine_to(const std::vector<int>& cpus, int thread) {
  CpuMask mask{};
  for (const int cpu : cpus) CPU_SET_S(static_cast<std::size_t>(cpu), sizeof mask, mask.data());
  // A refusal needs no handling: the binding that holds is read back, checked and recorded.
  sched_setaffinity(thread, sizeof mask, mask.data());
}

int current_numa_node() {
  unsigned node = 0;
  // glibc has no getcpu before 2.29.
  syscall(SYS_getcpu, nullptr, &node, nullptr);
  return static_cast<int>(node);
}

std::string format_cpus(const std::vector<int>& cpus) {
  Words runs;
  for (std::size_t first = 0, last = 0; first < cpus.size(); first = ++last) {
    while (last + 1 < cpus.size() && cpus[last + 1] == cpus[last] + 1) ++last;
    runs.push_back(std::to_string(cpus[first]) +
                   (last > first ? "-" + std::to_string(cpus[last]) : ""));
  }
  return join(runs, ",");
}

std::vector<int> parse_cpus(const std::string& text) {
  std::vector<int> cpus;
  for (const std::string& run : text.empty() ? Words() : split(text, ',')) {
    const Words ends = split(run, '-');
    for (int cpu = std::stoi(ends.front()); cpu <= std::stoi(ends.back()); ++cpu) {
      cpus.push_back(cpu);
    }
  }
  return cpus;
}

std::int64_t last_level_cache_bytes() {
  const std::string caches = cpu_directory(allowed_cpus().front()) + "/cache/index";
  std::int64_t largest = 0;
  for (int index = 0; fs::exists(caches + std::to_string(index)); ++index) {
    const std::string size = first_line(caches + std::to_string(index) + "/size");
    if (!size.empty()) largest = std::max(largest, parse_number(size));
  }
  return largest;
}

std::int64_t memory_per_process(int processes) {
  const std::int64_t available = parse_number(proc_field("/proc/meminfo", "MemAvailable"));
  auto each = static_cast<rlim_t>(std::min(available, cgroup_memory_limit()) / processes);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) each = std::min(each, limit.rlim_cur);
  }
  return static_cast<std::int64_t>(each);
}

}  // namespace hopmark
