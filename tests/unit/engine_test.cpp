#include <cstring>

#include "engine/kernel.hpp"
#include "engine/routes.hpp"
#include "engine/seats.hpp"
#include "engine/sums.hpp"
#include "support.hpp"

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
    for (std::int64_t trip = 0; trip < slots.count / 2; ++trip, route.advance())
      used.insert({route.in(), route.out()});
    EXPECT_EQ(std::ssize(used), slots.count);
    EXPECT_GE(std::ssize(used) * 64, 2 * cache);
  }
}

TEST(Placement, RanksNeedACpuEach) {
  EXPECT_TRUE(seats_for({{0, 1}, {0}}) == std::vector({1, 0}));
  EXPECT_FALSE(seats_for({{0}, {0}, {1, 2, 3}}));
  EXPECT_FALSE(seats_for({{0, 1}, {0, 1}, {0, 1}}));
}

TEST(Messages, EachWrongTransferOfABurstCountsOnce) {
  std::vector<std::uint8_t> memory(100);
  const Message message{.data = memory.data(), .size = 60, .room = 100, .guard = 1, .piece = 12};
  message.write(Pattern(1));
  for (const std::size_t offset : {13U, 14U, 59U}) memory[offset] ^= 1;
  EXPECT_EQ(message.check(Pattern(1)).value().transfers, 2);
}

}  // namespace
}  // namespace hopmark
