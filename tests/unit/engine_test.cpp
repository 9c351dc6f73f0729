#include <cmath>
#include <cstring>

#include "engine/passes.hpp"
#include "engine/routes.hpp"
#include "engine/sums.hpp"
#include "stats/median.hpp"
#include "support.hpp"
#include "worker/placement.hpp"

namespace hopmark {
namespace {

TEST(Messages, AnyChangedByteIsFoundAtItsOffset) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    const auto stride = *rc::gen::inRange<std::int64_t>(1, 4);
    const auto size = *rc::gen::inRange<std::int64_t>(0, 100) * (stride > 1 ? 8 : 1);
    std::vector<std::uint8_t> memory(static_cast<std::size_t>(size * stride + guard_bytes));
    const Message message{memory.data(), size, std::ssize(memory), destination_guard, stride};
    message.write(Pattern(seed));
    RC_ASSERT(!message.check(Pattern(seed)));

    const auto offset = *rc::gen::inRange<std::int64_t>(0, message.room);
    const std::uint8_t before = message.data[offset];
    message.data[offset] ^= *rc::gen::nonZero<std::uint8_t>();
    const Mismatch found = message.check(Pattern(seed)).value();
    RC_ASSERT(found.offset == offset && found.expected == before &&
              found.found == message.data[offset]);
  }));
}

TEST(Messages, PoisonDiffersInEveryBit) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed, std::uint32_t index) {
    RC_ASSERT(Pattern(seed).poison().word(index) == ~Pattern(seed).word(index));
  }));
}

TEST(Messages, StaleAndShiftedDataFail) {
  std::vector<std::uint8_t> memory(256);
  const Message message{memory.data(), 128, 192, source_guard};
  message.write(Pattern(1).derive(0));
  EXPECT_TRUE(message.check(Pattern(1).derive(1)));
  std::memmove(memory.data(), memory.data() + 8, 120);
  EXPECT_EQ(message.check(Pattern(1).derive(0)).value().offset, 0);
}

TEST(Messages, OneMissingAdditionFailsEverySum) {
  std::vector<std::uint8_t> memory(8);
  const Message message{memory.data(), 4, 8, source_guard};
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    write_sums(message, Pattern(seed), max_repetitions_per_pattern);
    EXPECT_FALSE(check_sums(message, Pattern(seed), max_repetitions_per_pattern));
    EXPECT_TRUE(check_sums(message, Pattern(seed), max_repetitions_per_pattern - 1));
  }
}

TEST(Routes, AColdRouteUsesEverySlotBeforeAnyTwice) {
  for (const std::int64_t cache : {1, 4096, 6400, 64000}) {
    const MessageSlots slots({"p2p.pingpong", {{"size", 8}, {"buffers", "cold"}}}, cache);
    std::vector<std::uint8_t> memory(static_cast<std::size_t>(slots.total_bytes()));
    ColdRoute route({slots, memory.data()}, 0);
    std::set<std::uint8_t*> used;
    for (std::int64_t trip = 0; trip < slots.count; ++trip, route.advance())
      used.insert({route.in(), route.out()});
    EXPECT_EQ(std::ssize(used), 2 * slots.count);
    EXPECT_GE(std::ssize(used) * 64, 2 * cache);
  }
}

TEST(Placement, RanksNeedACpuEach) {
  EXPECT_TRUE(each_has_a_cpu({{0, 1}, {0}}));
  EXPECT_FALSE(each_has_a_cpu({{0}, {0}, {1, 2, 3}}));
  EXPECT_FALSE(each_has_a_cpu({{0, 1}, {0, 1}, {0, 1}}));
}

class Alone final : public Team {
  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] int size() const override { return 1; }
  void barrier() override {}
  void gather_bytes(const void* mine, void* all, std::size_t bytes) override {
    std::memcpy(all, mine, bytes);
  }
};

// Moves a fake clock by what `cost_s` says of each repetition.
class Passes : public testing::Test, public EpochKernel {
 protected:
  void prepare(Pattern /*pattern*/) override { now += 1e-3; }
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

  double time_s() {
    return mean(sample_times(batches, *find_benchmark("p2p.pingpong"), Pattern(1)).times_s);
  }

  double now = 0;
  std::int64_t done = 0;
  std::function<double(std::int64_t)> cost_s = [](std::int64_t) { return 4e-7; };
  std::function<bool(std::int64_t)> is_wrong = [](std::int64_t) { return false; };
  Alone team;
  Station station{[this] { return std::floor(now / station.clock_step_s) * station.clock_step_s; },
                  1e-12,
                  0,
                  0,
                  0,
                  true};
  Batches batches{*this, team, Shape::pair, station};
};

TEST_F(Passes, ATimeIsHalfTheRoundTripAndNothingElse) { EXPECT_NEAR(time_s(), 2e-7, 1e-11); }

TEST_F(Passes, WarmUpLastsUntilTheTimeIsSteady) {
  cost_s = [](std::int64_t trip) { return 2e-4 * (1 + std::exp(-static_cast<double>(trip) / 6)); };
  EXPECT_NEAR(time_s(), 1e-4, 2e-6);
}

TEST_F(Passes, ASlowFirstTransferDoesNotShrinkTheBatches) {
  cost_s = [](std::int64_t trip) { return trip == 0 ? 1e-2 : 4e-7; };
  EXPECT_GT(sample_times(batches, *find_benchmark("rma.many"), Pattern(1)).repetitions, 100);
}

TEST_F(Passes, ALibrarysOwnStallsCount) {
  cost_s = [](std::int64_t trip) { return trip % 400 == 399 ? 1e-3 : 4e-7; };
  EXPECT_GT(time_s(), 1e-6);
}

TEST_F(Passes, BatchesOutlastACoarseClock) {
  station.clock_step_s = 1e-5;
  EXPECT_NEAR(time_s(), 2e-7, 2e-9);
}

TEST_F(Passes, ASlowCaseTakesFewRepetitions) {
  cost_s = [](std::int64_t) { return 2.0; };
  EXPECT_NEAR(time_s(), 1, 1e-6);
  EXPECT_LE(done, 5);
}

TEST_F(Passes, WrongDataAfterTheFirstOrTheLastTransferGivesNoTime) {
  is_wrong = [](std::int64_t trips) { return trips == 1; };
  EXPECT_THROW(time_s(), WrongData);
  done = 0;
  is_wrong = [](std::int64_t trips) { return trips > 1; };
  EXPECT_THROW(time_s(), WrongData);
}

TEST_F(Passes, AnEpochIsSplitIntoIssuingAndClosing) {
  EXPECT_NEAR(batches.issue_share(5).value(), 0.75, 1e-4);
}

TEST_F(Passes, TheTailKeepsRareSlowOperations) {
  cost_s = [](std::int64_t trip) { return trip % 100 == 0 ? 8e-6 : 4e-7; };
  const record::Tail tail = sample_tail(batches, *find_benchmark("p2p.pingpong"), Pattern(1));
  EXPECT_NEAR(static_cast<double>(tail.counts.at(2e-7)) / static_cast<double>(tail.counts.at(4e-6)),
              99, 2);
}

}  // namespace
}  // namespace hopmark
