#include <cmath>
#include <random>
#include <span>

#include "commands/scan/agenda.hpp"
#include "commands/scan/network.hpp"
#include "support.hpp"

namespace hopmark {
namespace {

TEST(Rounds, EachPairMeetsOnceAndNoHostTwiceInARound) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    const auto hosts = *rc::gen::inRange<std::size_t>(2, 60);
    const Pairings pairings(hosts, seed);
    RC_ASSERT(pairings.count() == hosts - 1 + hosts % 2);
    std::set<HostPair> met;
    for (std::size_t round = 0; round < pairings.count(); ++round) {
      std::set<std::size_t> busy;
      for (const HostPair& pair : pairings.pairing(round)) {
        RC_ASSERT(busy.insert(pair.first).second && busy.insert(pair.second).second &&
                  met.insert(pair).second);
      }
    }
    RC_ASSERT(met.size() == hosts * (hosts - 1) / 2);
  }));
}

// A launch that ends at its first bad pair. A crash leaves some others of that turn unreported,
// and a hang of the coordinator, on host 0, all of them.
std::vector<HostPair> launch_until(const std::set<HostPair>& bad, Agenda::Ending failure,
                                   Agenda& agenda, const Pairings& pairings, std::size_t at_once,
                                   std::set<HostPair>& measured) {
  const ScanTask order = agenda.begin_launch({});
  for (std::size_t index = 0; index < pairings.steps_in(order); ++index) {
    const std::vector<HostPair> pairs = pairings.step(order, index).pairs;
    for (std::size_t first = 0; first < pairs.size(); first += at_once) {
      const std::span turn =
          std::span(pairs).subspan(first, std::min(at_once, pairs.size() - first));
      agenda.begin_turn(index, first, turn.size());
      const bool fails =
          std::ranges::any_of(turn, [&](const HostPair& pair) { return bad.contains(pair); });
      const bool is_mute = std::ranges::any_of(
          turn, [&](const HostPair& pair) { return pair.first == 0 && bad.contains(pair); });
      for (const HostPair& pair : turn) {
        if (is_mute || bad.contains(pair) ||
            (fails && failure == Agenda::Ending::died && pair.first % 2 == 0))
          continue;
        agenda.note_measured(pair);
        measured.insert(pair);
      }
      if (fails) return agenda.end_launch(failure, 0);
    }
  }
  return agenda.end_launch(Agenda::Ending::finished, 0);
}

TEST(Rounds, ExactlyThePairsThatFailAreBlamedAndAllOthersMeasured) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    const auto hosts = *rc::gen::inRange<std::size_t>(2, 24);
    const auto at_once = *rc::gen::inRange<std::size_t>(1, 13);
    std::mt19937_64 random(seed);
    std::set<HostPair> bad;
    for (int count = 0; count < 4; ++count) {
      const std::size_t host = random() % hosts;
      bad.insert(pair_of(host, (host + 1 + random() % (hosts - 1)) % hosts));
    }
    Agenda agenda(1000);
    agenda.meet(hosts, seed);
    std::set<HostPair> measured;
    std::set<HostPair> blamed;
    while (!agenda.is_done()) {
      const auto failure = seed % 2 == 0 ? Agenda::Ending::hung : Agenda::Ending::died;
      for (const HostPair& pair :
           launch_until(bad, failure, agenda, Pairings(hosts, seed), at_once, measured))
        blamed.insert(pair);
    }
    RC_ASSERT(blamed == bad);
    RC_ASSERT(measured.size() + bad.size() == hosts * (hosts - 1) / 2);
  }));
}

// Hosts in racks, whose far links are slower in both ways, with 5% of noise and a rare stall.
struct Cluster {
  std::size_t hosts;
  std::size_t rack;
  std::map<std::vector<std::size_t>, std::pair<double, double>>
      faults{};  // factors of latency and of a byte's time

  [[nodiscard]] std::vector<std::vector<std::size_t>> suspects(
      std::uint64_t seed, std::size_t rounds = SIZE_MAX) const {
    std::mt19937_64 random(seed);
    const Pairings pairings(hosts, seed);
    ScanResults scan{{Words(hosts), 0, std::min(rounds, pairings.count()), 0.4}};
    const auto measure = [&](HostPair pair, std::uint32_t alone) {
      const bool is_far = pair.first / rack != pair.second / rack;
      std::pair costs{is_far ? 2.5e-6 : 1e-6, is_far ? 1.6e-10 : 1e-10};
      for (const std::vector<std::size_t>& part :
           {std::vector<std::size_t>{pair.first}, {pair.second}, {pair.first, pair.second}}) {
        if (faults.contains(part))
          costs = {costs.first * faults.at(part).first, costs.second * faults.at(part).second};
      }
      const auto noisy = [&](double cost) {
        return static_cast<float>(cost * std::lognormal_distribution(0.0, 0.05)(random) *
                                  (random() % 200 == 0 ? 4 : 1));
      };
      scan.times.push_back({pair, noisy(costs.first), noisy(costs.second), alone});
    };
    for (std::size_t round = 0; round < scan.header.rounds; ++round) {
      for (const HostPair& pair : pairings.pairing(round)) measure(pair, 0);
    }
    for (std::vector<HostPair> wanted; !(wanted = Network(scan).wanted()).empty();) {
      for (const HostPair& pair : wanted) measure(pair, 1);
    }
    const Network network(scan);
    std::vector<std::vector<std::size_t>> found;
    for (const Suspect& suspect : network.suspects()) found.push_back(suspect.hosts);
    std::ranges::sort(found);
    return found;
  }
};

TEST(Suspects, HealthyRacksOfAnySizeHaveNone) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    const Cluster cluster{*rc::gen::inRange<std::size_t>(3, 40),
                          *rc::gen::inRange<std::size_t>(2, 20)};
    // Nothing tells one host behind the only thin uplink from a slow one.
    RC_PRE(cluster.hosts != cluster.rack + 1);
    RC_ASSERT(cluster.suspects(seed).empty());
    RC_ASSERT(cluster.suspects(seed, 1 + seed % 8).empty());
  }));
}

TEST(Suspects, SlowHostsAndLinksAreToldApart) {
  const Cluster cluster{40,
                        10,
                        {{{3}, {1, 2}},
                         {{4}, {1, 3}},
                         {{11, 12}, {1, 2}},
                         {{11, 35}, {1, 2}},
                         {{20, 31}, {2, 1}},
                         {{25}, {6, 1}}}};
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    EXPECT_EQ(cluster.suspects(seed), (std::vector<std::vector<std::size_t>>{
                                          {3}, {4}, {11, 12}, {11, 35}, {20, 31}, {25}}));
  }
}

TEST(Suspects, MostLinksOfAHostMayBeSlow) {
  const Cluster cluster{4, 4, {{{0, 1}, {1, 100}}, {{0, 2}, {1, 100}}}};
  EXPECT_EQ(cluster.suspects(1), (std::vector<std::vector<std::size_t>>{{0, 1}, {0, 2}}));
}

TEST(Suspects, AHostThatFailsWithManyIsOneSuspect) {
  ScanResults scan{{Words(8, "n"), 0, 7, 0.4}};
  for (const std::size_t host : {0U, 5U, 7U}) {
    for (const std::size_t other : {3U, 4U}) scan.times.push_back({pair_of(host, other), 1, 1, 0});
  }
  for (const HostPair& pair : {pair_of(0, 2), pair_of(2, 5), pair_of(2, 7), pair_of(5, 6)})
    scan.failures[pair].status = Status::hang;
  const std::vector<Suspect> found = failures_in(scan);
  ASSERT_EQ(found.size(), 2);
  EXPECT_THAT(found[0].hosts, ElementsAre(2));
  EXPECT_THAT(found[1].hosts, ElementsAre(5, 6));
}

}  // namespace
}  // namespace hopmark
