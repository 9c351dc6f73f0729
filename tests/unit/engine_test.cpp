#include <cstring>

#include <sys/mman.h>

#include "buffers/policies.hpp"
#include "buffers/sums.hpp"
#include "engine/kernel.hpp"
#include "ranks/cpu_assignment.hpp"
#include "support.hpp"

namespace hopmark {
namespace {

HostMemory host_memory;

// Touching one of its addresses is a crash, as it is for a GPU's memory.
class UnreachableMemory final : public Memory {
 public:
  UnreachableMemory() { mprotect(start_, bytes_.size(), PROT_NONE); }

  std::uint8_t* take(std::int64_t /*bytes*/) override { return start_; }
  void release() override {}
  std::uint8_t* load(std::uint8_t* address, std::int64_t bytes) override {
    loaded_.assign(at(address), at(address) + bytes);
    return loaded_.data();
  }
  void store(std::uint8_t* address, std::int64_t bytes) override {
    std::copy_n(loaded_.begin(), bytes, at(address));
  }

  // What a library would reach.
  std::uint8_t* at(const std::uint8_t* address) { return bytes_.data() + (address - start_); }

 private:
  std::vector<std::uint8_t> bytes_ = std::vector<std::uint8_t>(1 << 20);
  std::vector<std::uint8_t> loaded_;
  HostMemory addresses_;
  std::uint8_t* start_ = addresses_.take(std::ssize(bytes_));
};

template <class BufferPolicy>
void expect_checked_without_touching(const Case& which) {
  UnreachableMemory memory;
  const MessageSlots slots(which, 4096);
  BufferPolicy sender({slots, memory, memory.take(0)}, 0);
  BufferPolicy receiver({slots, memory, memory.take(0) + slots.total_bytes()}, 1);
  for (const std::size_t moved : {100U, 99U}) {
    sender.prepare(Pattern(moved));
    receiver.prepare(Pattern(moved));
    receiver.arm();
    std::memcpy(memory.at(receiver.in()), memory.at(sender.out()), moved);
    receiver.advance();
    EXPECT_EQ(receiver.verify().has_value(), moved < 100);
  }
}

TEST(Memories, BuffersAreFilledAndCheckedWithoutTouchingTheirAddresses) {
  expect_checked_without_touching<HotBuffers>({"p2p.pingpong", {{"size", 100}}});
  expect_checked_without_touching<HotBurstBuffers>({"p2p.bandwidth", {{"size", 100}}});
  expect_checked_without_touching<ColdBuffers>(
      {"p2p.pingpong", {{"size", 100}, {"buffers", "cold"}}});

  UnreachableMemory memory;
  const Message sums{&memory, memory.take(0), 64, 128, source_guard};
  const Sums of_three{Pattern(1), ElementType::ints, 3};
  of_three.write(sums, 0, 3);
  EXPECT_FALSE(of_three.check(sums, 3));
  poison_end_sums(sums, ElementType::ints);
  EXPECT_TRUE(of_three.check(sums, 3));
}

TEST(Messages, AnyChangedByteIsFoundAtItsOffset) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    const auto stride = *rc::gen::inRange<std::int64_t>(1, 4);
    const auto size = *rc::gen::inRange<std::int64_t>(0, 100) * (stride > 1 ? 8 : 1);
    std::vector<std::uint8_t> memory(static_cast<std::size_t>(size * stride + guard_bytes));
    const Message message{&host_memory,       memory.data(),     size,
                          std::ssize(memory), destination_guard, stride};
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
  const Message message{&host_memory, memory.data(), 128, 192, source_guard};
  message.write(Pattern(1).derive(0));
  EXPECT_TRUE(message.check(Pattern(1).derive(1)));
  std::memmove(memory.data(), memory.data() + 8, 120);
  EXPECT_EQ(message.check(Pattern(1).derive(0)).value().offset, 0);
}

TEST(Messages, OneMissingAdditionFailsEverySum) {
  std::vector<std::uint8_t> memory(8);
  const Message message{&host_memory, memory.data(), 4, 8, source_guard};
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    write_small_sums(message, Pattern(seed), max_repetitions_per_pattern);
    EXPECT_FALSE(check_small_sums(message, Pattern(seed), max_repetitions_per_pattern));
    EXPECT_TRUE(check_small_sums(message, Pattern(seed), max_repetitions_per_pattern - 1));
  }
}

TEST(BufferPolicies, ColdOnesUseEverySlotBeforeAnyTwice) {
  for (const std::int64_t cache : {1, 4096, 6400, 64000}) {
    const MessageSlots slots({"p2p.pingpong", {{"size", 8}, {"buffers", "cold"}}}, cache);
    std::vector<std::uint8_t> memory(static_cast<std::size_t>(slots.total_bytes()));
    ColdBuffers buffers({slots, host_memory, memory.data()}, 0);
    std::set<std::uint8_t*> used;
    for (std::int64_t trip = 0; trip < slots.count / 2; ++trip, buffers.advance())
      used.insert({buffers.in(), buffers.out()});
    EXPECT_EQ(std::ssize(used), slots.count);
    EXPECT_GE(std::ssize(used) * 64, 2 * cache);
  }
}

TEST(Placement, RanksNeedACpuEach) {
  EXPECT_TRUE(assign_cpus({{0, 1}, {0}}) == std::vector({1, 0}));
  EXPECT_FALSE(assign_cpus({{0}, {0}, {1, 2, 3}}));
  EXPECT_FALSE(assign_cpus({{0, 1}, {0, 1}, {0, 1}}));
}

TEST(Messages, EachWrongTransferOfABurstCountsOnce) {
  std::vector<std::uint8_t> memory(100);
  const Message message{.memory = &host_memory,
                        .data = memory.data(),
                        .size = 60,
                        .room = 100,
                        .guard = 1,
                        .piece = 12};
  message.write(Pattern(1));
  for (const std::size_t offset : {13U, 14U, 59U}) memory[offset] ^= 1;
  EXPECT_EQ(message.check(Pattern(1)).value().transfers, 2);
}

}  // namespace
}  // namespace hopmark
