// The engine's arithmetic, under a fake clock.

#include "engine/visits.hpp"
#include "engine/common_start.hpp"

#include <sys/mman.h>

#include <atomic>
#include <cmath>
#include <cstring>
#include <random>
#include <thread>

#include "base/machine.hpp"
#include "catalog/plan.hpp"
#include "stats/median.hpp"
#include "stats/settling.hpp"
#include "support.hpp"

namespace hopmark {
namespace {

class Alone final : public Team {
 public:
  std::function<void()> on_combine = [] {};
  std::function<void()> on_barrier = [] {};

 private:
  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] int size() const override { return 1; }
  void barrier() override { on_barrier(); }
  void combine_bytes(void* /*value*/, std::size_t /*bytes*/, const Join& /*join*/) override {
    on_combine();
  }
  void gather_bytes(const void* mine, void* all, std::size_t bytes) override {
    std::memcpy(all, mine, bytes);
  }
  void scatter_bytes(const void* all, void* mine, std::size_t bytes) override {
    std::memcpy(mine, all, bytes);
  }
};

// Moves a fake clock by what `cost_s` says of each repetition.
class Visits : public testing::Test, public EpochKernel {
 protected:
  void prepare(Pattern /*pattern*/) override {
    now += 1e-3;
    prepared_at = done;
  }
  void arm(std::int64_t /*repetitions*/) override { now += 1e-5; }
  void run(std::int64_t repetitions) override {
    for (; repetitions > 0; --repetitions) now += cost_s(done++);
  }
  void issue() override { now += 3e-6; }
  void close() override { now += 1e-6; }
  Check verify() override {
    now += 1e-3;
    return is_wrong(done) ? Check({Mismatch::Part::payload, 3, 1, 2}) : std::nullopt;
  }

  [[nodiscard]] bool slows_other_messages() const override { return has_long_queue; }

  Batches batches(const std::string& benchmark = "p2p.pingpong", const Settings& settings = {}) {
    return {*kernel, team, Plan({{benchmark, settings}}, 8).at(0), context};
  }
  static record::Visit visit(Batches batches) {
    return sample_times(batches, Pattern(1), {std::nullopt, 0.1}).visit;
  }
  // The visits of a run's first launches: an audit, and then those of the length that it learns.
  std::vector<record::Visit> visits_of_run(int launches) {
    Settling settling;
    std::vector<record::Visit> visits;
    for (std::optional<int> stage; std::ssize(visits) < launches; stage = settling.next_length()) {
      Batches fresh = batches();
      const Sampled sampled = sample_times(fresh, Pattern(1), {stage, 0.1});
      settling.add(sampled.stages.each_s, sampled.stages.noise, sampled.stages.is_audit);
      visits.push_back(sampled.visit);
    }
    return visits;
  }
  double time_s() { return mean(visit(batches()).times_s); }

  Kernel* kernel = this;
  double now = 0;
  std::int64_t prepared_at = 0;
  std::int64_t done = 0;
  std::function<double(std::int64_t)> cost_s = [](std::int64_t) { return 4e-7; };
  std::function<bool(std::int64_t)> is_wrong = [](std::int64_t) { return false; };
  bool has_long_queue = false;
  Alone team;
  RankContext context{
      .clock = [this] { return std::floor(now / context.clock_step_s) * context.clock_step_s; },
      .clock_step_s = 1e-12,
      .shares_cores = true};
};

TEST_F(Visits, ATimeIsHalfTheRoundTripAndNothingElse) { EXPECT_NEAR(time_s(), 2e-7, 1e-11); }

TEST_F(Visits, EveryVisitOutlastsASlowStartThatLooksSteady) {
  for (const double trip_s : {4e-7, 4e-6, 8e-5}) {
    for (const std::int64_t slow_trips : {30, 300, 900}) {
      cost_s = [&](std::int64_t trip) {
        return trip_s * (trip - prepared_at < slow_trips ? 1.3 : 1);
      };
      for (const record::Visit& each : visits_of_run(12))
        EXPECT_NEAR(2 * mean(each.times_s) / trip_s, 1, 1e-3) << trip_s << " " << slow_trips;
    }
  }
}

// As 512 KiB does on one Xeon.
TEST_F(Visits, EveryVisitOutlastsATimeThatSettlesInBothDirections) {
  cost_s = [&](std::int64_t trip) {
    const auto doubling = std::bit_width(static_cast<std::uint64_t>(trip - prepared_at + 1)) - 1;
    return 2e-6 * std::array{42, 38, 43, 54, 43, 39, 38}.at(std::min<std::size_t>(doubling, 6));
  };
  for (const record::Visit& each : visits_of_run(12))
    EXPECT_NEAR(mean(each.times_s), 38e-6, 0.7e-6);
}

TEST_F(Visits, VisitsStayShortWhereNothingSettlesThoughTheMachineIsNoisy) {
  std::mt19937_64 random(1);
  std::normal_distribution<double> normal;
  double level = 0;
  cost_s = [&](std::int64_t) {
    level = 0.99 * level + 0.005 * normal(random);
    return 4e-5 * std::exp(level);
  };
  double warm_ups = 0;
  for (int run = 0; run < 20; ++run) {
    const std::vector<record::Visit> visits = visits_of_run(10);
    warm_ups +=
        static_cast<double>(*visits.back().warm_up) / static_cast<double>(*visits[0].warm_up);
  }
  EXPECT_LT(warm_ups / 20, 0.25);
}

// Each stage of each visit is off by 10% at random, as on a crowded virtual machine.
TEST(SettlingUnderNoise, VisitsEndSoonAfterASlowStartButNotWithinIt) {
  std::mt19937_64 random(1);
  std::normal_distribution<double> noise(0, 0.1);
  constexpr int slow_stages = 5;
  constexpr int audit_stage = 11;
  std::vector<double> lengths;
  for (int run = 0; run < 100; ++run) {
    Settling settling;
    for (int visit = 0; visit < 24; ++visit) {
      const bool is_audit = visit % 8 == 0;
      std::vector<double> stages_s;
      for (int stage = 0; stage <= (is_audit ? audit_stage : settling.next_length()); ++stage)
        stages_s.push_back((stage < slow_stages ? 1.3 : 1) * std::exp(noise(random)));
      settling.add(stages_s, 0.02, is_audit);
    }
    lengths.push_back(settling.next_length());
  }
  std::ranges::sort(lengths);
  EXPECT_GE(lengths[5], slow_stages);
  EXPECT_LE(median(lengths), slow_stages + 3);
}

// The machine got slower in the last stage of the only audit.
TEST(SettlingUnderNoise, WhatLongVisitsHaveShownOutlastsManyShortOnes) {
  Settling settling;
  std::vector<double> audit(12, 1e-6);
  audit.back() = 4e-6;
  settling.add(audit, 0.01, true);
  for (int visit = 0; visit < 100; ++visit) {
    const auto stages = static_cast<std::size_t>(settling.next_length()) + 1;
    if (visit > 20) {
      EXPECT_LT(stages, 4) << visit;
    }
    settling.add(std::vector(stages, 1e-6), 0.01, false);
  }
}

TEST_F(Visits, AnAuditGoesOnWhileItsTimeStillMoves) {
  cost_s = [](std::int64_t trip) { return trip < 1200 ? 1e-4 : 5e-5; };
  EXPECT_NEAR(time_s(), 2.5e-5, 1e-8);
}

TEST_F(Visits, ACallForWhichARankCameLateIsRepeated) {
  // Every third time, the rank is held up for 10 µs after it has heard of the start.
  bool is_late = false;
  int agreements = 0;
  context.clock_step_s = 1e-8;
  context.clock = [this] { return now += 1e-9; };
  cost_s = [&](std::int64_t) { return is_late ? 1e-3 : 4e-6; };
  CommonStart start(team, context);
  for (int report = 0; report < 5; ++report) start.gather();
  team.on_combine = [&] {
    is_late = ++agreements % 3 == 0;
    now += is_late ? 1e-5 : 0;
  };
  EXPECT_THAT(time_runs(*this, start, {3, 1, true}, context.clock),
              testing::Each(testing::DoubleNear(4e-6, 1e-8)));
  EXPECT_GT(done, 3);
}

TEST_F(Visits, ASlowFirstTransferDoesNotShrinkTheBatches) {
  cost_s = [](std::int64_t trip) { return trip == 0 ? 1e-2 : 4e-7; };
  EXPECT_GT(visit(batches("rma.many")).repetitions, 100);
}

TEST_F(Visits, ALibrarysOwnStallsCount) {
  cost_s = [](std::int64_t trip) { return trip % 400 == 399 ? 1e-3 : 4e-7; };
  EXPECT_GT(time_s(), 1e-6);
}

TEST_F(Visits, BatchesOutlastACoarseClock) {
  context.clock_step_s = 1e-5;
  EXPECT_NEAR(time_s(), 2e-7, 2e-9);
}

TEST_F(Visits, BatchesOutlastTheSkewOfASlowBarrier) {
  constexpr double latency_s = 10e-6;
  bool is_peer_late = false;
  team.on_barrier = [&] {
    now += latency_s;
    is_peer_late = true;
  };
  cost_s = [&](std::int64_t) { return (std::exchange(is_peer_late, false) ? 3 : 2) * latency_s; };
  context.shares_cores = false;
  const auto shortest_visit_s = [&] {
    Batches fresh = batches();
    return mean(sample_times(fresh, Pattern(1), {1, 0.1}).visit.times_s);
  };
  EXPECT_GT(shortest_visit_s(), 1.05 * latency_s);
  has_long_queue = true;
  EXPECT_NEAR(shortest_visit_s(), latency_s, 0.02 * latency_s);
}

TEST_F(Visits, ASlowCaseTakesFewRepetitions) {
  cost_s = [](std::int64_t) { return 2.0; };
  EXPECT_NEAR(time_s(), 1, 1e-6);
  EXPECT_LE(done, 5);
}

TEST_F(Visits, WrongDataAfterTheFirstOrTheLastTransferGivesNoTime) {
  is_wrong = [](std::int64_t trips) { return trips == 1; };
  EXPECT_THROW(time_s(), WrongData);
  done = 0;
  is_wrong = [](std::int64_t trips) { return trips > 1; };
  EXPECT_THROW(time_s(), WrongData);
}

TEST_F(Visits, AnEpochIsSplitIntoIssuingAndClosing) {
  EXPECT_NEAR(batches("rma.many").issue_share(5), 0.75, 1e-4);
}

TEST_F(Visits, TheTailKeepsRareSlowOperations) {
  cost_s = [](std::int64_t trip) { return trip % 100 == 0 ? 8e-6 : 4e-7; };
  Batches singles = batches();
  const record::Tail tail = sample_tail(singles, Pattern(1));
  EXPECT_NEAR(static_cast<double>(tail.counts.at(2e-7)) / static_cast<double>(tail.counts.at(4e-6)),
              99, 2);
}

TEST_F(Visits, EachBandwidthIsItsDocumentedFormula) {
  cost_s = [](std::int64_t) { return 1e-4; };
  const auto bytes_per_s = [&](const std::string& benchmark, Settings settings) {
    settings["size"] = "1000";
    return 1000 / mean(visit(batches(benchmark, settings)).times_s);
  };
  EXPECT_NEAR(bytes_per_s("p2p.pingpong", {}), 2e7, 1e3);
  EXPECT_NEAR(bytes_per_s("p2p.bandwidth", {{"pairs", "1"}}), 64e7, 1e5);
  EXPECT_NEAR(bytes_per_s("p2p.bandwidth", {{"depth", "5"}, {"direction", "both"}}), 4 * 2 * 5e7,
              1e5);
  EXPECT_NEAR(bytes_per_s("rma.latency", {}), 1e7, 1e3);
  EXPECT_NEAR(bytes_per_s("rma.bandwidth", {{"direction", "both"}}), 128e7, 1e5);
  EXPECT_NEAR(bytes_per_s("shmem.bandwidth", {{"depth", "10"}, {"pairs", "2"}}), 20e7, 1e5);
  EXPECT_NEAR(bytes_per_s("coll.bcast", {}), 1e7, 1e3);
}

TEST_F(Visits, ReadingTheClockIsNoPartOfACollectivesTime) {
  context.clock = [this] { return now += 3e-8; };
  context.clock_cost_s = 3e-8;
  EXPECT_NEAR(mean(visit(batches("coll.allreduce")).times_s), 4e-7, 1e-10);
}

TEST_F(Visits, ALibraryThatStillTouchesNewPagesIsNotTimedYet) {
  constexpr std::int64_t pages = 2000;
  auto* pool = static_cast<char*>(
      mmap(nullptr, pages * 4096, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  madvise(pool, pages * 4096, MADV_NOHUGEPAGE);
  cost_s = [&](std::int64_t trip) {
    pool[trip % pages * 4096] = 1;
    return trip < pages ? 2e-6 : 4e-7;
  };
  EXPECT_NEAR(time_s(), 2e-7, 1e-9);
  munmap(pool, pages * 4096);
}

TEST_F(Visits, OneThatLostItsCoreWhileWarmingUpShortensNoOther) {
  const std::vector<int> cpus = allowed_cpus();
  confine_to({cpus.front()});
  context.shares_cores = false;
  cost_s = [&](std::int64_t trip) {
    if (trip != 100) return 4e-7;
    std::atomic<bool> is_done = false;
    const std::jthread rival([&] {
      while (cpu_seconds(CLOCK_THREAD_CPUTIME_ID) < 0.02) continue;
      is_done = true;
    });
    while (!is_done) std::this_thread::yield();
    return 0.02;
  };
  Batches disturbed = batches();
  EXPECT_THAT(sample_times(disturbed, Pattern(1), {10, 0.1}).stages.each_s, testing::IsEmpty());
  confine_to(cpus);
}

TEST_F(Visits, OsusCountsAreExact) {
  cost_s = [](std::int64_t trip) { return trip <= 7 ? 1e-3 : 4e-7; };
  Batches counted = batches();
  EXPECT_NEAR(sample_counted(counted, Pattern(1), {7, 50'000}).times_s.at(0), 2e-7, 1e-11);
  // One checked repetition comes before them, and one after.
  EXPECT_EQ(done, 1 + 7 + 50'000 + 1);
}

TEST_F(Visits, OverlapIsTheShareOfTheTransferThatHides) {
  struct Hiding : OverlapKernel {
    void prepare(Pattern /*pattern*/) override {}
    Check verify() override { return {}; }
    void combine(bool transfers, std::int64_t units) override {
      transfer_s = transfers ? 1e-5 : 0;
      work_s = 1e-9 * static_cast<double>(units);
    }
    void run(std::int64_t repetitions) override {
      *now += static_cast<double>(repetitions) *
              (transfer_s + work_s - std::min(share * transfer_s, work_s));
    }
    double* now = nullptr;
    double share = 0;
    double transfer_s = 1e-5;
    double work_s = 0;
  } hiding;
  hiding.now = &now;
  kernel = &hiding;
  for (const double share : {0.0, 0.3, 1.0}) {
    hiding.share = share;
    EXPECT_NEAR(visit(batches("p2p.overlap")).overlap.value(), share, 1e-3);
  }
}

}  // namespace
}  // namespace hopmark
