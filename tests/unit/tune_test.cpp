#include <random>

#include "commands/tune/rules.hpp"
#include "commands/tune/rules_file.hpp"
#include "support.hpp"
#include "synthetic.hpp"

namespace hopmark::tune {

namespace {

Case sum_of(std::int64_t size) {
  return {"coll.allreduce", {{"size", size}, {"mode", "blocking"}, {"ranks", 4}}};
}

const std::vector<std::int64_t> searched_sizes{8, 128, 2048, 32768, 524288};

// A race whose truth is known: each candidate's time over the baseline's, by size.
class SimulatedRace {
 public:
  SimulatedRace(const std::vector<std::vector<double>>& truth, bool has_rules, unsigned seed)
      : tunable_{"X", {}, "coll.allreduce", {}, has_rules}, random_(seed) {
    for (const std::int64_t size : searched_sizes) goal_.cases.push_back(sum_of(size));
    for (std::size_t index = 0; index < truth.size(); ++index)
      candidates_.push_back({&tunable_, {"X", std::to_string(index), 0, ""}});
    Samples baseline;
    for (std::size_t round = 1; round <= rounds_of_a_race; ++round) {
      for (std::size_t index = 0, turn = 0; index < truth.size(); ++index) {
        if (!candidates_[index].is_racing()) continue;
        if (turn++ % 6 == 0) launch({1, 1, 1, 1, 1}, baseline);
        launch(truth[index], candidates_[index].samples);
      }
      if (round == 1) launch({1, 1, 1, 1, 1}, baseline);
      judge_round(candidates_, baseline, goal_, round);
    }
  }

  [[nodiscard]] Rules rules() const { return choose_rules(tunable_, candidates_, goal_); }

  std::size_t launches = 0;

 private:
  // In one launch of five, the machine places the ranks far apart, which doubles every time.
  void launch(const std::vector<double>& ratios, Samples& samples) {
    const bool is_far = random_() % 5 == 0;
    ++launches;
    for (CaseId id = 0; id < ratios.size(); ++id) {
      samples[id].push_back(
          {std::log(ratios[id] * (is_far ? 2 : 1)) + std::normal_distribution(0.0, 0.03)(random_),
           is_far ? 200e-9 : 70e-9, launches});
    }
  }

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
    const SimulatedRace race(truth, true, seed);
    right += gist_of(race.rules()) == "3:0-512 7:8192-1048584" ? 1 : 0;
    launches += race.launches;
  }
  EXPECT_GE(right, 90);
  EXPECT_LT(launches / 100, (truth.size() + 1) * 10 / 3);
}

TEST(Race, AVariableWithoutRulesMustLoseNowhere) {
  std::map<std::string, int> choices;
  for (unsigned seed = 0; seed < 100; ++seed) {
    const SimulatedRace race({{0.3, 0.3, 0.3, 0.3, 1.6}, {0.8, 0.8, 0.8, 1, 1}}, false, seed);
    ++choices[gist_of(race.rules())];
  }
  EXPECT_GE(choices["1:0-0"], 90) << testing::PrintToString(choices);
}

// Two variants, of which the second takes `ratios` of the first's time.
ComparisonSet proof_with(const std::vector<double>& ratios) {
  std::vector<std::pair<Case, double>> before;
  std::vector<std::pair<Case, double>> after;
  for (std::size_t index = 0; index < ratios.size(); ++index) {
    before.emplace_back(sum_of(searched_sizes[index]), 1e-6);
    after.emplace_back(sum_of(searched_sizes[index]), 1e-6 * ratios[index]);
  }
  return compare_files(synthetic_results(before), synthetic_results(after), {"a", "b"}, 0.05);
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

std::string numbers_in(const RulesFile& file) {
  Words numbers;
  for (const std::string& line : split(file.text(), '\n'))
    append(numbers, split_at_blanks(line.substr(0, line.find('#'))));
  return join(numbers, " ");
}

TEST(RulesFiles, StartAtZeroCountAllRanksBlocksAndLeaveOtherRankCountsAlone) {
  RulesFile file;
  file.set("alltoall", 8, 100, 200, 3);
  EXPECT_EQ(numbers_in(file), "1 3 3 1 1 0 0 0 0 8 3 0 0 0 0 800 3 4 0 1600 0 0 0 9 1 0 0 0 0");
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
