// `hopmark tune`, with slowdowns and faults that are planted.

#include <fmt/format.h>
#include <csignal>

#include "browser.hpp"
#include "commands/tune/rules_file.hpp"
#include "expectations.hpp"

namespace hopmark::test {

namespace {

class Tune : public MpiTest {
 protected:
  // Each send of 64 B is 20 µs slower, unless the variable FAULT has another value.
  static Outcome tune_slowed(const std::string& arguments) {
    return shell(
        fmt::format("FAULT=delay exec hopmark tune p2p.pingpong --sizes 64 --only --mpi {} --write "
                    "out -o t.jsonl --format json "
                    "--env LD_PRELOAD={} --env FAULT_BYTES=64 --env FAULT_CALL=Send {}",
                    GetParam(), faults_library(), arguments));
  }

  static std::map<std::string, std::string> outcomes_of(const Outcome& run) {
    std::map<std::string, std::string> outcomes;
    const Json all = run.json();
    for (const Json& candidate : all["candidates"])
      outcomes[candidate["value"]] = candidate["outcome"];
    return outcomes;
  }
};

FOR_ONE_LIBRARY(Tune);

TEST_P(Tune, WhatIsFastestButFailsIsNeverRecommended) {
  const Outcome bad = tune_slowed("--timeout 1 --try FAULT=corrupt,drop,crash,hang,no-start");
  EXPECT_EQ(bad.status, 1) << bad;
  EXPECT_EQ(bad.json()["settings"], Json::object());
  using testing::Pair;
  EXPECT_THAT(
      outcomes_of(bad),
      testing::ElementsAre(Pair("corrupt", "wrong"), Pair("crash", "crash"), Pair("drop", "wrong"),
                           Pair("hang", "hang"), Pair("no-start", "crash")));
  EXPECT_THAT(read_file("out/env.sh"), Not(HasSubstr("export")));
}

TEST_P(Tune, ASettingIsProvenWrittenAndShownAgain) {
  const Outcome run = tune_slowed("--try \"FAULT=it's \\$(off)\"");
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_EQ(run.json()["settings"], Json({{"FAULT", "it's $(off)"}}));
  EXPECT_EQ(run.json()["comparisons"][0]["verdict"], "faster");
  EXPECT_EQ(shell(". out/env.sh; echo \"$FAULT\"; ls -A out").out, "it's $(off)\nenv.sh\n");
  EXPECT_EQ(hopmark("show t.jsonl --format json").out, run.out);
  EXPECT_THAT(hopmark("show t.jsonl").out, HasSubstr("To apply them: . out/env.sh"));
  ASSERT_EQ(hopmark("report t.jsonl -o t.html").status, 0);
  EXPECT_THAT(read_file("t.html"), AllOf(HasSubstr("These settings make 1 of 1 case faster"),
                                         HasSubstr("The winner by size")));
  EXPECT_THAT(tune_slowed("--try FAULT=off").err, HasSubstr("out/env.sh exists"));
}

// Between 16 and 256 B the proof measures 64 B, which the search has not seen.
TEST_P(Tune, ALossBetweenTheSearchedSizesDropsTheSetting) {
  const Outcome run = shell(fmt::format(
      "FAULT_BYTES=256 FAULT_TO=256 exec hopmark tune p2p.pingpong --sizes 16,256 --only --mpi {} "
      "--write out -o t.jsonl "
      "--env LD_PRELOAD={} --env FAULT=delay --env FAULT_CALL=Send --try FAULT_ONLY_BYTES=64",
      GetParam(), faults_library()));
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("are best"), HasSubstr("did not hold"), HasSubstr("unproven: 64")));
}

TEST_P(Tune, BadInputIsRefusedAndAnInterruptKeepsWhatIsKnown) {
  EXPECT_THAT(tune_slowed("--try FAULT_BYTES=8").err, HasSubstr("what --env fixes"));
  EXPECT_THAT(hopmark("tune shmem.put --write out").err, HasSubstr("cannot be tuned"));
  EXPECT_FALSE(std::filesystem::exists("out"));

  const pid_t process = start("exec hopmark tune --write out -o t.jsonl --mpi " + GetParam());
  sleep(3);
  kill(process, SIGINT);
  EXPECT_THAT(finish(process).out, HasSubstr("Inconclusive"));
  EXPECT_THAT(hopmark("show t.jsonl").out,
              AllOf(HasSubstr("it was interrupted"), HasSubstr("candidates, in")));
  EXPECT_FALSE(std::filesystem::exists("out"));
}

class TuneEach : public MpiTest {};
FOR_EACH_LIBRARY(TuneEach, "mpi");

TEST_P(TuneEach, FindsItsOwnCandidatesAndKeepsToItsBudget) {
  const Outcome run = hopmark(
      "tune coll.allreduce --sizes 8 --budget 3 --format json --write out -o t.jsonl --mpi " +
      GetParam());
  if (run.err.find("knows no setting") != std::string::npos) GTEST_SKIP() << run.err;
  EXPECT_THAT(run.json()["candidates"].dump(), HasSubstr("recursive_doubling"));
  EXPECT_THAT(run.json()["candidates"].dump(), Not(HasSubstr("crash")));
}

// An algorithm that does not exist makes the call fail, which shows where its rule applies.
TEST_P(TuneEach, OpenMpiFollowsTheRulesFileAtEachBoundary) {
  if (dialect_of(GetParam()) != "openmpi") GTEST_SKIP() << "only Open MPI has such a file";
  tune::RulesFile rules;
  std::string expected;
  for (const auto& [name, number] : tune::tuned_collectives) {
    const std::string collective(name);
    const bool is_by_size = tune::has_rules_by_size(collective);
    rules.set(collective, 3, is_by_size ? 48 : 0, is_by_size ? std::optional(120) : std::nullopt,
              99);
    expected += collective + (is_by_size ? " on 3: 48 108\n" : " on 3: 36 48 108 120\n");
  }
  write_file("rules", rules.text());
  const Outcome probed = shell(
      fmt::format("OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 {}=1 {}=$PWD/rules {} "
                  "--oversubscribe -n 4 {}/tests/failing_calls_{} 36 48 108 120",
                  tune::dynamic_rules_variable, tune::rules_file_variable, launcher_of(GetParam()),
                  BUILD_DIRECTORY, GetParam()));
  EXPECT_EQ(probed.out, expected) << probed;
}

TEST_P(TuneEach, LongAForcedAlgorithmGivesWayToRulesThatOpenMpiReads) {
  if (dialect_of(GetParam()) != "openmpi") GTEST_SKIP() << "only Open MPI has such a file";
  const std::string variable = tune::algorithm_variable("allreduce");
  const Outcome run = shell(
      fmt::format("{0}=1 {1}=1 hopmark tune coll.allreduce --sizes 8,1K --only --try {1}=ignore "
                  "--mpi {2} --write 'a b' "
                  "-o t.jsonl --format json{3}",
                  tune::dynamic_rules_variable, variable, GetParam(), with_fault("FAULT=forced")));
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_EQ(run.json()["settings"][variable], "0");
  EXPECT_EQ(run.json()["rules"].size(), 1);
  EXPECT_EQ(run.json()["comparisons"].size(), 4);
  EXPECT_EQ(
      shell(". 'a b/env.sh'; grep -c '^ *0 1 4 0' \"$" + tune::rules_file_variable + "\"").out,
      "2\n");
  EXPECT_THAT(shell("OMPI_MCA_mca_base_param_files='a b/openmpi-mca-params.conf' " +
                    worker_of(GetParam()) + " --variables")
                  .out,
              HasSubstr(R"("coll_tuned_use_dynamic_rules","value":1)"));
}

using TuneSimulated = BrowserTest;

TEST_F(TuneSimulated, TheChoiceIsThatOfAnExhaustiveSearch) {
  if (!std::filesystem::exists(worker_of("simgrid"))) GTEST_SKIP() << "this build found no SimGrid";
  const std::string cases =
      "coll.allreduce --sizes 8 --mpi simgrid -n 8 --format json --force -o r.jsonl";
  const Json tuned = hopmark("tune --write out " + cases).json();
  ASSERT_EQ(hopmark("report r.jsonl -o page.html").status, 0);
  std::string values;
  for (const Json& candidate : tuned["candidates"]) {
    if (candidate["detail"].is_null() || candidate["outcome"] == "slower")
      values += " " + candidate["value"].get<std::string>();
  }
  double best_s = HUGE_VAL;
  for (const Json& result :
       hopmark("run " + cases + " --vary env.SMPI_COLL_ALLREDUCE" + values).results())
    best_s = std::min(best_s, result["time_s"].get<double>());
  EXPECT_GT(tuned["candidates"].size(), 10);
  EXPECT_EQ(tuned["settings"].size(), 1);
  EXPECT_LT(shell(". out/env.sh; hopmark run " + cases).results()[0]["time_s"], 1.02 * best_s);
  if (!has_browser()) GTEST_SKIP() << "the rest needs chromium";
  EXPECT_EQ(evaluate("page.html",
                     "return all('#card-1 tbody tr').filter((row) => row.offsetHeight).length;"),
            tuned["candidates"].size());
}

}  // namespace

}  // namespace hopmark::test
