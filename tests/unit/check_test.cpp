#include "commands/check/check.hpp"

#include "base/units.hpp"
#include "support.hpp"
#include "synthetic.hpp"

namespace hopmark {
namespace {

Words rules_broken(const Results& results, const CheckOptions& options = {}) {
  Words rules;
  for (const Finding& finding : check(results, options).findings) rules.push_back(finding.rule);
  return rules;
}

TEST(Rules, LatencyPlusSizeOverRateBreaksNone) {
  EXPECT_TRUE(rc::check([] {
    const double latency_s = 1e-8 * *rc::gen::inRange(1, 1000);
    const double rate = 1e8 * *rc::gen::inRange(1, 1000);
    std::vector<std::pair<Case, double>> times;
    for (const std::int64_t size :
         *rc::gen::container<std::set<std::int64_t>>(rc::gen::inRange<std::int64_t>(0, gibi))) {
      times.emplace_back(pingpong_of(size), latency_s + static_cast<double>(size) / rate);
    }
    RC_ASSERT(rules_broken(synthetic_results(times, 0.01 * *rc::gen::inRange(0, 30))).empty());
  }));
}

TEST(Rules, OnlyIntervalsThatLieApartBreakOne) {
  const std::vector<std::pair<Case, double>> times{{pingpong_of(8), 1.3e-6},
                                                   {pingpong_of(16), 1e-6}};
  EXPECT_THAT(rules_broken(synthetic_results(times)), ElementsAre("monotone"));
  EXPECT_THAT(rules_broken(synthetic_results(times, 0.2)), ElementsAre());
  EXPECT_THAT(rules_broken(synthetic_results(times, 0.01, 1)), ElementsAre());
  EXPECT_THAT(rules_broken(synthetic_results(times), {.threshold = 0.5}), ElementsAre());
}

TEST(Rules, ACacheThatOverflowsIsNoReasonToSplit) {
  const auto halves_and_whole = [](const std::string& buffers, double whole_s) {
    const auto at = [&](std::int64_t size) {
      return Case{"p2p.pingpong", {{"size", size}, {"buffers", buffers}}};
    };
    return rules_broken(synthetic_results({{at(mebi), 1e-4}, {at(2 * mebi), whole_s}}));
  };
  EXPECT_THAT(halves_and_whole("hot", 5e-4), ElementsAre());
  EXPECT_THAT(halves_and_whole("hot", 10e-4), ElementsAre("split"));
  EXPECT_THAT(halves_and_whole("cold", 5e-4), ElementsAre("split"));
}

TEST(Limits, AreBrokenOnlyBeyondTheInterval) {
  const auto judge = [](const std::string& limit, std::size_t launches = 10) {
    return check(synthetic_results({{pingpong_of(1000), 1e-6}}, 0.1, launches),
                 {.limits = {parse_limit(limit)}});
  };
  EXPECT_EQ(judge("p2p.pingpong time<0.5us").findings.size(), 1);
  EXPECT_EQ(judge("p2p.pingpong rate>2GB/s").findings.size(), 1);
  EXPECT_EQ(judge("p2p.pingpong rate>2Gbit/s").findings.size(), 0);
  EXPECT_EQ(judge("p2p.pingpong time>=0.002ms").findings.size(), 1);
  EXPECT_EQ(judge("p2p.pingpong time<950ns").findings.size(), 0);
  EXPECT_EQ(judge("p2p.pingpong time<950ns").unclear().size(), 1);
  EXPECT_TRUE(judge("p2p.pingpong time<1ns", 1).has_unjudged_limit);
}

TEST(Limits, EachListedValueMustMatch) {
  const Results results = synthetic_results({{pingpong_of(8), 1e-6}});
  EXPECT_THAT(refusal_of([&] {
                check(results, {.limits = {parse_limit("p2p.pingpong size=8,1M time<1s")}});
              }),
              HasSubstr("size=1MiB"));
  EXPECT_THAT(rules_broken(results, {.limits = {parse_limit("p2p.pingpong size=8:1M time<1s")}}),
              ElementsAre());
}

TEST(Limits, AFailedCaseMeetsNone) {
  Results results = synthetic_results({{pingpong_of(8), 1e-6}});
  results.add(record::Failure{0, 0, Status::hang, "no progress"});
  EXPECT_THAT(rules_broken(results, {.limits = {parse_limit("p2p.* time<1s")}}),
              ElementsAre("failure", "limit"));
}

TEST(Limits, MistakesAreNamed) {
  for (const auto& mistake :
       std::map<std::string, std::string>{{"p2p.pingpong time<2", "units"},
                                          {"p2p.pingpong time<1,5us", "comma"},
                                          {"p2p.pingpong time<nanus", "above 0"},
                                          {"p2p.pingpong rate>10Gb/s", "bits or bytes"},
                                          {"p2p.pingpong speed>1GB/s", "time nor its rate"},
                                          {"p2p.pingpong 8 time<1us", "AXIS=VALUE"},
                                          {"p2p.pingpong size<8 time<1us", "exactly one"}}) {
    EXPECT_THAT(refusal_of([&] { parse_limit(mistake.first); }), HasSubstr(mistake.second));
  }
}

}  // namespace
}  // namespace hopmark
