#pragma once

#include <string>
#include <vector>

#include "buffers/memories.hpp"
#include "engine/library.hpp"
#include "protocol/job.hpp"
#include "protocol/records.hpp"

namespace hopmark {

// What a launch does about GPUs.

// Of the GPUs with these CPUs near them: the one for the last of the ranks on `cpus`, which all
// take the least used, and of those the nearest.
std::size_t gpu_for_pinned_rank(const std::vector<std::vector<int>>& near,
                                const std::vector<int>& cpus);
// The same where only the rank's own CPUs are known, and its place on its host.
std::size_t gpu_for_bound_rank(const std::vector<std::vector<int>>& near,
                               const std::vector<int>& cpus, std::size_t place);

// If the job needs one. Before the ranks are pinned, and before the library starts.
void take_nearest_gpu(const Job& job, Memories& memories);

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
