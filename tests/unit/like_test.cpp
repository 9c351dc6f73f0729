#include "commands/run/like.hpp"
#include <bit>
#include "commands/compare/prediction.hpp"
#include "support.hpp"
#include "synthetic.hpp"

namespace hopmark {
namespace {

record::Calls calls_of(const std::string& call, std::int64_t size, int ranks, std::int64_t count,
                       double time_s) {
  return {"MPI_" + call, static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(size))),
          ranks,         count,
          size * count,  size * count,
          time_s};
}

Words names_of(const std::vector<record::Weight>& weights) {
  Words names;
  for (const record::Weight& weight : weights)
    names.push_back(to_string(Case{weight.benchmark, weight.axes}));
  return names;
}

TEST(CasesLike, StandForNineTenthsOfTheTime) {
  ProfileResults profile{
      {{}, 0, 64, 64, 1000},
      {calls_of("Irecv", 40960, 64, 6000, 1), calls_of("Isend", 40960, 64, 6000, 4),
       calls_of("Waitall", 40960, 64, 1000, 45), calls_of("Allreduce", 16, 8, 500, 30),
       calls_of("Ibcast", 100, 64, 10, 12), calls_of("Barrier", 0, 64, 10, 3),
       calls_of("Comm_split", 0, 0, 64, 5)}};
  for (int rank = 0; rank < 64 * 6; ++rank)
    profile.traffic.push_back({rank / 6, (rank / 6 + 1 + rank % 6) % 64, 1, 100});
  const std::vector<record::Weight> weights = cases_like(profile, 64);
  EXPECT_THAT(names_of(weights),
              ElementsAre("p2p.exchange size=40960 method=nonblocking pattern=halo3d ranks=64",
                          "coll.allreduce size=16 datatype=double mode=blocking ranks=64 groups=8",
                          "coll.bcast size=100 mode=nonblocking ranks=64 groups=1"));
  EXPECT_EQ(weights[0].time_s, 50);
  EXPECT_EQ(weights[0].repetitions, 1000);
  EXPECT_THAT(names_of(cases_like(profile, 4))[1], HasSubstr("ranks=4 groups=1"));
}

TEST(CasesLike, TakeLargeCountCallsForTheirPlainForms) {
  const auto cases_with = [](const std::string& suffix) {
    const ProfileResults profile{
        {{}, 0, 4, 4, 100},
        {calls_of("Allreduce" + suffix, 4096, 4, 400, 40), calls_of("Send" + suffix, 64, 4, 50, 10),
         calls_of("Recv" + suffix, 64, 4, 50, 20), calls_of("Put" + suffix, 512, 4, 10, 20),
         calls_of("Barrier", 0, 4, 8, 1)}};
    return names_of(cases_like(profile, 4));
  };
  EXPECT_THAT(cases_with("_c"),
              ElementsAre(HasSubstr("coll.allreduce size=4096"), HasSubstr("p2p.pingpong size=64"),
                          HasSubstr("rma.latency size=512")));
  EXPECT_EQ(cases_with("_c"), cases_with(""));
}

TEST(CasesLike, CountTheStartsOfAPersistentCollectiveAndNoFileCall) {
  const ProfileResults profile{
      {{}, 0, 4, 4, 100},
      {calls_of("Bcast (persistent)", 100, 4, 400, 10), calls_of("Bcast_init_c", 100, 4, 4, 20),
       calls_of("Neighbor_alltoall_init", 100, 4, 4, 20), calls_of("Start", 100, 0, 400, 0),
       calls_of("File_write_all", 100, 0, 4, 50)}};
  const std::vector<record::Weight> weights = cases_like(profile, 4);
  ASSERT_THAT(names_of(weights),
              ElementsAre("coll.bcast size=100 mode=persistent ranks=4 groups=1"));
  EXPECT_EQ(weights[0].repetitions, 400);
}

// Of 10 s, one case has 6, of which its transfers take 2. The other has 3, and no waiting.
TEST(Predictions, ChangeOnlyTheTimeOfTransfers) {
  Results before = synthetic_results({{pingpong_of(8), 1e-6}, {pingpong_of(1024), 1e-5}});
  before.add(record::Like{"p.jsonl", 10});
  before.add(record::Weight{"p2p.pingpong", {{"size", 8}}, 6, 2e6});
  before.add(record::Weight{"p2p.pingpong", {{"size", 1024}}, 3, 1e6});
  const ComparisonSet set = compare_files(
      before, synthetic_results({{pingpong_of(8), 3e-6}, {pingpong_of(1024), 0.5e-5}}), {"a", "b"},
      {0.05});
  const Prediction found = predict(set, set.comparisons[0]).value();
  EXPECT_NEAR(found.ratio, (10 + 2 * 2 - 3 * 0.5) / 10, 1e-3);
  EXPECT_LT(found.interval->low, found.ratio);
  EXPECT_GT(found.interval->high, found.ratio);
  EXPECT_EQ(found.verdict, Verdict::slower);
  EXPECT_NEAR(found.share_left_out, 0.1, 1e-9);
  EXPECT_NEAR(found.share_waiting, 0.4, 1e-3);
}

TEST(Predictions, AnApplicationThatPollsGetsNoVerdict) {
  Results before = synthetic_results({{pingpong_of(8), 1e-6}});
  before.add(record::Like{"p.jsonl", 10});
  before.add(record::Weight{"p2p.pingpong", {{"size", 8}}, 9, 2e6});
  before.add(record::Weight{"polling", {}, 4, 1e8});
  const ComparisonSet set =
      compare_files(before, synthetic_results({{pingpong_of(8), 3e-6}}), {"a", "b"}, {0.05});
  EXPECT_EQ(predict(set, set.comparisons[0]).value().verdict, Verdict::unclear);
  EXPECT_THAT(prediction_in_words(set, set.comparisons[0]),
              ElementsAre(HasSubstr("cannot be predicted"), HasSubstr("It spent 40%")));
}

}  // namespace

}  // namespace hopmark
