#include <rapidcheck.h>
#include <set>
#include "catalog/exchange_file.hpp"
#include "catalog/plan.hpp"
#include "support.hpp"

namespace hopmark {
namespace {

// Each message is known to both of its ranks, and no rank has two in one direction in a step.
bool fit_together(const std::vector<Neighbours>& all) {
  std::set<std::tuple<int, int, int, std::int64_t>> sent;
  std::set<std::tuple<int, int, int, std::int64_t>> received;
  bool has_distinct_steps = true;
  for (int rank = 0; const Neighbours& each : all) {
    for (const Transfer& out : each.out) sent.emplace(rank, out.peer, out.step, out.bytes);
    for (const Transfer& in : each.in) received.emplace(in.peer, rank, in.step, in.bytes);
    for (const auto& side : {each.out, each.in}) {
      has_distinct_steps =
          has_distinct_steps &&
          std::ranges::adjacent_find(side, std::greater_equal(), &Transfer::step) == side.end();
    }
    ++rank;
  }
  return has_distinct_steps && sent == received;
}

Case exchange_on(int ranks, const std::string& pattern) {
  return Plan({{"p2p.exchange", {{"size", "8"}, {"pattern", pattern}}}}, ranks).at(0);
}

std::int64_t digest_of(const std::string& text) {
  return ExchangeFile(TemporaryFile(text).path()).digest();
}

TEST(Exchanges, GridsAreAsNearToACubeAsTheRanksAllow) {
  EXPECT_THAT(grid_of(64, 3), ElementsAre(4, 4, 4));
  EXPECT_THAT(grid_of(72, 3), ElementsAre(6, 4, 3));
  EXPECT_THAT(grid_of(72, 2), ElementsAre(9, 8));
  EXPECT_THAT(grid_of(7, 3), ElementsAre(7, 1, 1));
  std::vector<int> peers;
  for (const Transfer& out : neighbours_of(exchange_on(27, "halo3d"), 0).out)
    peers.push_back(out.peer);
  EXPECT_THAT(peers, ElementsAre(9, 18, 3, 6, 1, 2));
}

TEST(Exchanges, EveryPatternFitsTogetherOnAnyNumberOfRanks) {
  for (const char* pattern : {"halo3d", "halo2d", "ring", "random"}) {
    for (int ranks = 2; ranks <= 40; ++ranks) {
      const Case which = exchange_on(ranks, pattern);
      std::vector<Neighbours> all(static_cast<std::size_t>(ranks));
      for (int rank = 0; Neighbours & each : all) {
        each = neighbours_of(which, rank);
        ASSERT_EQ(each.out.size(), messages_per_rank(which));
        ASSERT_EQ(std::ranges::count(each.out, rank++, &Transfer::peer), 0);
      }
      ASSERT_TRUE(fit_together(all)) << pattern << " " << ranks;
    }
  }
}

TEST(Exchanges, AnyFileFitsTogetherInFewSteps) {
  EXPECT_TRUE(rc::check([](const std::vector<std::array<std::uint8_t, 3>>& rows) {
    std::string text = "0,1,1\n";
    for (const auto& [from, to, bytes] : rows) {
      text += std::to_string(from % 5) + "," + std::to_string(to % 5) + "," +
              std::to_string(bytes) + "\n";
    }
    const std::vector<Neighbours> all = ExchangeFile(TemporaryFile(text).path()).neighbours(6);
    RC_ASSERT(fit_together(all));
    std::size_t messages = 0;
    for (const Neighbours& each : all) {
      messages += each.out.size();
      for (const Transfer& out : each.out) {
        RC_ASSERT(std::cmp_less(
            out.step, each.out.size() + all.at(static_cast<std::size_t>(out.peer)).in.size()));
      }
    }
    RC_ASSERT(messages == rows.size() + 1);
  }));
}

TEST(Exchanges, AFileMeansTheSameHoweverItIsSaved) {
  const std::int64_t clean = digest_of("from,to,bytes\n0,1,2048\n1,0,8\n");
  for (const char* text :
       {"0,1,2048\n1,0,8", "\uFEFFFrom;To;Bytes\r\n\r\n1;0;8\r\n;;\r\n0;1;2K\r\n",
        "3D halo of ours\nsep=,\n\"from\",\"to\",\"bytes\",\n\"0\",\"1\",\"2048\",\n1, 0, 8,\n",
        "bytes\tto\tfrom\tnote\n2048\t1\t0\teast, upper\n8\t0\t1\n",
        "# from to bytes\n0 1 2048 # east\n1  0  8\n", "# ours\n0,1,2 KiB\r1,0,8\r"}) {
    EXPECT_EQ(digest_of(text), clean) << text;
  }
  EXPECT_NE(digest_of("0,1,2048\n1,0,9\n"), clean);
}

TEST(Exchanges, ABadRowIsNamedWithItsLine) {
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {"from,to,bytes\n0,1,8\n\n1,x,8\n", "line 4: 'x' is no rank"},
           {"from,to,bytes\n0,1\n", "line 2: the row has 2 fields"},
           {"from,to,bytes\n0,1,1,024\n", "line 2: the row has 4 fields"},
           {"from,to,bytes\n0,1,\"1,024\"\n", "line 2"},
           {"from;to;bytes\n0;1;1.024\n", "line 2"},
           {"0,1,8\n-1,0,8\n", "line 2: '-1' is no rank"},
           {"0,1,8\n1,0,-8\n", "line 2"},
           {"source,target,size\n0,1,8\n", "line 1: 'source' is no rank"},
           {"0,1,8\n#N/A,0,8\n", "line 2"},
           {"0,1,8\n#DIV/0!,0,8\n", "line 2"},
           {"0,1,2G\n", "limit of 1 GiB"},
           {"from,to,bytes\n", "has no rows"}}) {
    EXPECT_THAT(refusal_of([file = text] { digest_of(file); }), HasSubstr(cause)) << text;
  }
}

// nccl-tests counts a whole buffer, and multiplies it by 2 (n - 1) / n, (n - 1) / n or 1.
TEST(BusBandwidth, IsThatOfNcclTests) {
  const auto bytes_of = [](const std::string& name, const std::string& groups = "1") {
    return bus_bytes(Plan({{"coll." + name, {{"size", "800"}, {"groups", groups}}}}, 8).at(0))
        .value();
  };
  EXPECT_EQ(bytes_of("allreduce"), 800 * 2 * 7 / 8);
  EXPECT_EQ(bytes_of("allreduce", "2"), 800 * 2 * 3 / 4);
  EXPECT_EQ(bytes_of("reduce_scatter"), 800 * 7 / 8);
  for (const char* name : {"allgather", "alltoall", "gather", "scatterv"})
    EXPECT_EQ(bytes_of(name), 6400 * 7 / 8);
  for (const char* name : {"bcast", "reduce"}) EXPECT_EQ(bytes_of(name), 800);
}

}  // namespace

}  // namespace hopmark
