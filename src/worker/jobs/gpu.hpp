#pragma once

#include <string>
#include <vector>

#include "buffers/memories.hpp"
#include "engine/library.hpp"
#include "protocol/job.hpp"
#include "protocol/records.hpp"

namespace hopmark {

// What a launch does about GPUs.

// A rank's CPU and GPU.
struct Seat {
  int cpu;
  std::size_t gpu;

  bool operator==(const Seat&) const = default;
};

// The seats of a host's ranks, among GPUs with these CPUs near them. Each takes the least used GPU,
// and the first of `cpus` that is free and near it. Only the first `cores` are cores of their own.
std::vector<Seat> seats_near_gpus(const std::vector<std::vector<int>>& near, std::vector<int> cpus,
                                  std::size_t cores);
// The GPU of a rank that the launcher has bound, from its CPUs and its place on its host.
std::size_t gpu_for_bound_rank(const std::vector<std::vector<int>>& near,
                               const std::vector<int>& cpus, std::size_t place);

// If the job needs one. Before the ranks are pinned, and before the library starts. It puts
// `cpus`, the order in which ranks take them, in that of the GPUs.
void take_nearest_gpu(const Job& job, Memories& memories, std::vector<int>& cpus);

// While it lives, a fault at an address on the GPU ends the rank with a message that says so.
class GpuFaultWatch {
 public:
  explicit GpuFaultWatch(Memories& memories);
  GpuFaultWatch(const GpuFaultWatch&) = delete;
  GpuFaultWatch& operator=(const GpuFaultWatch&) = delete;
  ~GpuFaultWatch();

 private:
  Memories& memories_;
};

// Why this rank cannot hand that kind of memory to the library; empty if it can.
std::string why_unusable(const std::string& kind, const Library& library, const Memories& memories);
// The kind that this rank of the team has in the case.
std::string own_memory(const Case& which, const Team& team);

// Empty if the case fits this rank's GPU, which `sharers` ranks use.
std::string lack_of_gpu_memory(const Case& which, std::int64_t cache_bytes,
                               const Memories& memories, int sharers);

// Times the plain copies that a case in GPU memory is held against.
void add_copy_times(record::Visit& visit, const Case& which, Memories& memories,
                    const Clock& clock);

}  // namespace hopmark
