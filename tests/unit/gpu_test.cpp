#include "jobs/gpu.hpp"
#include <numeric>
#include "catalog/gpu_advice.hpp"
#include "catalog/memory.hpp"
#include "catalog/plan.hpp"
#include "results/summary.hpp"
#include "store/merge.hpp"
#include "store/reader.hpp"
#include "support.hpp"

namespace hopmark {

namespace {

TEST(Gpus, RanksTakeTheNearestThatIsFree) {
  const std::vector<std::vector<int>> near{{4, 5, 6, 7}, {0, 1, 2, 3}, {4, 5, 6, 7}};
  const std::vector<Seat> seats = seats_near_gpus(near, {0, 1, 2, 3, 4, 5, 6, 7}, 8);
  EXPECT_THAT(std::vector(seats.begin(), seats.begin() + 4),
              ElementsAre(Seat{0, 1}, Seat{4, 0}, Seat{5, 2}, Seat{1, 1}));
  EXPECT_EQ(gpu_for_bound_rank(near, {2}, 5), 1);
  EXPECT_EQ(gpu_for_bound_rank(near, {6}, 1), 2);
  EXPECT_EQ(gpu_for_bound_rank({{}, {}}, {0}, 3), 1);
}

TEST(Gpus, EachOfEightRanksSitsOnTheSocketOfItsGpu) {
  std::vector<int> cpus(32);
  std::iota(cpus.begin(), cpus.end(), 0);
  std::vector<std::vector<int>> near(4, {cpus.begin(), cpus.begin() + 16});
  near.resize(8, {cpus.begin() + 16, cpus.end()});
  const std::vector<Seat> seats = seats_near_gpus(near, cpus, cpus.size());
  EXPECT_THAT(std::vector(seats.begin(), seats.begin() + 8),
              ElementsAre(Seat{0, 0}, Seat{1, 1}, Seat{2, 2}, Seat{3, 3}, Seat{16, 4}, Seat{17, 5},
                          Seat{18, 6}, Seat{19, 7}));
  // A far core is better than the second thread of a near one.
  EXPECT_THAT(seats_near_gpus({{0, 2}}, {0, 1, 2, 3}, 2),
              ElementsAre(Seat{0, 0}, Seat{1, 0}, Seat{2, 0}, Seat{3, 0}));
}

TEST(Gpus, TheAdviceFitsTheLibrary) {
  EXPECT_THAT(how_to_enable_gpus("MPI VERSION    : CRAY MPICH version 8.1.28.15"),
              AllOf(HasSubstr("MPICH_GPU_SUPPORT_ENABLED=1"), HasSubstr("GTL")));
  EXPECT_THAT(how_to_enable_gpus("Intel(R) MPI Library 2021.16"), HasSubstr("I_MPI_OFFLOAD=1"));
  EXPECT_THAT(how_to_enable_gpus("Open MPI v5.0.3, package: Open MPI intel@cray1"),
              HasSubstr("opal_cuda_support=1"));
  EXPECT_THAT(how_to_enable_gpus("MPICH Version: 4.2\nMPICH configure: --prefix=/opt/intel"),
              HasSubstr("MPIR_CVAR_ENABLE_GPU=1"));
}

TEST(Gpus, ThePeersMemoryIsByDefaultTheSame) {
  const auto key = [](const Axes& axes) { return key_of({"p2p.pingpong", axes}); };
  EXPECT_EQ(key({{"memory", "cuda"}, {"peer_memory", "cuda"}}), key({{"memory", "cuda"}}));
  EXPECT_EQ(key({{"memory", "host"}, {"peer_memory", "host"}}), key({}));
  EXPECT_NE(key({{"memory", "cuda"}, {"peer_memory", "host"}}), key({{"memory", "cuda"}}));
  const Plan plan(select({{"rma.latency"}, {"8"}, {"peer_memory=cuda"}}), 2);
  EXPECT_EQ(memory_of(plan.at(0)) + memory_of(plan.at(0), true), "hostcuda");
  EXPECT_TRUE(plan.at(0).has(axis::window("create")));
}

std::map<std::string, std::string> times_in(const std::string& log) {
  const Results results = read_results(TemporaryFile(log).path());
  std::map<std::string, std::string> found;
  for (std::size_t id = 0; id < results.cases.size(); ++id) {
    const Summary summary = summarize(results.variants[0].cases[id]);
    found[key_of(results.cases[id])] = summary.time_s
                                           ? std::to_string(std::llround(1e6 * *summary.time_s))
                                           : to_string(*summary.status);
  }
  return found;
}

TEST(Gpus, OsusDeviceTablesTakeTheAxes) {
  const std::string title = "# OSU MPI-CUDA Latency Test v7.5\n";
  const std::string header = "# Size Avg Latency(us)\n";
  using testing::Pair;
  EXPECT_THAT(times_in("mpirun -n 2 osu_latency -m 8:8 H D\n" + title + header + "8 3.00\n" +
                       title + "# Send Buffer on DEVICE (D) and Receive Buffer on DEVICE (D)\n" +
                       header + "8 4.00\n" + title + header + "8 5.00\n"),
              ElementsAre(Pair("osu_latency memory=unknown size=8", "5"),
                          Pair("p2p.pingpong memory=cuda peer=1 size=8", "4"),
                          Pair("p2p.pingpong peer=1 peer_memory=cuda size=8", "3")));
}

TEST(Gpus, NcclTestsGiveBothPlacesAndTheirWrongElements) {
  const std::string start =
      "# Collective test starting: all_reduce_perf\n# nThread 1 nGpus 2 minBytes 8\n#  Rank  0 "
      "Group  0 Pid 7 on a device 0\n"
      "#  Rank  1 Group  0 Pid 7 on a device 1\n#  size count type redop root time algbw busbw "
      "#wrong time algbw busbw #wrong\n"
      "#  (B) (elements) (us) (GB/s) (GB/s) (us) (GB/s) (GB/s)\n"
      "8 2 float sum -1 12.00 0.00 0.00 0 1.2e+06 0.00 0.00 N/A\na:7:7 [0] NCCL INFO 4 coll "
      "channels\n16 4 float sum -1 130 0.00 0.00 0 14.0 0.00 0.00 3\n";
  const auto name = [](const char* place, const char* size) {
    return std::string("all_reduce_perf datatype=float memory=cuda op=sum place=") + place +
           " ranks=2 size=" + size;
  };
  using testing::Pair;
  EXPECT_THAT(
      times_in(start),
      ElementsAre(Pair(name("in_place", "16"), "wrong"), Pair(name("in_place", "8"), "1200000"),
                  Pair(name("separate", "16"), "130"), Pair(name("separate", "8"), "12")));
  EXPECT_FALSE(read_results(TemporaryFile(start).path()).is_complete());
  EXPECT_TRUE(
      read_results(TemporaryFile(start + "# Avg bus bandwidth : 1\n").path()).is_complete());
}

}  // namespace

}  // namespace hopmark
