#include "base/topology.hpp"
#include <fmt/format.h>
#include <numeric>
#include "base/machine.hpp"
#include "catalog/plan.hpp"
#include "output/results.hpp"
#include "results/distance.hpp"
#include "support.hpp"
#include "synthetic.hpp"

namespace hopmark {
namespace {

// A machine's /sys, in which the functions give each CPU's core, cache, NUMA node and socket.
class Topologies : public testing::Test {
 protected:
  using GroupOf = std::function<int(int)>;

  void SetUp() override { ASSERT_NE(mkdtemp(sys.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(sys); }

  void put(const std::string& file, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(sys + "/" + file).parent_path());
    std::ofstream(sys + "/" + file) << text << '\n';
  }

  void build(int count, const GroupOf& core, const GroupOf& cache, const GroupOf& node,
             const GroupOf& socket) {
    all.resize(static_cast<std::size_t>(count));
    std::iota(all.begin(), all.end(), 0);
    for (const int cpu : all) {
      const auto put_list = [&](const std::string& file, const GroupOf& group) {
        std::vector<int> members = all;
        std::erase_if(members, [&](int other) { return group(other) != group(cpu); });
        put(fmt::format("devices/system/cpu/cpu{}/{}", cpu, file), format_cpus(members));
      };
      put_list("topology/thread_siblings_list", core);
      put_list("topology/core_siblings_list", socket);
      put_list(fmt::format("node{}/cpulist", node(cpu)), node);
      put_list("cache/index0/shared_cpu_list", core);
      put_list("cache/index3/shared_cpu_list", cache);
      put(fmt::format("devices/system/cpu/cpu{}/cache/index0/level", cpu), "1");
      put(fmt::format("devices/system/cpu/cpu{}/cache/index3/level", cpu), "3");
    }
  }

  // Two sockets of two chiplets, each of two cores with two hardware threads.
  void build_chiplets() {
    const auto socket = [](int cpu) { return cpu % 8 / 4; };
    build(
        16, [](int cpu) { return cpu % 8; }, [](int cpu) { return cpu % 8 / 2; }, socket, socket);
  }

  void add_card(const std::string& name, const std::string& state, const std::string& rate,
                const std::string& cpus) const {
    put("class/infiniband/" + name + "/ports/1/state", state);
    put("class/infiniband/" + name + "/ports/1/rate", rate);
    put("class/infiniband/" + name + "/device/local_cpulist", cpus);
  }

  [[nodiscard]] std::string order(const std::vector<int>& cpus,
                                  const std::string& named = "") const {
    Topology topology(sys);
    return format_cpus(topology.placement_order(cpus, topology.cpus_near_network(named)));
  }

  // Two hosts that are full.
  [[nodiscard]] std::vector<record::Rank> ranks() const {
    Topology topology(sys);
    std::vector<record::Rank> made;
    for (const char* host : {"a", "b"}) {
      for (const int cpu : topology.placement_order(all)) {
        const auto [core, cache, socket] = topology.location_of({cpu});
        made.push_back({0, static_cast<int>(made.size()), host, "", std::to_string(cpu), 0, core,
                        cache, socket});
      }
    }
    return made;
  }

  std::string sys = std::filesystem::temp_directory_path() / "hopmark-test-XXXXXX";
  std::vector<int> all;
};

TEST_F(Topologies, InterleavedSocketsAreFilledOneAfterTheOther) {
  const auto socket = [](int cpu) { return cpu % 2; };
  build(8, std::identity(), socket, socket, socket);
  EXPECT_EQ(order(all), "0,2,4,6,1,3,5,7");
  EXPECT_EQ(order({0, 1, 3}), "1,3,0");
}

TEST_F(Topologies, HardwareThreadsComeLast) {
  const auto one = [](int) { return 0; };
  build(
      8, [](int cpu) { return cpu / 2; }, one, one, one);
  EXPECT_EQ(order(all), "0,2,4,6,1,3,5,7");
}

TEST_F(Topologies, HalvesOfASocketThatShareItsCacheStayApart) {
  const auto one = [](int) { return 0; };
  build(
      4, std::identity(), one, [](int cpu) { return cpu % 2; }, one);
  EXPECT_EQ(order(all), "0,2,1,3");
}

TEST_F(Topologies, ThePairFindsAChipletWithTwoFreeCores) {
  build_chiplets();
  EXPECT_EQ(order(all), "0-15");
  EXPECT_EQ(order({1, 2, 3, 4, 9}), "2-3,1,4,9");
  EXPECT_EQ(order({1, 4, 6}), "4,6,1");
}

TEST_F(Topologies, RanksStartAtTheFastestCardThatIsUpOrAtTheNamedOne) {
  build_chiplets();
  put("class/net/eno1/operstate", "up");
  put("class/net/eno1/speed", "1000");
  put("class/net/eno1/device/local_cpulist", "2-3");
  EXPECT_THAT(order(all), testing::StartsWith("2-3,0-1,4"));
  add_card("mlx5_0", "1: DOWN", "400 Gb/sec", "0-1");
  add_card("mlx5_1", "4: ACTIVE", "25 Gb/sec", "4-5");
  add_card("mlx5_2", "4: ACTIVE", "200 Gb/sec", "6-7,14-15");
  EXPECT_THAT(order(all), testing::StartsWith("6-7,4-5,0"));
  EXPECT_THAT(order(all, "mlx5_1:1,mlx5_2:1"), testing::StartsWith("4-7,0"));
  EXPECT_EQ(order({0, 1}), "0-1");
}

TEST_F(Topologies, AMachineThatTellsNothingIsTakenInOrder) {
  EXPECT_EQ(order({2, 3, 5}), "2-3,5");
  EXPECT_FALSE(Topology(sys).location_of({2, 3}).cache);
}

TEST_F(Topologies, TheDefaultIsOnePeerAtEachDistanceAndResultsSaySo) {
  build_chiplets();
  const std::vector<std::int64_t> peers = one_peer_at_each_distance(ranks());
  EXPECT_THAT(peers, ElementsAre(1, 2, 4, 8, 16));
  EXPECT_EQ(Plan({{"p2p.pingpong", {{"size", "8"}, {"peer", "all"}}}}, 32, peers).size(), 31);

  const Plan plan({{"p2p.pingpong", {{"size", "8"}}}}, 32, peers);
  std::vector<std::pair<Case, double>> times;
  for (CaseId id = 0; id < plan.size(); ++id) times.emplace_back(plan.at(id), 1e-6);
  Results results = synthetic_results(times, 0, 1);
  for (const record::Rank& rank : ranks()) results.add(rank);
  Words distances;
  result_list(results).objects(
      [&](const Json& result) { distances.push_back(result["distance"]); });
  EXPECT_THAT(distances,
              ElementsAre("same cache", "same socket", "other socket", "same core", "other host"));
}

TEST_F(Topologies, RanksThatMayMoveAreOnlyKnownToShareTheHost) {
  build_chiplets();
  const auto [core, cache, socket] = Topology(sys).location_of(all);
  EXPECT_EQ(distance_between(ranks()[0], {0, 1, "a", "", "0-15", 0, core, cache, socket}),
            Distance::same_host);
}

}  // namespace

}  // namespace hopmark
