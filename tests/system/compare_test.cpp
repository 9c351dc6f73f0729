// --vary, compare and doctor on real launches.

#include <fmt/format.h>

#include "harness.hpp"

namespace hopmark::test {
namespace {

class Comparing : public LibraryTest {
 protected:
  static Outcome vary(const std::string& arguments) {
    return hopmark("run p2p.pingpong --sizes 8,64 -o r.jsonl --force --format json " + arguments);
  }
  static std::string on_library() { return " --mpi " + GetParam(); }
};
FOR_ONE_LIBRARY(Comparing);

TEST_P(Comparing, AnInjectedSlowdownFailsTheGate) {
  const Outcome gate =
      vary("--launches 8 --vary env.FAULT '' slow" + on_library() + with_fault("FAULT_BYTES=64"));
  ASSERT_EQ(gate.status, 1) << gate;
  const Json comparisons = gate.json()["comparisons"];
  EXPECT_EQ(comparisons[1]["verdict"], "slower");
  EXPECT_EQ(comparisons[1]["variant"], "slow");
  EXPECT_GT(comparisons[1]["ratio"], 100);
  EXPECT_LT(number(comparisons[0]["ratio"]), 10);
  EXPECT_EQ(gate.results().size(), 4);

  const Outcome again = hopmark("compare r.jsonl --format json");
  EXPECT_EQ(again.status, 1);
  EXPECT_EQ(again.json()["comparisons"], comparisons);
  EXPECT_EQ(hopmark("compare r.jsonl --threshold 1000000 --format json").json()["threshold"],
            10000);
  EXPECT_THAT(hopmark("compare r.jsonl").out, HasSubstr("FAULT: unset -> slow"));
}

TEST_P(Comparing, VariantsTakeTheNamesThatTheyAreGiven) {
  const std::string launchers =
      fmt::format("--launches 1 --vary launcher '{0} -n 2' 'env A=b {0} -n 2'",
                  launcher_of(GetParam())) +
      on_library();
  EXPECT_EQ(vary(launchers + " --names plain,wrapped").results()[2]["variant"], "wrapped");
  EXPECT_THAT(hopmark("compare r.jsonl").out,
              ContainsRegex("wrapped (differs from|looks .* than) plain"));
  EXPECT_THAT(vary(launchers + " --names one").err, HasSubstr("--names needs 2 different names"));
  EXPECT_THAT(hopmark("compare r.jsonl " SOURCE_DIRECTORY "/tests/stored/many.jsonl").err,
              AllOf(HasSubstr("has the variants plain and wrapped"), HasSubstr("has no variants")));
}

// The stored file is from before reductions had the axis `datatype`.
TEST_P(Comparing, AStoredBaselineStillComparesAfterItsBenchmarkGainsAnAxis) {
  const Outcome now =
      hopmark("run coll.allreduce --sizes 8 --launches 2 --format json -o r.jsonl" + on_library());
  ASSERT_EQ(now.results()[0]["axes"]["datatype"], "int");
  const Json comparisons =
      hopmark("compare " SOURCE_DIRECTORY "/tests/stored/allreduce.jsonl r.jsonl --format json")
          .json()["comparisons"];
  ASSERT_EQ(comparisons.size(), 1);
  EXPECT_FALSE(comparisons[0]["axes"].contains("datatype"));
  EXPECT_GT(comparisons[0]["ratio"], 0.0);
}

TEST_P(Comparing, AVariantThatCorruptsIsMissing) {
  const Outcome gate = vary("--launches 1 --vary env.FAULT none other corrupt" + on_library() +
                            with_fault("FAULT_BYTES=64"));
  EXPECT_EQ(gate.status, 1) << gate;
  const Json comparisons = gate.json()["comparisons"];
  ASSERT_EQ(comparisons.size(), 4);
  EXPECT_EQ(comparisons[1]["verdict"], "unclear");
  EXPECT_EQ(comparisons[3]["verdict"], "missing");
}

TEST_P(Comparing, LibrariesAndLaunchersTakeTurns) {
  const Outcome libraries_run =
      vary("--launches 2 --unclear pass --vary mpi " + GetParam() + " " + libraries("mpi").front());
  ASSERT_LE(libraries_run.status, 1) << libraries_run;
  EXPECT_EQ(shell(R"(grep '"type":"launch"' r.jsonl | grep -o 'round":.' | tr -dc 0-9)").out,
            "0011");

  const Outcome launchers =
      vary(fmt::format("--launches 1 --vary launcher '{0} -n 2' 'env A=b {0} -n 2'",
                       launcher_of(GetParam())) +
           on_library());
  EXPECT_EQ(launchers.status, 3) << launchers;
  EXPECT_THAT(hopmark("compare r.jsonl").out, HasSubstr("launcher: "));
}

TEST_P(Comparing, FilesAndFoldersAreSides) {
  std::filesystem::create_directory("old");
  for (const char* rest : {"8,64 -o old/1.jsonl", "8,64 -o old/2.jsonl", "8 -o new.jsonl"}) {
    ASSERT_EQ(hopmark("run p2p.pingpong --launches 1" + on_library() + " --sizes " + rest).status,
              0);
  }
  write_file("old/README", "Measured on Monday.\n");
  write_file("osu.txt", "# OSU MPI Latency Test v7.4\n# Size  Latency (us)\n8  0.20\n");
  EXPECT_EQ(hopmark("show old --format json").results()[0]["launches"], 2);

  const Outcome vanished = hopmark("compare old new.jsonl --format json");
  EXPECT_EQ(vanished.status, 1);
  EXPECT_EQ(vanished.json()["comparisons"][1]["verdict"], "missing");
  const Outcome across = hopmark("compare osu.txt new.jsonl");
  EXPECT_EQ(across.status, 3);
  EXPECT_THAT(across.out, AllOf(HasSubstr("1 unclear"), HasSubstr("Measure both sides")));
  EXPECT_THAT(hopmark("compare new.jsonl").err, HasSubstr("no variants"));
  hopmark("run p2p.pingpong --launches 1 --sizes 8 --env TUNED=1 -o old/3.jsonl" + on_library());
  EXPECT_THAT(hopmark("show old").err, ContainsRegex("3.jsonl differs .* TUNED \\(1, not unset"));
}

TEST_P(Comparing, AFolderHoldsRepeatsOfOneMeasurement) {
  ASSERT_EQ(hopmark("run p2p.pingpong --sizes 8 --launches 1 -o r.jsonl" + on_library()).status, 0);
  const std::map<std::string, std::string> edits{
      {"hosts", R"(s/"host":"/&other-/)"},
      {"CPU", R"(s/"cpu":"/&other /)"},
      {"binding", R"(s/"cpus":"/&77,/)"},
      {"method", R"(s/,"method":3//)"},
      {"source", R"(1a{"type":"search","threshold":0.1})"}};
  for (const auto& [what, edit] : edits) {
    const Outcome shown = shell("mkdir -p d; cp r.jsonl d/1; sed " + join_command({edit}) +
                                " r.jsonl >d/2; hopmark show d");
    EXPECT_EQ(shown.status, 2) << what;
    EXPECT_THAT(shown.err, HasSubstr("d/2 differs from d/1 in its " + what));
  }
  EXPECT_THAT(shell("rm d/2; mkdir d/more; hopmark show d").err, HasSubstr("left out 1 subfolder"));
}

TEST_P(Comparing, LogsThatEndInACrashFailTheGate) {
  const std::string start = "# OSU MPI Latency Test v7.4\n# Size  Latency (us)\n8  0.20\n";
  shell("mkdir old new");
  for (int log = 0; log < 10; ++log) {
    const std::string whole = start + "4194304  700.00\n";
    write_file(fmt::format("old/{}", log), whole);
    write_file(fmt::format("new/{}", log),
               log == 4 ? whole : start + "Segmentation fault (core dumped)\n");
  }
  EXPECT_EQ(hopmark("compare old old").status, 0);
  const Outcome gate = hopmark("compare old new");
  EXPECT_EQ(gate.status, 1);
  EXPECT_THAT(gate.out, HasSubstr("new/0, line 4 tells of a crash"));
}

TEST_P(Comparing, ABusyProcessBesideOneRunGivesNoVerdict) {
  const std::string run = "hopmark run p2p.pingpong --sizes 8,64K --launches 6" + on_library();
  ASSERT_EQ(shell(run + " -o idle.jsonl").status, 0);
  const std::string hog =
      "taskset -c $(awk '/Cpus_allowed_list/ {print $2 + 0}' /proc/self/status) "
      "timeout 60 sh -c 'while :; do :; done' & ";
  ASSERT_EQ(shell(hog + run + " -o busy.jsonl; kill $!; wait").status, 0);
  const Outcome compared = hopmark("compare idle.jsonl busy.jsonl --format json");
  const Json changes = compared.json()["comparisons"];
  ASSERT_EQ(changes.size(), 2);
  for (const Json& change : changes) {
    // Noise can make the busy side the faster one, which no busy process explains.
    if (change["ratio"].get<double>() <= 1.05) continue;
    EXPECT_EQ(compared.status, 3);
    EXPECT_EQ(change["verdict"], "unclear");
    EXPECT_THAT(change["detail"].dump(), HasSubstr("other processes used the ranks' cores"));
  }
}

TEST_P(Comparing, ABudgetThatIsTooSmallIsSpentOnBothSidesOfTheSameCases) {
  const Outcome run = hopmark(
      "run p2p.pingpong --sizes 1:4000:+1 --budget 8 --vary env.SIDE a b --format json -o r.jsonl" +
      on_library());
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, ContainsRegex("does not fit 8 s.*--budget [0-9]+"));
  const Json changes = run.json()["comparisons"];
  const auto on_both =
      std::ranges::count_if(changes, [](const Json& each) { return !each["ratio"].is_null(); });
  EXPECT_GT(4 * on_both, std::ssize(run.results()));
  EXPECT_THAT(hopmark("compare r.jsonl").out, HasSubstr("0 slower, 0 faster, 0 same"));
}

TEST_P(Comparing, AVariantThatCannotStartIsNamed) {
  for (const std::string seed : {"1", "2", "3"}) {
    const Outcome run =
        vary("--seed " + seed + " --vary env.FAULT none no-start" + on_library() + with_fault(""));
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, AllOf(HasSubstr("the variant 'FAULT=no-start' does not start"),
                               HasSubstr("no such fabric")));
  }
}

TEST_P(Comparing, TheFloorLiesBesideTheSamples) {
  const Json run = measure("p2p.pingpong --sizes 8,1M").json();
  EXPECT_GT(run["floor"]["states"][0]["line_s"], 0.0);
  const double copy_s = (1 << 20) / run["floor"]["memcpy_bytes_per_s"].get<double>();
  EXPECT_GT(run["results"][1]["floor_s"], copy_s);
}

TEST_P(Comparing, TheDoctorNamesAWorkerThatCannotRun) {
  const Outcome doctor = hopmark("doctor --launcher false --format json" + on_library());
  EXPECT_EQ(doctor.status, 2);
  EXPECT_EQ(doctor.json()["workers"][0]["works"], false);
}

TEST_P(Comparing, ADifferenceInPlacementOrBuffersLeadsTheTable) {
  const std::string run = "run p2p.pingpong --sizes 8 --launches 1 --mpi " + GetParam();
  ASSERT_EQ(hopmark(run + " -o hot.jsonl").status, 0);
  ASSERT_EQ(hopmark(run + " -o cold.jsonl --set buffers=cold --set cache=64K").status, 0);
  ASSERT_EQ(hopmark(run + " -o more.jsonl -n 3 --oversubscribe").status, 0);
  const Outcome buffers = hopmark("compare hot.jsonl cold.jsonl");
  EXPECT_THAT(buffers.out + buffers.err, HasSubstr("buffers: hot -> cold"));
  EXPECT_THAT(hopmark("compare hot.jsonl more.jsonl").out, HasSubstr("binding: rank 0 on CPU"));
}

}  // namespace
}  // namespace hopmark::test
