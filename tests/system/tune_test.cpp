// `hopmark tune`, with slowdowns and faults that are planted.

#include <fmt/format.h>
#include <csignal>

#include "browser.hpp"
#include "commands/tune/algorithms.hpp"
#include "commands/tune/rules_file.hpp"
#include "expectations.hpp"

namespace hopmark::test {

namespace {

class Tune : public MpiTest {
 protected:
  // Each send of 64 B is 20 µs slower, unless the variable FAULT has another value.
  static Outcome tune_slowed(const std::string& arguments, const std::string& variables = "") {
    return shell(fmt::format(
        "{} FAULT=delay exec hopmark tune p2p.pingpong --sizes 64 --only --mpi {} --write "
        "out -o t.jsonl --format json "
        "--env LD_PRELOAD={} --env FAULT_BYTES=64 --env FAULT_CALL=Send {}",
        variables, GetParam(), faults_library(), arguments));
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
  EXPECT_LT(number(run.json()["rules"][0]["high"]), 0.5);
  EXPECT_EQ(shell(". out/env.sh; echo \"$FAULT\"; ls -A out").out, "it's $(off)\nenv.sh\n");
  EXPECT_EQ(hopmark("show t.jsonl --format json").out, run.out);
  EXPECT_THAT(hopmark("show t.jsonl").out, HasSubstr("To apply them: . out/env.sh"));
  ASSERT_EQ(hopmark("report t.jsonl -o t.html").status, 0);
  EXPECT_THAT(read_file("t.html"), AllOf(HasSubstr("These settings make 1 of 1 case faster"),
                                         HasSubstr("The winner by size")));
  EXPECT_THAT(tune_slowed("--try FAULT=off").err, HasSubstr("out/env.sh exists"));
}

TEST_P(Tune, EarlierSettingsAreNeverLost) {
  const std::string earlier = "export UCX_EARLIER=1\nexport UCX_UNUSED=out/mpich-algorithms.json\n";
  shell("mkdir out");
  write_file("out/env.sh", earlier);
  write_file("out/mpich-algorithms.json", "rules");
  const Outcome nothing = tune_slowed("--force --try NO_EFFECT=1 --threshold 50");
  EXPECT_EQ(nothing.status, 0) << nothing;
  EXPECT_THAT(nothing.err, HasSubstr("out keeps the settings that it has"));
  EXPECT_EQ(read_file("out/env.sh"), earlier);

  // The proof stands on those that the baseline has.
  const Outcome more = tune_slowed("--force --try FAULT=off", "UCX_EARLIER=1");
  EXPECT_EQ(more.json()["settings"], Json({{"FAULT", "off"}, {"UCX_EARLIER", "1"}})) << more;
  EXPECT_EQ(shell(". out/env.sh; echo $FAULT $UCX_EARLIER $UCX_UNUSED").out, "off 1\n");
  EXPECT_EQ(shell(". out/replaced-1/env.sh; echo $UCX_EARLIER; cat $UCX_UNUSED").out, "1\nrules");
}

TEST_P(Tune, TheSettingsAreToldThoughTheResultsCannotBeStored) {
  const Outcome run =
      shell(fmt::format("FAULT=delay hopmark tune p2p.pingpong --sizes 64 --only --try FAULT=off "
                        "--mpi {} --write out "
                        "-o /dev/full{}",
                        GetParam(), with_fault("FAULT_BYTES=64 FAULT_CALL=Send")));
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.out,
              AllOf(HasSubstr("FAULT=off"), HasSubstr("FAULT also"), HasSubstr("To apply them")));
  EXPECT_THAT(run.err, HasSubstr("cannot write /dev/full"));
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
  EXPECT_FALSE(std::filesystem::exists("t.jsonl"));

  const pid_t process =
      start("exec hopmark tune --write out -o t.jsonl >first 2>&1 --mpi " + GetParam());
  // The samples are stored as they come.
  EXPECT_TRUE(eventually([] { return shell("grep '\"group\":' t.jsonl").status == 0; }));
  EXPECT_THAT(hopmark("tune --force --write out").err, HasSubstr("another hopmark tune"));
  kill(process, SIGINT);
  finish(process);
  EXPECT_THAT(read_file("first"), HasSubstr("Inconclusive"));
  EXPECT_THAT(hopmark("show t.jsonl").out,
              AllOf(HasSubstr("it was interrupted"), HasSubstr("candidates, in")));
  EXPECT_FALSE(std::filesystem::exists("out"));
}

TEST_P(Tune, KillingItLeavesNoDraftBehind) {
  const pid_t process = start("exec hopmark tune --write out -o t.jsonl --mpi " + GetParam());
  EXPECT_TRUE(eventually([] { return shell("grep '\"group\":' t.jsonl").status == 0; }));
  EXPECT_FALSE(std::filesystem::is_empty("out"));
  kill(process, SIGKILL);
  finish(process);
  EXPECT_TRUE(eventually([&] { return processes_left().empty(); }));
  EXPECT_TRUE(std::filesystem::is_empty("out"));
}

class TuneEach : public MpiTest {};
FOR_EACH_LIBRARY(TuneEach, "mpi");

// With each launch half a second longer, its candidates alone would take four times the budget.
TEST_P(TuneEach, FindsItsOwnCandidatesAndKeepsToItsBudget) {
  write_file("slowly", "sleep 0.5; exec " + launcher_of(GetParam()) + " -n 2 \"$@\"");
  const Outcome run = hopmark(
      "tune coll.allreduce coll.bcast coll.reduce --sizes 8 --budget 3 --launcher 'sh slowly' "
      "--format json --write out -o t.jsonl --mpi " +
      GetParam());
  if (run.err.find("knows no setting") != std::string::npos) GTEST_SKIP() << run.err;
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.json()["candidates"].dump(),
              AllOf(HasSubstr("recursive_doubling"), HasSubstr("not tried"),
                    Not(HasSubstr("crash")), Not(HasSubstr("segmented_ring"))));
  EXPECT_LE(run.json()["launches"].get<int>(), 6);
}

TEST_P(TuneEach, AnAlgorithmThatMayBreakAProgramIsRefused) {
  const bool is_openmpi = dialect_of(GetParam()) == "openmpi";
  const Outcome run = hopmark(fmt::format(
      "tune coll.allreduce coll.allgatherv --sizes 8 --write out -o t.jsonl --mpi {} --try {}",
      GetParam(),
      is_openmpi ? "OMPI_MCA_coll_tuned_allreduce_algorithm=4"
                 : "MPICH_ALLGATHERV_INTRA_ALGORITHM=ring"));
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("'ring' is not known to be right for every legal call"));
  EXPECT_THAT(
      hopmark(
          fmt::format("tune coll.bcast --sizes 8 --write out -o t.jsonl --force --mpi {} --try {}",
                      GetParam(),
                      is_openmpi ? "OMPI_MCA_coll_tuned_bcast_algorithm_segmentsize=1000"
                                 : "MPIR_CVAR_IBCAST_INTRA_ALGORITHM=sched_smp"))
          .err,
      HasSubstr("tune never writes it"));
}

TEST_P(TuneEach, LongAForcedAlgorithmGivesWayToFilesThatTheLibraryReads) {
  const bool is_openmpi = dialect_of(GetParam()) == "openmpi";
  const std::string variable =
      tune::algorithm_variable(is_openmpi ? Dialect::openmpi : Dialect::hydra, "allreduce");
  // The site's own rules, which only a file of parameters names.
  write_file("site.rules", "1\n7\n1\n64\n1\n0 6 0 0\n");
  shell("echo \"coll_tuned_dynamic_rules_filename = $PWD/site.rules\" >site.conf");
  const std::string baseline =
      is_openmpi ? fmt::format("OMPI_MCA_mca_base_param_files=$PWD/site.conf {}=1 {}=1",
                               tune::dynamic_rules_variable, variable)
                 : variable + "=nb";
  const Outcome run = shell(
      fmt::format("{} hopmark tune coll.allreduce --sizes 8,1K --only --try {}=recursive_doubling "
                  "--mpi {} --write 'a b' -o t.jsonl --format json{}",
                  baseline, variable, GetParam(), with_fault("FAULT=forced")));
  if (run.err.find("knows no setting") != std::string::npos) GTEST_SKIP() << run.err;
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_EQ(run.json()["settings"][variable], is_openmpi ? "0" : "auto");
  ASSERT_EQ(run.json()["rules"].size(), 1);
  EXPECT_EQ(run.json()["rules"][0]["ranks"], 2);
  EXPECT_EQ(run.json()["comparisons"].size(), 4);
  const Json settings = run.json()["settings"];
  const std::string table = hopmark("show t.jsonl").out;
  for (const auto& [name, value] : settings.items()) EXPECT_THAT(table, HasSubstr(name + "="));
  if (!is_openmpi) {
    EXPECT_THAT(read_file("a b/mpich-algorithms.json"), HasSubstr("MPIR_Allreduce_allcomm_nb"));
    return;
  }
  EXPECT_THAT(shell(". 'a b/env.sh'; cat \"$" + tune::rules_file_variable + "\"").out,
              AllOf(HasSubstr(" 0 1 4 0\n"), HasSubstr(" 0 3 4 0\n"), HasSubstr(" 0 6 0 0\n")));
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
  EXPECT_LT(shell(". out/env.sh; hopmark run " + cases).results()[0]["time_s"].get<double>(),
            1.02 * best_s);
  if (!has_browser()) GTEST_SKIP() << "the rest needs chromium";
  EXPECT_EQ(evaluate("page.html",
                     "return all('#card-1 tbody tr').filter((row) => row.offsetHeight).length;"),
            tuned["candidates"].size());
}

}  // namespace

}  // namespace hopmark::test
