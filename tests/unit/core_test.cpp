#include <fmt/format.h>

#include "base/machine.hpp"
#include "base/units.hpp"
#include "catalog/plan.hpp"
#include "protocol/job.hpp"
#include "protocol/wire.hpp"
#include "support.hpp"

namespace hopmark {
namespace {

TEST(Units, SuffixesArePowersOf1024InAnyCase) {
  for (const char* text : {"4096", "4K", "4k", "4KB", "4kib", " 4 KiB", "4096B"})
    EXPECT_EQ(parse_number(text), 4096) << text;
  EXPECT_EQ(parse_number("3G"), 3 * gibi);
  for (const char* text : {"", "K", "-1", "1.5K", "4X", "0x10", "99999999999999999999"}) {
    EXPECT_THROW(parse_number(text), UserError) << text;
  }
}

TEST(Units, RangesDoubleOrStep) {
  EXPECT_THAT(parse_numbers("0:8"), ElementsAre(0, 1, 2, 4, 8));
  EXPECT_THAT(parse_numbers("3:20"), ElementsAre(3, 6, 12));
  EXPECT_THAT(parse_numbers("4000:4025:+10,8, 8"), ElementsAre(8, 4000, 4010, 4020));
  EXPECT_THAT(refusal_of([] { parse_numbers("1:8:+0"); }), HasSubstr("step of 0"));
}

TEST(Units, SweepsAcrossTheLimitsOfAnIntKeepRising) {
  for (const std::int64_t last : {2 * gibi - 1, 2 * gibi, 4 * gibi, max_number}) {
    const auto sizes = parse_numbers(fmt::format("1:{}", last));
    EXPECT_EQ(std::adjacent_find(sizes.begin(), sizes.end(), std::greater_equal()), sizes.end());
    EXPECT_GT(sizes.back(), last / 2);
  }
}

TEST(Units, PrintedSizesReadBack) {
  EXPECT_TRUE(rc::check([] {
    const auto bytes = *rc::gen::inRange<std::int64_t>(0, 5000) << *rc::gen::inRange(0, 36);
    RC_ASSERT(parse_number(format_bytes(bytes)) == bytes);
  }));
}

TEST(Units, FiguresHaveThreeDigits) {
  EXPECT_EQ(format_figure(0.15349), "0.153");
  EXPECT_EQ(format_figure(9.9996), "10.0");
  EXPECT_EQ(format_figure(12345.6), "12346");
}

TEST(Text, AJoinedCommandSplitsIntoTheSameWords) {
  EXPECT_TRUE(rc::check(
      [](const Words& words) { RC_ASSERT(split_command(join_command(words)) == words); }));
  EXPECT_THAT(split_command("a  \"b c\" $HOME;x"), ElementsAre("a", "b c", "$HOME;x"));
}

TEST(Machine, CpuListsReadBack) {
  EXPECT_EQ(format_cpus({0, 1, 2, 5, 7, 8}), "0-2,5,7-8");
  EXPECT_THAT(parse_cpus("0-2,5"), ElementsAre(0, 1, 2, 5));
}

TEST(Plans, SettingsMultiplyAndDependentAxesAppearOnlyWhereTheyApply) {
  const Plan plan(select({{"p2p.pingpong"}, {"8"}, {"Layout=Contiguous,vector", "stride=2,3"}}), 2);
  ASSERT_EQ(plan.size(), 3);
  EXPECT_EQ(plan.at(0).find("stride"), nullptr);
  EXPECT_EQ(to_string(plan.at(2)),
            "p2p.pingpong size=8 mode=standard layout=vector stride=3 buffers=hot source=named "
            "peer=1 memory=host");
}

TEST(Plans, ASettingAppliesToTheBenchmarksThatHaveTheAxis) {
  EXPECT_EQ(Plan(select({{"[pr]*pingpong"}, {"8"}, {"window=all", "peer=all"}}), 4).size(),
            3 + 2 * 3);
}

TEST(Plans, ACaseThatTwoTablesShowIsMeasuredOnce) {
  const Plan plan(select({}), 2);
  std::set<std::string> different;
  for (CaseId id = 0; id < plan.size(); ++id) different.insert(to_string(plan.at(id)));
  EXPECT_EQ(different.size(), plan.size());
  EXPECT_THAT(plan.cases_of(0), testing::Contains(plan.cases_of(1).front()));
}

TEST(Plans, OnlyTheDefaultDepthIsLoweredForLargeMessages) {
  const Plan lowered(select({{"p2p.bandwidth"}, {"4M,256M,8G"}, {}}), 2);
  EXPECT_EQ(lowered.at(0).number(axis::depth), 64);
  EXPECT_EQ(lowered.at(1).number(axis::depth), 4);
  EXPECT_EQ(lowered.at(2).number(axis::depth), 1);
  const Plan asked(select({{"p2p.bandwidth"}, {"1024G"}, {"depth=64"}}), 2);
  EXPECT_EQ(asked.at(0).number(axis::depth), 64);
  EXPECT_THAT(lack_of_memory(asked, {0}, 0, 2), testing::HasSubstr("or a lower depth"));
}

TEST(Jobs, ReachTheWorkerUnchanged) {
  EXPECT_TRUE(rc::check([](const std::vector<unsigned>& draws, std::uint64_t seed) {
    MeasureTask sent{.selections = {{"rma.many", {{"op", "all"}}}}, .slice_s = 2};
    for (const unsigned draw : draws) {
      CaseOrder& order = sent.orders.emplace_back(CaseOrder{.is_skipped = draw % 5 == 0});
      if (order.is_skipped) continue;
      order.is_stressed = draw % 2 == 0;
      if (draw % 3 != 0) order.stage = static_cast<int>(draw / 30 % (max_stage + 1));
    }
    const Job job = decode_job(encode(Job{sent, seed}));
    const auto& got = std::get<MeasureTask>(job.task);
    RC_ASSERT(job.seed == seed && got.selections[0].settings == sent.selections[0].settings);
    RC_ASSERT(got.orders == sent.orders && got.slice_s == 2.0 && !got.soak_s);
  }));
}

TEST(Jobs, TheLargestFitsOneArgument) {
  const Job largest{MeasureTask{select({}), {}, std::vector<CaseOrder>(max_cases)}};
  EXPECT_LT(encode(largest).size(), 128 * 1024);
}

TEST(Plans, TheDefaultCountsOfLargeOperationsStopAt4MiB) {
  const Plan lowered(select({{"rma.many"}, {"64K"}, {}}), 2);
  EXPECT_EQ(lowered.at(lowered.size() - 1).number(axis::count), 64);
  EXPECT_EQ(Plan(select({{"rma.many"}, {"1G"}, {}}), 2).size(), 1);
  EXPECT_EQ(Plan(select({{"rma.many"}, {}, {}}), 2).size(), 5 * 17);
  EXPECT_EQ(Plan(select({{"rma.many"}, {"64K"}, {"count=1K"}}), 2).at(0).number(axis::count), 1024);
}

TEST(Jobs, ALargeMessageOnASlowLinkIsNoHang) {
  const Plan plan(select({{"p2p.pingpong"}, {"8,1G"}, {}}), 2);
  EXPECT_NEAR(Job().timeout_for(plan.at(0)), 10, 0.1);
  EXPECT_GT(Job().timeout_for(plan.at(1)), 2000);
}

TEST(Wire, ATornLineIsNeverARecord) {
  record::Visit visit;
  visit.times_s = {1.2345e-7};
  const std::string line = WireWriter().frame(visit);
  EXPECT_EQ(WireReader().read("[1,0]<stdout>:" + line), encode(visit));
  for (std::size_t cut = 0; cut + 1 < line.size(); ++cut) {
    EXPECT_FALSE(WireReader().read(std::string(line).erase(cut, 1))) << cut;
    EXPECT_FALSE(WireReader().read(line.substr(0, cut))) << cut;
  }
}

TEST(Wire, RepeatsAreSkippedAndLossesCounted) {
  WireWriter writer;
  writer.frame(record::Visit{});
  const Words lines = split(writer.frame(record::Working{7}), '\n');
  WireReader reader;
  EXPECT_TRUE(reader.read(lines[0]));
  EXPECT_FALSE(reader.read(lines[1]));
  EXPECT_EQ(reader.lost(), 1);
}

}  // namespace
}  // namespace hopmark
