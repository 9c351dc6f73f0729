#include <random>

#include "base/clock.hpp"
#include "commands/tune/race.hpp"
#include "commands/tune/rules_file.hpp"
#include "commands/tune/selection_file.hpp"
#include "commands/tune/tries.hpp"
#include "support.hpp"
#include "synthetic.hpp"

namespace hopmark::tune {

namespace {

Case sum_of(std::int64_t size) {
  return {"coll.allreduce", {{"size", size}, {"mode", "blocking"}, {"ranks", 4}}};
}

const std::vector<std::int64_t> searched_sizes{8, 128, 2048, 32768, 524288};

// A race whose truth is known: each candidate's time over the baseline's, by size.
class SimulatedRace final : public Launcher {
 public:
  SimulatedRace(std::vector<std::vector<double>> truth, Reach reach, unsigned seed)
      : truth_(std::move(truth)), tunable_{"X", {}, "coll.allreduce", {}, reach}, random_(seed) {
    for (const std::int64_t size : searched_sizes) goal_.cases.push_back(sum_of(size));
    for (std::size_t index = 0; index < truth_.size(); ++index)
      candidates_.push_back({&tunable_, {"X", std::to_string(index), 0, ""}});
  }

  Rules run(double budget_s = HUGE_VAL) {
    Progress progress;
    const Timetable timetable{steady_seconds(), budget_s};
    Race(*this, {0, 1, 2, 3, 4}, goal_, timetable, progress, random_()).run(candidates_, {});
    return choose_rules(tunable_, candidates_, goal_);
  }

  // In one launch of five, the machine places the ranks far apart, which doubles every time.
  Launched launch(const Rules& rules, const std::vector<CaseId>& cases, bool /*is_baseline*/,
                  double /*stop_at*/) override {
    const bool is_far = random_() % 5 == 0;
    ++launches;
    Launched launched;
    for (const CaseId id : cases) {
      const double ratio = rules.empty() ? 1 : truth_[std::stoul(rules.front().value)][id];
      launched.samples[id] = {
          std::log(ratio * (is_far ? 2 : 1)) + std::normal_distribution(0.0, 0.03)(random_),
          is_far ? 200e-9 : 70e-9, launches};
    }
    return launched;
  }

  [[nodiscard]] const std::vector<Candidate>& candidates() const { return candidates_; }

  std::size_t launches = 0;

 private:
  std::vector<std::vector<double>> truth_;
  Tunable tunable_;
  Goal goal_{{}, std::vector(searched_sizes.size(), 1.0), 0.05, false};
  std::vector<Candidate> candidates_;
  std::mt19937 random_;
};

std::string gist_of(const Rules& rules) {
  Words parts;
  for (const record::Rule& rule : rules) {
    parts.push_back(rule.value + ":" + std::to_string(rule.from) + "-" +
                    std::to_string(rule.to.value_or(0)));
  }
  return join(parts, " ");
}

TEST(Race, FindsTheWinnerOfEachRangeInAThirdOfTheLaunches) {
  std::vector<std::vector<double>> truth(20, {1.1, 1.1, 1.1, 1.1, 1.1});
  truth[3] = {0.6, 0.6, 1.2, 1.5, 2};
  truth[7] = {2, 1.5, 1.2, 0.7, 0.7};
  truth[9] = {0.8, 0.8, 1.2, 0.9, 0.9};
  int right = 0;
  std::size_t launches = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    SimulatedRace race(truth, Reach::by_size, seed);
    right += gist_of(race.run()) == "3:0-512 7:8192-1048584" ? 1 : 0;
    launches += race.launches;
  }
  EXPECT_GE(right, 90);
  EXPECT_LT(launches / 100, (truth.size() + 1) * 10 / 3);
}

TEST(Race, ARuleStopsShortOfASizeAtWhichItLosesMuch) {
  const Rules rules = SimulatedRace({{4, 4, 0.7, 4, 4}}, Reach::by_size, 1).run();
  ASSERT_EQ(rules.size(), 1);
  // A straight line crosses 1 after a fifth of the way, which is a factor of 16.
  EXPECT_NEAR(static_cast<double>(rules[0].from), 2048 / 1.76, 200);
  EXPECT_NEAR(static_cast<double>(rules[0].to.value()), 2048 * 1.76, 600);
}

TEST(Race, AVariableWithoutRulesMustLoseNowhere) {
  std::map<std::string, int> choices;
  for (unsigned seed = 0; seed < 100; ++seed) {
    SimulatedRace race({{0.3, 0.3, 0.3, 0.3, 1.6}, {0.8, 0.8, 0.8, 1, 1}}, Reach::everywhere, seed);
    ++choices[gist_of(race.run())];
  }
  EXPECT_GE(choices["1:0-0"], 90) << testing::PrintToString(choices);
}

TEST(Race, LaunchesNothingOnceItsTimeIsSpent) {
  SimulatedRace race({{0.5, 0.5, 0.5, 0.5, 0.5}}, Reach::by_size, 0);
  EXPECT_TRUE(race.run(-1).empty());
  EXPECT_EQ(race.launches, 0);
  EXPECT_EQ(race.candidates().front().trial.outcome, "not tried");
}

// Two variants, of which the second takes `ratios` of the first's time.
ComparisonSet proof_with(const std::vector<double>& ratios) {
  std::vector<std::pair<Case, double>> before;
  std::vector<std::pair<Case, double>> after;
  for (std::size_t index = 0; index < ratios.size(); ++index) {
    before.emplace_back(sum_of(searched_sizes[index]), 1e-6);
    after.emplace_back(sum_of(searched_sizes[index]), 1e-6 * ratios[index]);
  }
  return compare_files(synthetic_results(before), synthetic_results(after), {"a", "b"}, {0.05});
}

TEST(Proof, ALossNarrowsARuleAndDropsAVariable) {
  const Rules rule{{"X", "a", "coll.allreduce", 4, 0, 1 << 20}};
  const Review whole = review(rule, proof_with({0.5, 1, 1, 0.5, 1}));
  EXPECT_TRUE(whole.is_proof);
  EXPECT_EQ(whole.rules, rule);

  const ComparisonSet split = proof_with({0.5, 1, 1.5, 1, 0.5});
  EXPECT_FALSE(review(rule, split).is_proof);
  EXPECT_EQ(gist_of(review(rule, split).rules), "a:0-129 a:32768-1048576");
  EXPECT_EQ(gist_of(review({{"Y", "b"}}, split).rules), "");
  EXPECT_EQ(gist_of(review({{"Y", "b"}, rule[0]}, split).rules), "b:0-0 a:0-129 a:32768-1048576");

  const Review nothing = review(rule, proof_with({1, 1, 1, 1, 1}));
  EXPECT_FALSE(nothing.is_proof);
  EXPECT_TRUE(nothing.rules.empty());
}

TEST(Proof, ALossBelowARuleDropsItAndIsNotTriedAgain) {
  const Rules rule{{"X", "a", "coll.allreduce", 4, 1024, 1 << 16}};
  const Review found = review(rule, proof_with({1.3, 1, 0.5, 0.5, 1}));
  EXPECT_FALSE(found.is_proof);
  EXPECT_TRUE(found.rules.empty());
}

std::string numbers_in(const RulesFile& file) {
  Words numbers;
  for (const std::string& line : split(file.text(), '\n'))
    append(numbers, split_at_blanks(line.substr(0, line.find('#'))));
  return join(numbers, " ");
}

TEST(RulesFiles, StartAtZeroAndLeaveOtherRankCountsAlone) {
  RulesFile file;
  file.set("bcast", 8, 100, 200, 3);
  EXPECT_EQ(numbers_in(file), "1 7 3 1 1 0 0 0 0 8 3 0 0 0 0 100 3 4 0 200 0 0 0 9 1 0 0 0 0");
}

TEST(RulesFiles, KeepOpenMpisSecondFormat) {
  const TemporaryFile own("rule-file-version-2\n1\n3\n1\n4\n2\n0 1 0 0\n512 4 0 0 16 # at once\n");
  const RulesFile file(own.path());
  EXPECT_EQ(numbers_in(file), "rule-file-version-2 1 3 1 4 2 0 1 0 0 512 4 0 0 16");
  EXPECT_THAT(file.text("# ours\n"), testing::StartsWith("rule-file-version-2\n# ours\n"));
}

TEST(RulesFiles, KeepWhatTheBaselineHas) {
  const TemporaryFile own("1 # one\r\n7\n1\n16 # ranks\n2\n0 6 2 0\n4096 3 0 8192\n");
  RulesFile file(own.path());
  file.set("bcast", 16, 0, 64, 1);
  EXPECT_EQ(numbers_in(file),
            "1 7 3 1 2 0 6 2 0 4096 3 0 8192 16 3 0 1 4 0 64 6 2 0 4096 3 0 8192 17 2 0 6 2 0 4096 "
            "3 0 8192");
  EXPECT_THAT(refusal_of([] { return RulesFile(TemporaryFile("1\n7\n").path()); }),
              HasSubstr("ends within"));
  EXPECT_THAT(refusal_of([] { return RulesFile(TemporaryFile("1\nbcast\n").path()); }),
              HasSubstr("line 2"));
}

TEST(SelectionFiles, GuardAnAlgorithmAndKeepTheRestOfTheTree) {
  SelectionFile file(Tree::algorithms, Json::parse(R"({"collective=scan": {"algorithm=own": {}},
    "collective=allreduce": {"comm_type=intra": {"algorithm=own": {}},
                             "comm_type=inter": {"algorithm=other": {}}}})"));
  ASSERT_TRUE(file.set("allreduce", {{"", "reduce_scatter_allgather", "", 4, 64, 1024}}, nullptr));
  const Json root = Json::parse(file.text());
  const Json own = Json::parse(R"({"algorithm=own": {}})");
  EXPECT_EQ(root["collective=scan"], own);
  const Json& by_ranks = root["collective=allreduce"];
  EXPECT_EQ(by_ranks["comm_size<=3"]["comm_type=intra"], own);
  EXPECT_EQ(by_ranks["comm_size=any"]["comm_type=intra"], own);
  EXPECT_EQ(by_ranks["comm_size<=4"], Json::parse(R"({
    "comm_type=intra": {
      "is_op_built_in=yes": {
        "avg_msg_size<=63": {"algorithm=own": {}},
        "avg_msg_size<=1023": {
          "count<pow2": {"algorithm=own": {}},
          "count=any": {"algorithm=MPIR_Allreduce_intra_reduce_scatter_allgather": {}}},
        "avg_msg_size=any": {"algorithm=own": {}}},
      "is_op_built_in=no": {"algorithm=own": {}}},
    "comm_type=inter": {"algorithm=other": {}}})"));
}

TEST(Tunables, UcxsLimitChangesOnlyOnTheMeasuredPaths) {
  const Words limits{"auto", "2048"};
  EXPECT_THAT(limits_by_path(limits, "intra:auto,inter:8K", true, false),
              ElementsAre("intra:2048,inter:8K"));
  EXPECT_THAT(limits_by_path(limits, "512", false, true),
              ElementsAre("intra:512,inter:auto", "intra:512,inter:2048"));
  EXPECT_THAT(
      limits_by_path(limits, "inter:auto", true, true),
      ElementsAre("intra:2048,inter:auto", "intra:auto,inter:2048", "intra:2048,inter:2048"));
}

TEST(Tunables, MpichListsItsAlgorithmsWithAndWithoutLineEnds) {
  EXPECT_THAT(values_described("Pick oneauto - Own (or a file)nb       - Force A Treesmp      - "
                               "Force itlong_one - Force it"),
              ElementsAre("auto", "nb", "smp", "long_one"));
  EXPECT_THAT(
      values_described("Pick one\nauto - Own (or a file)\nnb - Force it\nring2   - Force a - b"),
      ElementsAre("auto", "nb", "ring2"));
}

TEST(Tunables, ATriedValueMayHoldCommasOrBeEmpty) {
  EXPECT_THAT(parse_tries({"A=1, \"rc,self\",", "A=1,2"}).front().values,
              ElementsAre("1", "rc,self", "", "2"));
  EXPECT_THAT(refusal_of([] { parse_tries({"A="}); }), HasSubstr("needs values"));
}

}  // namespace

}  // namespace hopmark::tune
