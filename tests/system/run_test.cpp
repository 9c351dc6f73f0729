// `hopmark run` as a whole: launches, files, signals and set-ups that cannot measure.

#include <fmt/format.h>

#include <csignal>

#include "harness.hpp"

namespace hopmark::test {
namespace {

namespace fs = std::filesystem;

class Runs : public LibraryTest {
 protected:
  static std::string run(const std::string& arguments) {
    return "run --mpi " + GetParam() + " " + arguments;
  }

  // Starts a long run, and sends it the signal once it has measured something.
  static Outcome signal_during_run(int signal) {
    const pid_t process = start("exec hopmark " + run("p2p.pingpong --launches 1000 -o r.jsonl"));
    EXPECT_TRUE(
        eventually([] { return read_file("r.jsonl").find("\"visit\"") != std::string::npos; }));
    kill(process, signal);
    return finish(process);
  }
};
FOR_EACH_LIBRARY(Runs, "mpi");

TEST_P(Runs, ASecondRunLeavesTheFileOfTheFirstAlone) {
  const std::string command = run("p2p.pingpong --sizes 8 --launches 1000 --force -o r.jsonl");
  const pid_t first = start("exec hopmark " + command + " >first 2>&1");
  EXPECT_TRUE(
      eventually([] { return read_file("r.jsonl").find("\"visit\"") != std::string::npos; }));
  const Outcome second = hopmark(command);
  kill(first, SIGINT);
  finish(first);
  EXPECT_EQ(second.status, 2);
  EXPECT_THAT(second.err, HasSubstr("another run is writing r.jsonl"));
  EXPECT_EQ(hopmark("show r.jsonl --format json").results().at(0)["status"], "ok");
}

TEST_P(Runs, ShowPrintsWhatRunPrinted) {
  const Outcome measured = hopmark(run("p2p.pingpong --sizes 8,1K --launches 6 -o r.jsonl"));
  ASSERT_EQ(measured.status, 0) << measured;
  EXPECT_THAT(measured.out,
              AllOf(HasSubstr("half the round trip"), HasSubstr("medians of 6 launches")));
  EXPECT_THAT(measured.out + measured.err, Not(HasSubstr("\x1b")));
  EXPECT_EQ(hopmark("show r.jsonl").out, measured.out);

  const Json result = hopmark("show r.jsonl --format json").results()[0];
  EXPECT_EQ(result["launches"], 6);
  EXPECT_LE(number(result["low_s"]), number(result["time_s"]));
  EXPECT_GE(number(result["high_s"]), number(result["time_s"]));
  EXPECT_THAT(hopmark("show r.jsonl --format csv").out,
              testing::StartsWith("benchmark,size,mode,"));
}

TEST_P(Runs, TheDefaultSuiteFitsTheScreen) {
  const Outcome suite = hopmark(run("--launches 2"));
  ASSERT_EQ(suite.status, 0) << suite;
  EXPECT_THAT(suite.out,
              AllOf(HasSubstr("persistent"), HasSubstr("resized"), HasSubstr("cold"),
                    HasSubstr("rma.pingpong"), HasSubstr("pscw"), Not(HasSubstr("unsupported"))));
  EXPECT_EQ(suite.out.find("shmem.put") != std::string::npos,
            fs::exists(worker_of(GetParam(), "shmem")));
  EXPECT_THAT(suite.out.substr(suite.out.find("\nSummary\n")),
              ContainsRegex("latency .*peak bandwidth .*message rate .*allreduce .*problems "));
  EXPECT_THAT(suite.out, Not(HasSubstr("source=named")));
  std::istringstream lines(suite.out);
  for (std::string line; std::getline(lines, line);) EXPECT_LE(text_width(line), 100) << line;
  EXPECT_THAT(suite.err, ContainsRegex("hopmark-[0-9]{8}-[0-9]{6}.jsonl"));
}

TEST_P(Runs, TheFileTellsHowToRepeatTheRunButNoSecret) {
  const Outcome measured =
      shell("UCX_LOG_LEVEL=warn UCX_AUTH_KEY=hunter2a PRIVATE=hunter2b hopmark " +
            run("p2p.pingpong --sizes 8 --launches 1 --seed 42 -o r.jsonl --env COLOUR=blue "
                "--env API_TOKEN=hunter2c --env PROXY=http://me:hunter2d@proxy"));
  ASSERT_EQ(measured.status, 0) << measured;
  EXPECT_THAT(read_file("r.jsonl"),
              AllOf(HasSubstr(R"("seed":42)"), HasSubstr(R"("UCX_LOG_LEVEL":"warn")"),
                    HasSubstr(R"("COLOUR":"blue")"), HasSubstr(launcher_of(GetParam())),
                    HasSubstr(R"("cpus":")"), HasSubstr("steady_clock"), Not(HasSubstr("hunter2")),
                    Not(HasSubstr("PRIVATE"))));
}

TEST_P(Runs, TheSeedDecidesTheOrderOfVisits) {
  const auto first_visits = [](int seed) {
    hopmark(run(
        fmt::format("p2p.pingpong --sizes 1:1K --launches 1 -o r.jsonl --force --seed {}", seed)));
    return shell("grep visit r.jsonl | head -n 11 | grep -o 'case\":[0-9]*'").out;
  };
  const std::string order = first_visits(1);
  EXPECT_EQ(first_visits(1), order);
  EXPECT_NE(first_visits(2), order);
}

TEST_P(Runs, AnInterruptKeepsTheResultsAndLeavesNoProcess) {
  for (const int signal : {SIGINT, SIGTERM}) {
    fs::remove("r.jsonl");
    const Outcome stopped = signal_during_run(signal);
    EXPECT_EQ(stopped.status, 128 + signal);
    EXPECT_THAT(processes_left(), testing::IsEmpty());
    EXPECT_THAT(stopped.out, HasSubstr("incomplete: it was interrupted"));
    EXPECT_EQ(hopmark("show r.jsonl --format json").json()["complete"], false);
  }
}

TEST_P(Runs, AnInterruptLetsRanksFinishStarting) {
  write_file("rank", "#!/bin/sh\ntouch starting$$; sleep 0.5; rm starting$$; exec \"$@\"\n");
  fs::permissions("rank", fs::perms::owner_all);
  const pid_t process = start("exec hopmark " + run("p2p.pingpong -o /dev/null --launcher '" +
                                                    launcher_of(GetParam()) + " -n 2 ./rank'"));
  const auto is_starting = [] {
    return std::any_of(
        fs::directory_iterator("."), fs::directory_iterator(),
        [](const auto& entry) { return entry.path().filename().string().starts_with("starting"); });
  };
  ASSERT_TRUE(eventually(is_starting));
  kill(process, SIGINT);
  EXPECT_EQ(finish(process).status, 128 + SIGINT);
  EXPECT_FALSE(is_starting());
}

TEST_P(Runs, HungRanksEndWhenTheFrontEndIsKilled) {
  const pid_t process = start("exec hopmark " + run("p2p.pingpong --sizes 64 -o r.jsonl") +
                              with_fault("FAULT=hang FAULT_BYTES=64"));
  ASSERT_TRUE(
      eventually([] { return read_file("r.jsonl").find("\"rank\"") != std::string::npos; }));
  kill(process, SIGKILL);
  finish(process);
  EXPECT_TRUE(eventually([&] { return processes_left().empty(); }));
}

TEST_P(Runs, ShowOpensAKilledRun) {
  signal_during_run(SIGKILL);
  EXPECT_TRUE(eventually([&] { return processes_left().empty(); }));
  EXPECT_THAT(hopmark("show r.jsonl").out, HasSubstr("The run is incomplete"));
  EXPECT_FALSE(hopmark("show r.jsonl --format json").results().empty());
}

TEST_P(Runs, AnIncompleteRunIsAFindingThoughEveryCaseHasATime) {
  ASSERT_EQ(hopmark(run("p2p.pingpong --sizes 8 --launches 3 -o whole.jsonl")).status, 0);
  hopmark(run("p2p.pingpong --sizes 8 --launches 2 --vary env.SIDE a b -o sides.jsonl"));
  shell("head -n -1 whole.jsonl >killed.jsonl; head -n -1 sides.jsonl >killed-sides.jsonl");
  for (const char* command : {"show killed.jsonl", "check killed.jsonl", "report killed.jsonl",
                              "compare whole.jsonl killed.jsonl",
                              "compare killed.jsonl whole.jsonl", "compare killed-sides.jsonl"}) {
    EXPECT_EQ(hopmark(command).status, 1) << command;
  }
}

TEST_P(Runs, NoCommandOverwritesItsInput) {
  ASSERT_EQ(shell("mkdir d && hopmark " + run("p2p.pingpong --sizes 8 --launches 2 -o d/a.jsonl") +
                  " && ln -s d/a.jsonl soft && ln d/a.jsonl hard && echo localhost >hosts && "
                  "echo 'p2p.pingpong time<1s' >limits")
                .status,
            0);
  const std::string before = shell("cat d/a.jsonl hosts limits").out;
  for (const std::string& command :
       Words{"report d/a.jsonl -o d/a.jsonl", "report d/a.jsonl -o soft", "report soft -o hard",
             "report d -o d/../d/a.jsonl", "report d --limit limits -o limits",
             run("p2p.pingpong --hostfile hosts -o hosts"),
             run("p2p.pingpong --env RULES=limits -o limits")}) {
    const Outcome refused = hopmark(command + " --force");
    EXPECT_EQ(refused.status, 2) << command;
    EXPECT_THAT(refused.err, HasSubstr("an input of this command"));
  }
  EXPECT_EQ(shell("cat d/a.jsonl hosts limits").out, before);
  for (int time = 0; time < 2; ++time) EXPECT_EQ(hopmark("report d -o d/page.html").status, 0);
}

TEST_P(Runs, SecretsInALauncherReachNeitherTheFileNorThePage) {
  write_file("teller",
             "#!/bin/sh\nprintf '%990s%s\\n' x \"$MY_PASSWORD\" | tr ' ' . >&2\n"
             "echo \"using $MY_PASSWORD and ${PROXY#*me:}\" >&2\nexec \"$@\"\n");
  fs::permissions("teller", fs::perms::owner_all);
  const std::string launcher =
      "env 'MY_PASSWORD=hunter2-hunter3' 'MY_TOKEN=hunter4 hunter5' "
      "PROXY=http://me:hunter6/hunter7@proxy ./teller " +
      launcher_of(GetParam()) + " -n 2";
  const Outcome measured = hopmark(
      run("p2p.pingpong --sizes 8 --launches 1 -o r.jsonl --launcher " + join_command({launcher})));
  ASSERT_EQ(measured.status, 0) << measured;
  hopmark("report r.jsonl -o p.html");
  EXPECT_THAT(read_file("r.jsonl"), HasSubstr("using <redacted>"));
  EXPECT_THAT(read_file("r.jsonl") + read_file("p.html") + measured.out + measured.err,
              Not(HasSubstr("hunter")));
}

TEST_P(Runs, AFullDiskIsAnError) {
  const Outcome full = hopmark(run("p2p.pingpong --sizes 8 --launches 1 -o /dev/full"));
  EXPECT_EQ(full.status, 2);
  EXPECT_THAT(full.err, HasSubstr("No space left"));
  const Outcome mute = hopmark(run("p2p.pingpong --sizes 8 --launches 1 >/dev/full"));
  EXPECT_EQ(mute.status, 2);
  EXPECT_THAT(mute.err, HasSubstr("standard output"));
}

TEST_P(Runs, AnOldFileSurvivesUntilSomethingIsMeasured) {
  write_file("r.jsonl", "precious");
  const std::string small = "p2p.pingpong --sizes 8 --launches 1 -o r.jsonl";
  EXPECT_THAT(hopmark(run(small)).err, HasSubstr("--force"));
  EXPECT_EQ(hopmark(run(small + " --force --launcher false")).status, 2);
  EXPECT_EQ(read_file("r.jsonl"), "precious");
  EXPECT_EQ(hopmark(run(small + " --force")).status, 0);
  EXPECT_EQ(hopmark("show r.jsonl").status, 0);
}

TEST_P(Runs, ABudgetEndsTheRun) {
  const Outcome brief =
      hopmark(run("p2p.pingpong --sizes 8 --budget 2 --launches 100000 --format json"));
  ASSERT_EQ(brief.status, 0) << brief;
  EXPECT_THAT(brief.err, HasSubstr("the budget is spent"));
}

TEST_P(Runs, AUsersLauncherDecidesTheRanksAndMayTagLines) {
  write_file("tagger", "#!/bin/sh\n\"$@\" | sed -u 's/^/[1,0]<stdout>: /'\n");
  fs::permissions("tagger", fs::perms::owner_all);
  const Outcome tagged = measure(fmt::format(
      "p2p.pingpong --sizes 8 --set peer=2 --oversubscribe --env "
      "OMPI_MCA_rmaps_base_oversubscribe=1 "
      "--env PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe --launcher './tagger {} -n 3'",
      launcher_of(GetParam())));
  ASSERT_EQ(tagged.status, 0) << tagged;
  EXPECT_EQ(tagged.results()[0]["axes"]["peer"], 2);
}

TEST_P(Runs, HostsAreGivenToTheLauncher) {
  const Outcome local = measure("p2p.pingpong --sizes 8 --hosts localhost");
  ASSERT_EQ(local.status, 0) << local;
  EXPECT_THAT(local.json()["provenance"][0]["launcher"].get<std::string>(),
              ContainsRegex("localhost|HOSTFILE"));
}

TEST_P(Runs, ASetUpThatCannotMeasureIsRefused) {
  const auto expect_refusal = [](const std::string& prefix, const std::string& launcher,
                                 const std::string& cause) {
    const Outcome refused = shell(prefix + "hopmark " + run("p2p.pingpong -o r.jsonl " + launcher));
    EXPECT_EQ(refused.status, 2) << refused;
    EXPECT_THAT(refused.err, HasSubstr(cause));
    EXPECT_EQ(refused.out, "");
    EXPECT_FALSE(fs::exists("r.jsonl"));
  };
  const std::string own = launcher_of(GetParam());
  const std::string one_cpu =
      "taskset -c $(awk '/Cpus_allowed_list/ {print $2 + 0}' /proc/self/status) ";
  expect_refusal("", "--launcher '" + own + " -n 1'", "one rank");
  expect_refusal(one_cpu, "", "--oversubscribe");
  expect_refusal("", "--launcher \"" + own + " -n 2 " + one_cpu + "\"", "share a core");
  expect_refusal("", "--launcher 'sh -c \"echo no licence >&2; exit 3\"'", "no licence");
  if (GetParam() == "mpich" && fs::exists(worker_of("openmpi"))) {
    expect_refusal("", "--launcher '" + launcher_of("openmpi") + " -n 2'", "another library");
  } else if (GetParam() == "openmpi" && fs::exists(worker_of("mpich"))) {
    expect_refusal("", "--launcher '" + launcher_of("mpich") + " -n 2'", "another library");
  }
}

TEST_P(Runs, AWorkerRunsAlone) {
  const std::string alone =
      fmt::format("OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 {} -n 2 env ",
                  launcher_of(GetParam()));
  const Outcome sweep = shell(alone + worker_of(GetParam()) + " p2p.pingpong --sizes 1:4K");
  EXPECT_EQ(sweep.status, 0) << sweep;
  EXPECT_THAT(sweep.out, AllOf(HasSubstr("4 KiB"), HasSubstr("one launch")));

  std::string fault = with_fault("FAULT=hang FAULT_BYTES=64 FAULT_RANK=1");
  for (auto at = fault.find("--env"); at != std::string::npos; at = fault.find("--env"))
    fault.erase(at, 5);
  const Outcome hung =
      shell(alone + fault + " " + worker_of(GetParam()) + " p2p.pingpong --sizes 64 --timeout 1");
  EXPECT_NE(hung.status, 0);
  EXPECT_THAT(hung.err, HasSubstr("hang: p2p.pingpong size=64"));
  EXPECT_TRUE(eventually([&] { return processes_left().empty(); }));
  EXPECT_EQ(shell(worker_of(GetParam()) + " --help").status, 0);
}

TEST_P(Runs, AnInstallationCanBeMoved) {
  const Outcome moved = shell(CMAKE_PROGRAM " --install " BUILD_DIRECTORY
                                            " --prefix first >&2 && mv first 'new home' && "
                                            "'new home/bin/hopmark' " +
                              run("p2p.pingpong --sizes 8 --launches 1"));
  EXPECT_EQ(moved.status, 0) << moved;
  EXPECT_THAT(shell("'new home'/libexec/hopmark/" + GetParam() + "/osu/osu_bw -h").out,
              HasSubstr("--window-size"));
}

}  // namespace
}  // namespace hopmark::test
