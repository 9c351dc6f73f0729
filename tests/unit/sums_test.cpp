#include "buffers/sums.hpp"

#include <bit>
#include <cmath>
#include <cstring>

#include "support.hpp"

namespace hopmark {
namespace {

template <class T>
class SumsOfType : public testing::Test {
 protected:
  static constexpr ElementType type = sizeof(T) == 1              ? ElementType::chars
                                      : std::is_same_v<T, float>  ? ElementType::floats
                                      : std::is_same_v<T, double> ? ElementType::doubles
                                      : std::is_same_v<T, int>    ? ElementType::ints
                                                                  : ElementType::longs;

  std::vector<T> values_of(const Sums& sums, std::size_t count, int first, int end) {
    std::vector<T> values(count);
    sums.write(message_of(values), first, end);
    return values;
  }

  Message message_of(std::vector<T>& values) {
    const auto bytes = static_cast<std::int64_t>(values.size() * sizeof(T));
    return {&memory_, reinterpret_cast<std::uint8_t*>(values.data()), bytes, bytes, 0};
  }

  static void expect_each_bit_both_ways(const std::vector<T>& values) {
    std::uint64_t ones = 0;
    std::uint64_t zeros = 0;
    for (const T value : values) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, &value, sizeof value);
      ones |= bits;
      zeros |= ~bits;
    }
    EXPECT_EQ(std::popcount(ones & zeros), 8 * sizeof(T));
  }

 private:
  HostMemory memory_;
};

using Types = testing::Types<signed char, int, std::int64_t, float, double>;
TYPED_TEST_SUITE(SumsOfType, Types, );

// Whatever the order, a partial sum lies between the sum of the negative addends and that of the
// positive ones. A long double holds all of these exactly.
TYPED_TEST(SumsOfType, NoneOverflowsOrRoundsInAnyOrder) {
  using T = TypeParam;
  constexpr std::size_t count = 200;
  for (const int ranks : {1, 2, 3, 15, 31, 32, 100, 1024}) {
    const Sums sums{Pattern(static_cast<std::uint64_t>(ranks)), this->type, ranks};
    std::vector<std::array<long double, 2>> by_sign(count);
    std::vector<T> running(count);
    for (int rank = 0; rank < ranks; ++rank) {
      const std::vector<T> addends = this->values_of(sums, count, rank, rank + 1);
      for (std::size_t index = 0; index < count; ++index) {
        long double& exact = by_sign[index][addends[index] < 0 ? 1 : 0];
        exact += addends[index];
        ASSERT_LE(std::abs(exact), std::numeric_limits<T>::max());
        ASSERT_EQ(static_cast<T>(exact), exact) << ranks << " ranks, element " << index;
        running[index] = static_cast<T>(running[index] + addends[index]);
      }
      if (rank % 29 == 0 || rank + 1 == ranks) {
        ASSERT_FALSE(sums.check(this->message_of(running), rank + 1)) << rank << " of " << ranks;
      }
    }
    EXPECT_EQ(std::ranges::count(running, T{0}), 0);
  }
}

TYPED_TEST(SumsOfType, EveryBitMattersInTheSumAndInEachAddend) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    for (const int ranks : {2, 7, 1024}) {
      const Sums sums{Pattern(seed), this->type, ranks};
      this->expect_each_bit_both_ways(this->values_of(sums, 256, 0, ranks));
      for (int rank = 0; rank < ranks && ranks < 10; ++rank)
        this->expect_each_bit_both_ways(this->values_of(sums, 1024, rank, rank + 1));
    }
  }
}

// A char holds the shares of 31 ranks.
TYPED_TEST(SumsOfType, EveryRankCountsInSomeElement) {
  for (const int ranks : {2, 31, 200}) {
    const auto count = static_cast<std::size_t>(sizeof(TypeParam) == 1 ? (ranks + 30) / 31 : 1);
    const Sums sums{Pattern(7), this->type, ranks};
    for (int rank = 0; rank < ranks; ++rank) {
      EXPECT_NE(this->values_of(sums, count, rank, rank + 1), std::vector<TypeParam>(count))
          << rank;
    }
  }
}

TYPED_TEST(SumsOfType, APartIsCheckedFromItsOwnStart) {
  for (const int ranks : {3, 100}) {
    const Sums sums{Pattern(1), this->type, ranks};
    const auto all = this->values_of(sums, 40, 0, ranks);
    std::vector part(all.begin() + 11, all.end());
    EXPECT_FALSE(sums.check(this->message_of(part), ranks, 11));
    part[5] = 0;
    EXPECT_EQ(sums.check(this->message_of(part), ranks, 11).value().offset, 5 * sizeof(TypeParam));
  }
}

}  // namespace
}  // namespace hopmark
