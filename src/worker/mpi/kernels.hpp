#pragma once

#include <map>
#include <memory>
#include <string_view>

#include "mpi/team.hpp"

namespace hopmark::mpi {

using MakeKernel = std::unique_ptr<Kernel>(const MpiInputs& inputs);

MakeKernel make_p2p_pingpong, make_p2p_bandwidth, make_p2p_threads, make_p2p_overlap,
    make_p2p_matching, make_p2p_partitioned, make_rma_pingpong, make_rma_transfers, make_barrier,
    make_collective, make_coll_overlap, make_startup_check, make_p2p_exchange;

std::unique_ptr<ProbeKernel> make_p2p_probe(const MpiInputs& inputs);

inline const std::map<std::string_view, MakeKernel*> kernels{
    {"p2p.pingpong", make_p2p_pingpong},      {"p2p.bandwidth", make_p2p_bandwidth},
    {"p2p.threads", make_p2p_threads},        {"p2p.overlap", make_p2p_overlap},
    {"p2p.matching", make_p2p_matching},      {"p2p.partitioned", make_p2p_partitioned},
    {"rma.pingpong", make_rma_pingpong},      {"rma.many", make_rma_transfers},
    {"rma.latency", make_rma_transfers},      {"rma.bandwidth", make_rma_transfers},
    {"coll.barrier", make_barrier},           {"coll.bcast", make_collective},
    {"coll.reduce", make_collective},         {"coll.allreduce", make_collective},
    {"coll.gather", make_collective},         {"coll.scatter", make_collective},
    {"coll.allgather", make_collective},      {"coll.alltoall", make_collective},
    {"coll.reduce_scatter", make_collective}, {"coll.scan", make_collective},
    {"coll.gatherv", make_collective},        {"coll.scatterv", make_collective},
    {"coll.allgatherv", make_collective},     {"coll.alltoallv", make_collective},
    {"coll.overlap", make_coll_overlap},      {"mpi.startup", make_startup_check},
    {"p2p.exchange", make_p2p_exchange},
};

}  // namespace hopmark::mpi
