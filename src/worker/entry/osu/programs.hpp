#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/units.hpp"
#include "catalog/selection.hpp"

// The programs that stand in for OSU's in its users' scripts.
namespace hopmark::osu {

struct Program {
  std::string name;
  std::string title;
  std::string benchmark;
  Settings settings;
  std::string column;
  std::string flags;  // beyond those that all take

  [[nodiscard]] bool prints_bandwidth() const { return benchmark == "p2p.bandwidth"; }
  [[nodiscard]] bool prints_overlap() const { return benchmark == "coll.overlap"; }
  [[nodiscard]] bool prints_startup() const { return benchmark == "mpi.startup"; }
  // Whether its buffers hold a block for each rank.
  [[nodiscard]] bool has_blocks() const {
    return is_collective() && !name.ends_with("reduce") && !name.ends_with("bcast");
  }
  [[nodiscard]] bool has_pairs() const { return name == "osu_mbw_mr"; }
  [[nodiscard]] bool is_collective() const { return benchmark.starts_with("coll."); }
  [[nodiscard]] std::int64_t largest_size() const { return is_collective() ? mebi : 4 * mebi; }
};

inline const Program* find_program(std::string_view path) {
  const std::string average = "Avg Latency(us)";
  const std::string bandwidth = "Bandwidth (MB/s)";
  const Settings one_way{{axis::buffers, "single"}};
  const Settings both_ways{{axis::buffers, "single"}, {axis::direction, "both"}};
  const auto nonblocking = [](const std::string& call, const std::string& title) {
    return Program{"osu_i" + call, "MPI " + title + " Latency",
                   "coll.overlap", {{axis::call, call}},
                   "Overall(us)",  "TM"};
  };
  static const std::vector<Program> programs{
      {"osu_latency", "MPI Latency", "p2p.pingpong", {}, average, "Tb"},
      {"osu_bw", "MPI Bandwidth", "p2p.bandwidth", one_way, bandwidth, "TWb"},
      {"osu_bibw", "MPI Bi-Directional Bandwidth", "p2p.bandwidth", both_ways, bandwidth, "TWb"},
      {"osu_mbw_mr", "MPI Multiple Bandwidth / Message Rate", "p2p.bandwidth", one_way, "MB/s",
       "TWbpRV"},
      {"osu_put_latency",
       "MPI_Put Latency",
       "rma.latency",
       {{axis::op, "put"}},
       "Latency (us)",
       "ws"},
      {"osu_get_latency",
       "MPI_Get latency",
       "rma.latency",
       {{axis::op, "get"}},
       "Latency (us)",
       "ws"},
      {"osu_allreduce", "MPI Allreduce Latency", "coll.allreduce", {}, average, "TfMl"},
      {"osu_alltoall",
       "MPI All-to-All Personalized Exchange Latency",
       "coll.alltoall",
       {},
       average,
       "TfMl"},
      {"osu_alltoallv",
       "MPI All-to-Allv Personalized Exchange Latency",
       "coll.alltoallv",
       {},
       average,
       "TfMl"},
      {"osu_allgatherv", "MPI Allgatherv Latency", "coll.allgatherv", {}, average, "TfMl"},
      {"osu_gatherv", "MPI Gatherv Latency", "coll.gatherv", {}, average, "TfMl"},
      {"osu_scatterv", "MPI Scatterv Latency", "coll.scatterv", {}, average, "TfMl"},
      nonblocking("allreduce", "Non-blocking Allreduce"),
      nonblocking("bcast", "Non-Blocking Broadcast"),
      nonblocking("reduce", "Non-blocking Reduce"),
      nonblocking("gather", "Non-blocking Gather"),
      nonblocking("scatter", "Non-blocking Scatter"),
      nonblocking("allgather", "Non-blocking Allgather"),
      nonblocking("alltoall", "Non-blocking All-to-All"),
      {"osu_init", "MPI Init", "mpi.startup", {}, "", ""},
  };
  for (const Program& program : programs) {
    if (path.substr(path.rfind('/') + 1) == program.name) return &program;
  }
  return nullptr;
}

}  // namespace hopmark::osu
