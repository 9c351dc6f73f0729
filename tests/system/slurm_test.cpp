// A real Slurm, which each test starts.

#include <fmt/format.h>

#include "beds.hpp"
#include "expectations.hpp"

namespace hopmark::test {
namespace {

class Slurm : public MpiTest {
 protected:
  void SetUp() override {
    MpiTest::SetUp();
    if (shell(bed_check("ip slurmctld slurmd salloc munged")).status != 0)
      GTEST_SKIP() << "this needs root, Slurm and munge";
  }

  static Json hosts_in_order() {
    return dialect_of(GetParam()) == "openmpi" ? Json{"h3", "h2"} : Json{"h2", "h3"};
  }

  static std::string run_command() {
    return fmt::format(
        "hopmark run p2p.pingpong --mpi {} --sizes 8,64 --format json --force -o r.jsonl ",
        GetParam());
  }
};
FOR_EACH_LIBRARY(Slurm, "mpi");

TEST_P(Slurm, AnAllocationOfOneTaskIsEnough) {
  const Outcome run =
      shell(in_bed("slurm 1", "salloc -Q -n1 -c2 " + run_command() + "--launches 1"));
  expect_all_ok(run, 2);
  EXPECT_THAT(run.json()["provenance"][0]["launcher"].get<std::string>(),
              ContainsRegex("h1:2|h1,h1|HOSTFILE"));
}

TEST_P(Slurm, ALibraryWithoutItsLauncherGetsSrunAndItsPmi) {
  install_with_launcher("/nowhere/mpirun");
  const Outcome run =
      shell(in_bed("slurm 1", "salloc -Q -n2 srun -n1 bin/" + run_command() + "--launches 1"));
  expect_all_ok(run, 2);
  EXPECT_THAT(run.json()["provenance"][0]["launcher"].get<std::string>(),
              ContainsRegex("srun --mpi=pmi[x2]"));
}

TEST_P(Slurm, VariablesReachTheRanksAfterExportNone) {
  const auto run_with = [](const std::string& srun) {
    return shell(in_bed(
        "slurm 1",
        fmt::format(
            "salloc -Q -n2 env SLURM_EXPORT_ENV=NONE UCC_SEEN=1 {} --launches 1 --launcher '{}'",
            run_command(), srun)));
  };
  const Outcome run = run_with("srun -n 2");
  expect_all_ok(run, 2);
  EXPECT_THAT(run.err, Not(HasSubstr("did not pass")));
  EXPECT_THAT(run_with("srun -n 2 env -u UCC_SEEN").err, HasSubstr("did not pass UCC_SEEN"));
}

// As Spack builds Open MPI. Left to itself, this Slurm would sort the nodes, and fill the first.
TEST_P(Slurm, AnMpirunThatSaysToUseSrunGetsSrunAndTheNodesInTheirOrder) {
  shell(
      R"(printf '#!/bin/sh\necho Please use srun to launch.\nexit 2\n' >mpirun; chmod +x mpirun)");
  install_with_launcher("$PWD/mpirun");
  EXPECT_THAT(shell("bin/" + run_command()).err, HasSubstr("salloc"));
  const Outcome run = shell(in_bed("slurm 3", "salloc -Q -N3 --ntasks-per-node=2 bin/" +
                                                  run_command() + "--launches 1 --hosts h3,h2"));
  expect_all_ok(run, 2);
  EXPECT_EQ(run.results()[0]["hosts"], hosts_in_order());
}

TEST_P(Slurm, TheLibrarysLauncherKeepsToTheNodesThatAreNamed) {
  const Outcome run = shell(in_bed("slurm 3", "salloc -Q -N3 --ntasks-per-node=2 " + run_command() +
                                                  "--launches 1 --hosts h3,h2"));
  expect_all_ok(run, 2);
  EXPECT_EQ(run.results()[0]["hosts"], hosts_in_order());
}

TEST_P(Slurm, LongAStepThatHangsOrCrashesIsCancelledAndTheJobGoesOn) {
  for (const std::string fault : {"hang", "crash"}) {
    write_file("job", run_command() + "--launches 2 --timeout 1 --launcher 'srun -n2'" +
                          with_fault("FAULT_BYTES=64 FAULT_RANK=1 FAULT=" + fault) +
                          "\nstatus=$?; sleep 0.5; squeue --noheader --steps >steps; exit $status");
    const Outcome run = shell(in_bed("slurm 1", "salloc -Q -n2 bash job"));
    expect_struck(run, fault, fault == "hang" ? "no progress" : "on fire");
    EXPECT_EQ(run.results()[0]["launches"], 2);
    EXPECT_EQ(read_file("steps"), "");
  }
}

// At its time limit a job first gets no further steps, and then the signals that scancel sends.
TEST_P(Slurm, LongAJobThatRunsOutOfTimeKeepsItsResults) {
  for (const std::string ending :
       {"scontrol update job=$job EndTime=now", "scancel --full --signal=TERM $job"}) {
    shell(in_bed("slurm 1",
                 "rm -f r.jsonl; job=$(sbatch --parsable -n2 -t 5 -o job.out --wrap \"exec " +
                     run_command() +
                     "--launches 1000000 --launcher 'srun -n2'\")\n"
                     "until (($(grep -cs '\"launch\",' r.jsonl) + 0 > 1 || SECONDS > 30)); do "
                     "sleep 0.1; done\n" +
                     ending + "\nwhile [[ $(squeue --noheader) ]]; do sleep 0.2; done"));
    const Outcome shown = hopmark("show r.jsonl --format json");
    EXPECT_THAT(shown.err, HasSubstr("incomplete: it was interrupted")) << read_file("job.out");
    EXPECT_EQ(shown.results().size(), 2);
    for (const Json& result : shown.results()) EXPECT_EQ(result["status"], "ok");
  }
}

}  // namespace
}  // namespace hopmark::test
