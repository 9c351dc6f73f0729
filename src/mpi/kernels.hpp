#pragma once

#include <map>
#include <memory>
#include <string_view>

#include "mpi/team.hpp"

namespace hopmark::mpi {

std::unique_ptr<Kernel> make_p2p_pingpong(const MpiJob& job);
std::unique_ptr<Kernel> make_rma_pingpong(const MpiJob& job);
std::unique_ptr<Kernel> make_rma_many(const MpiJob& job);

inline const std::map<std::string_view, std::unique_ptr<Kernel> (*)(const MpiJob&)> kernels{
    {"p2p.pingpong", make_p2p_pingpong},
    {"rma.pingpong", make_rma_pingpong},
    {"rma.many", make_rma_many},
};

}  // namespace hopmark::mpi
