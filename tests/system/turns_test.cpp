// Variants that take turns while they stay alive, and what happens where they cannot.

#include <fmt/format.h>
#include <csignal>
#include <set>

#include "beds.hpp"
#include "expectations.hpp"
#include "store/reader.hpp"

namespace hopmark::test {
namespace {

class Turns : public MpiTest {
 protected:
  static std::string command(const std::string& arguments) {
    return fmt::format(
        "hopmark run p2p.pingpong --sizes 8,64 --unclear pass --format json --force -o r.jsonl "
        "--mpi {} {}",
        GetParam(), arguments);
  }
  static Outcome vary(const std::string& arguments) { return shell(command(arguments)); }

  static std::string launcher() { return launcher_of(GetParam()) + " -n 2"; }

  // The variants of each group of launches that took turns.
  static std::vector<std::set<std::size_t>> groups() {
    std::map<std::size_t, std::set<std::size_t>> by_number;
    for (const record::Launch& launch : read_results("r.jsonl").launches) {
      if (launch.group) by_number[*launch.group].insert(launch.setup);
    }
    std::vector<std::set<std::size_t>> all;
    all.reserve(by_number.size());
    for (const auto& [number, variants] : by_number) all.push_back(variants);
    return all;
  }

  static void expect_turns(const Outcome& run) {
    ASSERT_EQ(run.status, 0) << run;
    EXPECT_EQ(run.json()["schedule"], "turns") << run.err;
  }

  static void expect_launches(const Outcome& run, const std::string& reason) {
    ASSERT_LE(run.status, 1) << run;
    EXPECT_EQ(run.json()["schedule"], "launches");
    EXPECT_THAT(run.err, HasSubstr("cannot take turns: " + reason));
    EXPECT_THAT(read_file("r.jsonl"), HasSubstr(R"({"type":"no_turns","reason":")" + reason));
    for (const Json& result : run.results()) EXPECT_EQ(result["status"], "ok");
  }
};
FOR_EACH_LIBRARY(Turns, "mpi");

// Each side needs both cores to itself. Ranks that polled while they waited would disturb it.
TEST_P(Turns, AreTheDefaultAndOneSideDoesNotSlowTheOther) {
  const Outcome run = vary("--launches 3 --vary env.FAULT none delay" +
                           with_fault("FAULT_BYTES=64 FAULT_CALL=Send"));
  ASSERT_LE(run.status, 1) << run;
  EXPECT_EQ(run.json()["schedule"], "turns") << run.err;
  EXPECT_THAT(groups(), AllOf(testing::SizeIs(3), testing::Each(testing::ElementsAre(0, 1))));
  const Json changes = run.json()["comparisons"];
  EXPECT_LT(number(changes[0]["new_s"]), 10e-6);
  EXPECT_GT(number(changes[1]["ratio"]), 5);
}

TEST_P(Turns, AHangOrACrashOnEitherSideCostsOneCase) {
  for (const std::string values : {"none hang", "crash none"}) {
    const Outcome run = vary("--launches 2 --timeout 1 --vary env.FAULT " + values +
                             with_fault("FAULT_BYTES=64 FAULT_RANK=1"));
    ASSERT_EQ(run.results().size(), 4) << run;
    for (const Json& result : run.results()) {
      const bool is_struck = result["variant"] != "none" && result["axes"]["size"] == 64;
      EXPECT_EQ(result["status"], is_struck ? result["variant"] : Json("ok")) << result;
    }
    EXPECT_EQ(run.json()["comparisons"][0]["launches"], 2);
    EXPECT_THAT(run.err, Not(HasSubstr("cannot take turns")));
  }
}

TEST_P(Turns, KillingTheFrontEndLeavesNothingBehind) {
  const pid_t process = start("exec " + command("--launches 1000 --vary env.SIDE a b"));
  EXPECT_TRUE(eventually([] { return shell(R"(grep '"rank","launch":1' r.jsonl)").status == 0; }));
  kill(process, SIGKILL);
  finish(process);
  EXPECT_TRUE(eventually([&] { return processes_left().empty(); }));
}

TEST_P(Turns, WorkAcrossNodes) {
  if (shell(bed_check("ip")).status != 0) GTEST_SKIP() << "network namespaces need root";
  const Outcome run =
      shell(in_bed("hosts 3", command("--hosts h2,h3 --launches 2 --vary env.SIDE a b")));
  expect_turns(run);
  EXPECT_EQ(run.results()[0]["same_host"], false);
}

TEST_P(Turns, WorkUnderSlurm) {
  if (shell(bed_check("ip slurmctld slurmd salloc munged")).status != 0)
    GTEST_SKIP() << "this needs root, Slurm and munge";
  const std::string run = command("--launches 2 --vary env.SIDE a b");
  expect_turns(shell(in_bed("slurm 1", "salloc -Q -n2 " + run)));
  install_with_launcher("/nowhere/mpirun");
  const Outcome steps = shell(in_bed("slurm 1", "salloc -Q -n2 bin/" + run));
  expect_turns(steps);
  EXPECT_THAT(steps.json()["provenance"][0]["launcher"].get<std::string>(), HasSubstr("srun"));
}

class TurnsOnce : public Turns {};
FOR_ONE_LIBRARY(TurnsOnce);

TEST_P(TurnsOnce, FewAreAliveAndTheBaselineIsAlwaysAmongThem) {
  expect_turns(vary("--launches 1 --vary env.SIDE a b c d e f g h i"));
  EXPECT_THAT(groups(), AllOf(testing::SizeIs(2), testing::Each(testing::Contains(0)),
                              testing::Each(testing::SizeIs(testing::Le(7)))));
}

// The slow side's turn takes longer than the other may be silent.
TEST_P(TurnsOnce, WaitingIsNoHang) {
  const Outcome run = vary("--launches 1 --timeout 1 --vary env.FAULT none slow-start" +
                           with_fault("FAULT_START_MS=2500"));
  expect_turns(run);
  for (const Json& result : run.results()) EXPECT_EQ(result["status"], "ok");
}

TEST_P(TurnsOnce, OtherPlacementsAlternateTheirLaunches) {
  const std::string placements = fmt::format(
      "--launches 2 --vary launcher '{0} -bind-to core' '{0} -bind-to none'", launcher());
  expect_launches(vary(placements), "their ranks are placed differently");
  EXPECT_EQ(vary(placements + " --schedule turns").json()["schedule"], "turns");
}

// As a scheduler that gives the cores to one step at a time.
TEST_P(TurnsOnce, ALauncherThatQueuesTheSecondJobAlternatesThem) {
  const std::string queued =
      "--launches 2 --vary env.SIDE a b --launcher 'flock lock " + launcher() + "'";
  expect_launches(vary(queued), "one does not start while another is running");
  EXPECT_THAT(processes_left(), testing::IsEmpty());
}

TEST_P(TurnsOnce, AProgressThreadAlternatesTheLaunches) {
  expect_launches(vary("--launches 2 --vary env.FAULT none progress-thread" + with_fault("")),
                  "one of them uses CPU while it waits");
}

// Two ranks of 2 MiB fit, and four do not. Under a launcher of the user's, only the ranks can tell.
TEST_P(TurnsOnce, TooLittleMemoryAlternatesTheLaunches) {
  if (shell("unshare --mount true").status != 0) GTEST_SKIP() << "mount namespaces need root";
  write_file("short-of-memory",
             "sed 's/^MemAvailable.*/MemAvailable: 6000 kB/' /proc/meminfo >meminfo\n"
             "mount --bind meminfo /proc/meminfo && exec \"$@\"\n");
  const auto with_little_memory = [](const std::string& arguments) {
    return shell(fmt::format(
        "unshare --mount sh short-of-memory hopmark run p2p.pingpong --sizes 1M --unclear pass "
        "--format json --force -o r.jsonl --mpi {} --launches 2 --vary env.SIDE a b {}",
        GetParam(), arguments));
  };
  expect_launches(with_little_memory(""), "this node has too little memory for two of them");
  EXPECT_THAT(groups(), testing::IsEmpty());
  expect_launches(with_little_memory("--launcher '" + launcher() + "'"),
                  "a node has too little memory for them all");
}

TEST_P(TurnsOnce, TheScheduleCanBeForced) {
  const Outcome run = vary("--launches 2 --schedule launches --vary env.SIDE a b");
  EXPECT_EQ(run.json()["schedule"], "launches");
  EXPECT_THAT(groups(), testing::IsEmpty());
  EXPECT_THAT(run.err, Not(HasSubstr("cannot take turns")));
}

TEST_P(TurnsOnce, TheValuesOfAnAxisGetVerdicts) {
  for (const std::string schedule : {"turns", "launches"}) {
    const Outcome run = vary("--launches 6 --vary set.mode standard synchronous --schedule " +
                             schedule + with_fault("FAULT=delay FAULT_BYTES=64 FAULT_CALL=Ssend"));
    ASSERT_EQ(run.status, 1) << run;
    const Json changes = run.json()["comparisons"];
    ASSERT_EQ(changes.size(), 2);
    EXPECT_EQ(run.json()["schedule"], schedule);
    EXPECT_EQ(changes[1]["variant"], "synchronous");
    EXPECT_EQ(changes[1]["verdict"], "slower");
    EXPECT_GT(number(changes[1]["ratio"]), 3 * number(changes[0]["ratio"]));
    EXPECT_EQ(hopmark("compare r.jsonl --format json").json()["comparisons"], changes);
  }
  EXPECT_THAT(vary("--vary set.size 8 16").err, HasSubstr("both set size"));
}

TEST_P(TurnsOnce, AHistoryFollowsTheRatioOfTwoValues) {
  ASSERT_LE(vary("--launches 2 --vary set.mode standard synchronous").status, 1);
  shell(R"(sed 's/,"disturbed":true//' r.jsonl >before.jsonl)");
  EXPECT_THAT(hopmark("history before.jsonl --ratios-only").out,
              HasSubstr("the ratio of mode=synchronous to mode=standard"));

  shell(R"(sed '/"type":"visit"/s/}$/,"disturbed":true}/' before.jsonl >busy.jsonl)");
  const Outcome busy = hopmark("history busy.jsonl --ratios-only");
  EXPECT_EQ(busy.status, 3) << busy;
  EXPECT_THAT(busy.out, HasSubstr("busy.jsonl has no ratio that can be trusted"));

  vary("--launches 2 --vary set.mode standard synchronous" +
       with_fault("FAULT=drop FAULT_BYTES=64"));
  EXPECT_THAT(
      hopmark("history before.jsonl r.jsonl").out,
      testing::ContainsRegex("mode=synchronous, [^\n]*\n[^\n]*began to fail[^\n]*\n[^\n]*FAULT"));
}

TEST_P(TurnsOnce, AFailureCountsAtASizeThatAnotherValueForbids) {
  const Outcome run =
      hopmark("run p2p.partitioned --launches 1 --vary set.partitions 1 8 -o r.jsonl --mpi " +
              GetParam() + with_fault("FAULT=corrupt FAULT_BYTES=4"));
  if (hopmark("show r.jsonl").out.find("unsupported") != std::string::npos) GTEST_SKIP();
  for (const Outcome& each :
       {run, hopmark("compare r.jsonl --unclear pass"), hopmark("history r.jsonl")}) {
    EXPECT_EQ(each.status, 1) << each;
    EXPECT_THAT(each.out, HasSubstr("wrong"));
  }
}

class ShmemTurns : public Turns {};
FOR_EACH_LIBRARY(ShmemTurns, "shmem");

TEST_P(ShmemTurns, AreTheDefault) {
  const Outcome run = hopmark(
      "run shmem.put --sizes 8 --launches 2 --vary env.SIDE a b --unclear pass --format json -o "
      "r.jsonl --mpi " +
      GetParam());
  expect_turns(run);
}

}  // namespace
}  // namespace hopmark::test
