#pragma once

#include <map>
#include <memory>
#include <string_view>

#include "shmem/team.hpp"

namespace hopmark::shmem {

using MakeKernel = std::unique_ptr<Kernel>(const ShmemInputs& inputs);

MakeKernel make_put, make_get, make_bandwidth, make_pingpong, make_atomic, make_barrier;

inline const std::map<std::string_view, MakeKernel*> kernels{
    {"shmem.put", make_put},
    {"shmem.get", make_get},
    {"shmem.bandwidth", make_bandwidth},
    {"shmem.pingpong", make_pingpong},
    {"shmem.atomic", make_atomic},
    {"shmem.barrier", make_barrier},
};

}  // namespace hopmark::shmem
