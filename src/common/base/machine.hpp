#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

// What Linux says of the machine that this process runs on.
namespace hopmark {

// Empty if there is no such file.
std::string first_line(const std::filesystem::path& path);

std::string host_name();
// The same for all processes under one kernel, whatever host names their containers have.
std::string machine_identity();
std::string cpu_model();
std::string kernel_release();
std::string clock_source();

// The CPUs that this process may use, ascending.
std::vector<int> allowed_cpus();
// The calling thread, or the one given.
void confine_to(const std::vector<int>& cpus, int thread = 0);
int current_numa_node();

// "0-3,8" and back.
std::string format_cpus(const std::vector<int>& cpus);
std::vector<int> parse_cpus(const std::string& text);

// 0 if the system doesn't tell.
std::int64_t last_level_cache_bytes();

// What each of `processes` equal processes can allocate, within cgroup and resource limits.
std::int64_t memory_per_process(int processes);

}  // namespace hopmark
