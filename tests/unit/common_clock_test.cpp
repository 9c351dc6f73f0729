#include "ranks/common_clock.hpp"

#include <random>

#include "support.hpp"

namespace hopmark {
namespace {

// Rank 1 of two. Its clock is ahead of rank 0's, and runs 50 ppm fast.
class OtherNode final : public Team {
 public:
  [[nodiscard]] int rank() const override { return 1; }
  [[nodiscard]] int size() const override { return 2; }
  void barrier() override {}
  void send(int /*rank*/, double /*value*/) override { true_s += trip_s_(random_); }
  double receive(int /*rank*/) override { return std::exchange(true_s, true_s + trip_s_(random_)); }
  [[nodiscard]] double own_s() const { return 0.37 + true_s * (1 + 50e-6); }

  double true_s = 100;

 private:
  void combine_bytes(void* /*value*/, std::size_t /*bytes*/, const Join& /*join*/) override {}
  void gather_bytes(const void* /*mine*/, void* /*all*/, std::size_t /*bytes*/) override {}
  void scatter_bytes(const void* /*all*/, void* /*mine*/, std::size_t /*bytes*/) override {}

  std::mt19937_64 random_{1};
  std::uniform_real_distribution<double> trip_s_{200e-9, 220e-9};
};

// A constant offset would be 1,000 ns off after each of the longest spans.
TEST(CommonClocks, FollowADriftBetweenFewSynchronizations) {
  OtherNode node;
  CommonClock clock;
  int synchronizations = 0;
  double worst_s = 0;
  for (int step = 0; step < 20'000; ++step) {
    node.true_s += 50e-6;
    if (node.true_s > clock.good_until()) {
      clock.synchronize(
          node, [&] { return node.own_s(); }, 1e-9);
      ++synchronizations;
    }
    worst_s = std::max({worst_s, std::abs(clock.from_own(node.own_s()) - node.true_s),
                        std::abs(clock.to_own(node.true_s) - node.own_s())});
  }
  EXPECT_LT(worst_s, 25e-9);
  EXPECT_LT(synchronizations, 70);
}

}  // namespace
}  // namespace hopmark
