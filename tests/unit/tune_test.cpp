#include <random>

#include "base/clock.hpp"
#include "commands/tune/proof.hpp"
#include "commands/tune/race.hpp"
#include "commands/tune/rules_file.hpp"
#include "commands/tune/selection_file.hpp"
#include "commands/tune/tries.hpp"
#include "support.hpp"

namespace hopmark::tune {

namespace {

Case sum_of(std::int64_t size) {
  return {"coll.allreduce", {{"size", size}, {"mode", "blocking"}, {"ranks", 4}}};
}

const std::vector<std::int64_t> searched_sizes{8, 128, 2048, 32768, 524288};

// A library whose truth is known. A variant's time is the product of its rules' ratios, by size.
class SimulatedLibrary final : public Rounds {
 public:
  using Truth = std::map<std::string, std::vector<double>>;  // by value

  SimulatedLibrary(Truth truth, unsigned seed) : truth_(std::move(truth)), random_(seed) {
    results_.add(record::Run{.hopmark = "", .started = "", .command = {}, .may_stop_early = true});
    add_variant({}, "");
    for (CaseId id = 0; id < searched_sizes.size(); ++id) {
      const Case& which = goal.cases[id] = sum_of(searched_sizes[id]);
      goal.weights[id] = 1;
      results_.add(record::Planned{id, which.benchmark, which.axes});
    }
    for (int section = 0; section < 6; ++section) {
      results_.add(record::Section{
          "", section < 2 ? std::vector<CaseId>{0, 1, 2, 3, 4} : std::vector<CaseId>{0}});
    }
  }

  std::size_t add_variant(const Rules& rules, const std::string& /*label*/) override {
    results_.add(record::Setup{variants_.size(), variants_.size(), {}, "mpi", "", {}, {}});
    variants_.push_back(rules);
    return variants_.size() - 1;
  }

  // In one round of five, the machine places the ranks far apart, which doubles every time.
  bool measure(const Round& round) override {
    if (steady_seconds() > round.stop_at) return false;
    const double machine = random_() % 5 == 0 ? 2 : 1;
    for (const auto& [variant, cases] : round.cases) {
      record::Launch launch;
      launch.id = results_.launches.size();
      launch.setup = variant;
      launch.group = launch.round = rounds_;
      results_.add(launch);
      for (const CaseId id : cases) {
        record::Visit visit;
        visit.launch = launch.id;
        visit.case_id = id;
        visit.times_s = {1e-6 * machine * std::exp(std::normal_distribution(0.0, noise)(random_))};
        for (const record::Rule& rule : variants_[variant])
          visit.times_s[0] *= covers(rule, results_.cases[id]) ? truth_.at(rule.value)[id] : 1;
        results_.add(visit);
      }
    }
    ++rounds_;
    return true;
  }
  [[nodiscard]] const Results& results() const override { return results_; }

  Goal goal{{}, {}, 0.05, false};
  double noise = 0.02;

 private:
  Truth truth_;
  Results results_;
  std::vector<Rules> variants_;
  std::size_t rounds_ = 0;
  std::mt19937 random_;
};

// The candidates are numbered.
class SimulatedRace {
 public:
  SimulatedRace(const std::vector<std::vector<double>>& ratios, Reach reach, unsigned seed)
      : tunable_{"X", {}, "coll.allreduce", {}, reach} {
    SimulatedLibrary::Truth truth;
    for (const std::vector<double>& each : ratios) {
      candidates_.push_back({&tunable_, {"X", std::to_string(truth.size()), 0, ""}});
      truth[candidates_.back().trial.value] = each;
    }
    library_ = std::make_unique<SimulatedLibrary>(truth, seed);
  }

  Rules run(double budget_s = HUGE_VAL) {
    const Timetable timetable{steady_seconds(), budget_s};
    Race(*library_, library_->goal, {}, timetable).run(candidates_, {});
    return choose_rules(tunable_, candidates_, library_->goal);
  }

  [[nodiscard]] std::size_t launches() const { return library_->results().launches.size(); }
  [[nodiscard]] const std::vector<Candidate>& candidates() const { return candidates_; }

 private:
  Tunable tunable_;
  std::vector<Candidate> candidates_;
  std::unique_ptr<SimulatedLibrary> library_;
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
    launches += race.launches();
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
  EXPECT_EQ(race.launches(), 0);
  EXPECT_EQ(race.candidates().front().trial.outcome, "not tried");
}

Review proof_of(const Rules& rules, const SimulatedLibrary::Truth& truth, unsigned seed = 1,
                double noise = 0.005) {
  SimulatedLibrary library(truth, seed);
  library.noise = noise;
  const Cases cases(library.results());
  return Proof(library, library.goal, cases, rules).run(HUGE_VAL, HUGE_VAL).value();
}

const record::Rule by_size{"X", "a", "coll.allreduce", 4, 0, 1 << 20};
const record::Rule for_all{"Y", "b"};

TEST(Proof, ALossNarrowsARuleAndDropsAVariable) {
  const Review whole = proof_of({by_size}, {{"a", {0.5, 1, 1, 0.5, 1}}});
  EXPECT_EQ(whole.proven.size(), 1);
  EXPECT_EQ(whole.rules, Rules{by_size});

  const std::vector<double> split{0.5, 1, 1.5, 1, 0.5};
  EXPECT_TRUE(proof_of({by_size}, {{"a", split}}).proven.empty());
  EXPECT_EQ(gist_of(proof_of({by_size}, {{"a", split}}).rules), "a:0-129 a:32768-1048576");
  EXPECT_EQ(gist_of(proof_of({for_all}, {{"b", split}}).rules), "");
  const std::vector<double> gain{1, 0.8, 1, 1, 1};
  EXPECT_EQ(gist_of(proof_of({for_all, by_size}, {{"a", split}, {"b", gain}}).rules),
            "b:0-0 a:0-129 a:32768-1048576");
  EXPECT_EQ(gist_of(proof_of({for_all, by_size}, {{"a", gain}, {"b", split}}).rules),
            "a:0-1048576");

  const Review nothing = proof_of({by_size}, {{"a", {1, 1, 1, 1, 1}}});
  EXPECT_TRUE(nothing.proven.empty());
  EXPECT_TRUE(nothing.rules.empty());
}

TEST(Proof, NoSettingIsCreditedWithAnothersGain) {
  const std::vector<double> half(5, 0.5);
  EXPECT_EQ(gist_of(proof_of({for_all, by_size}, {{"a", {1, 1, 1, 1, 1}}, {"b", half}}).rules),
            "b:0-0");
  const Rules both = proof_of({for_all, by_size}, {{"a", {1, 0.8, 1, 1, 1}}, {"b", half}}).proven;
  ASSERT_EQ(both.size(), 2);
  EXPECT_NEAR(both[0].ratio.value(), 0.5, 0.01);
  EXPECT_NEAR(both[1].ratio.value(), 0.8, 0.02);
  EXPECT_THAT(both[1].best_case.value(), HasSubstr("size=128B"));
}

// The loss is too small for the early look, and lies within the first intervals.
TEST(Proof, GoesOnUntilEachIntervalRulesOutALoss) {
  int proven = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    EXPECT_TRUE(proof_of({for_all}, {{"b", {0.5, 1, 1, 1, 1.07}}}, seed, 0.04).proven.empty());
    proven += proof_of({for_all}, {{"b", {0.5, 1, 1, 1, 1}}}, seed, 0.04).proven.empty() ? 0 : 1;
  }
  EXPECT_GE(proven, 34);
}

TEST(Proof, ALossThatNoRuleCoversDropsTheRulesAndIsNotTriedAgain) {
  const Rules above{{"X", "a", "coll.allreduce", 4, 1024, 1 << 16}};
  const auto changed_by = [](double ratio) {
    return Change{
        verdict_of(ratio, {ratio, ratio}, 0.05), 1e-6, ratio, Interval{ratio, ratio}, 6, true, ""};
  };
  const std::map<CaseId, Change> changes{{0, changed_by(1.3)}, {1, changed_by(0.5)}};
  for (const Case& loser : {sum_of(8), Case{"p2p.pingpong", {{"size", 8}}}}) {
    const Review found =
        review(above, {{loser, sum_of(2048)}, 0.05, changes, {{"X", changes}}}, false);
    EXPECT_TRUE(found.proven.empty());
    EXPECT_TRUE(found.rules.empty());
  }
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
