// `hopmark profile` and `run --like`, on applications whose calls are known.

#include <fmt/format.h>
#include <filesystem>
#include "beds.hpp"
#include "browser.hpp"
#include "commands/run/like.hpp"
#include "expectations.hpp"
#include "results/weights.hpp"
#include "store/reader.hpp"

namespace hopmark::test {
namespace {

using testing::Contains;
using testing::EndsWith;
using testing::Pair;

const std::string as_root = "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 ";

std::string application_of(const std::string& library) {
  return BUILD_DIRECTORY "/tests/known_calls_" + library;
}

std::string part_of(const std::string& library, const std::string& part) {
  return BUILD_DIRECTORY "/tests/more_calls_" + library + " " + part;
}

std::string profiling(const std::string& library, const std::string& program,
                      const std::string& options = "") {
  return fmt::format("{}hopmark profile --force -o p.jsonl {} -- {} -n 2 {}", as_root, options,
                     launcher_of(library), program);
}

class Profile : public MpiTest {
 protected:
  static Outcome profile(const std::string& argument = "", const std::string& options = "") {
    return shell(profiling(GetParam(), application_of(GetParam()) + " " + argument, options));
  }

  static Outcome profile_part(const std::string& part) {
    return shell(profiling(GetParam(), part_of(GetParam(), part)));
  }

  // In `script`, `job N PART` starts N ranks of more_calls.
  static Outcome profile_script(const std::string& script, const std::string& options = "--force") {
    write_file("script", fmt::format("job() {{ {} -n $1 {}; }}\n{}\n", launcher_of(GetParam()),
                                     part_of(GetParam(), "$2"), script));
    return shell(fmt::format("{}hopmark profile -o p.jsonl --mpi {} {} -- sh script", as_root,
                             GetParam(), options));
  }

  static Json shown() { return hopmark("show p.jsonl --format json").json(); }

  static double time_of(const std::string& call) {
    double time_s = 0;
    const Json all = shown();
    for (const Json& each : all["calls"])
      time_s += each["call"] == call ? each["time_s"].get<double>() : 0;
    return time_s;
  }

  // The benchmark and the axes of the case that `run --like` gives most weight.
  static std::string main_case_like() {
    const std::vector<record::Weight> weights = cases_like(*read_results("p.jsonl").profile(), 2);
    return weights.empty() ? "" : to_string(Case{weights[0].benchmark, weights[0].axes});
  }

  // "count/bytes", by call and mean size.
  using Totals = std::map<std::string, std::string>;
  static Totals totals() {
    Totals found;
    const Json all = shown();
    for (const Json& each : all["calls"]) {
      found[each["call"].get<std::string>() + " " + each["size"].dump()] =
          each["count"].dump() + "/" + each["bytes"].dump();
    }
    return found;
  }
};
FOR_EACH_LIBRARY(Profile, "mpi");

class ProfileCommand : public Profile {
 protected:
  static std::string kept_folder() {
    return std::string(trim(shell("ls -d .hopmark-profile-*").out));
  }

  // Of one job that has slept.
  static void expect_kept_and_gathered(const Outcome& run, int status) {
    EXPECT_EQ(run.status, status) << run;
    ASSERT_NE(kept_folder(), "") << run;
    EXPECT_THAT(run.err, ContainsRegex("hopmark profile --gather [^ ]*/" + kept_folder()));
    const Outcome gathered = hopmark("profile --gather " + kept_folder() + " -o p.jsonl");
    ASSERT_EQ(gathered.status, 0) << gathered;
    EXPECT_EQ(totals(), (Totals{{"MPI_Barrier 0", "2/0"}}));
    EXPECT_EQ(shown()["complete"], true);
  }
};
FOR_ONE_LIBRARY(ProfileCommand);

TEST_P(Profile, CountsAndBytesAreExact) {
  const Outcome run = profile();
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_EQ(run.out, "the sum is 2\n");
  EXPECT_THAT(run.err, ContainsRegex("MPI_Allreduce +8(.00)? B +2 +2000"));
  const std::map<std::string, std::string> expected{{"MPI_Allreduce 8", "2000/16000"},
                                                    {"MPI_Comm_split 0", "2/0"},
                                                    {"MPI_Comm_free 0", "2/0"},
                                                    {"MPI_Irecv 32768", "60/1966080"},
                                                    {"MPI_Isend 1000", "60/60000"},
                                                    {"MPI_Waitall 1000", "60/0"},
                                                    {"MPI_Send_init 200", "1/0"},
                                                    {"MPI_Recv_init 200", "1/0"},
                                                    {"MPI_Start 200", "10/1000"},
                                                    {"MPI_Wait 200", "10/0"},
                                                    {"MPI_Request_free 0", "2/0"},
                                                    {"MPI_Send 24", "60/1440"},
                                                    {"MPI_Recv 24", "60/1440"},
                                                    {"MPI_Send 0", "2/0"},
                                                    {"MPI_Allgather 12", "2/24"},
                                                    {"MPI_Win_allocate 0", "2/0"},
                                                    {"MPI_Win_fence 0", "3/0"},
                                                    {"MPI_Win_fence 56", "1/0"},
                                                    {"MPI_Get 56", "1/56"},
                                                    {"MPI_Win_free 0", "2/0"}};
  EXPECT_EQ(totals(), expected);
  const Json all = hopmark("show p.jsonl --format json").json();
  EXPECT_EQ(
      all["traffic"].dump(),
      R"([{"from":0,"to":1,"count":35,"bytes":31000},{"from":1,"to":0,"count":91,"bytes":31496}])");
  EXPECT_LT(number(all["time_s"]), 3 * all["run_s"].get<double>());
  EXPECT_EQ(shell("ls -A").out, ".err\n.out\np.jsonl\n");
}

TEST_P(Profile, TimesAreThoseOfTheCallsAndOtherPreloadedToolsStay) {
  ASSERT_EQ(shell("FAULT=linger FAULT_RANK=1 " +
                  profiling(GetParam(), "sh -c 'LD_PRELOAD=$LD_PRELOAD:" + faults_library() +
                                            " exec " + application_of(GetParam()) + "'"))
                .status,
            0);
  const Json all = hopmark("show p.jsonl --format json").json();
  const auto sums = std::ranges::find_if(
      all["calls"], [](const Json& each) { return each["call"] == "MPI_Allreduce"; });
  EXPECT_EQ((*sums)["count"], 2000);
  EXPECT_GT((*sums)["time_s"], 1000 * 199e-6);
}

TEST_P(Profile, TheApplicationsStatusPassesThrough) {
  EXPECT_EQ(profile("fail").status, 7);
  EXPECT_EQ(hopmark("show p.jsonl --format json").json()["status"], 7);
  const Outcome aborted = profile("abort");
  EXPECT_NE(aborted.status, 0);
  EXPECT_THAT(aborted.err, HasSubstr("incomplete"));
  EXPECT_EQ(hopmark("show p.jsonl").status, 1);
}

TEST_P(Profile, AProfilerThatCannotWorkDoesNoHarm) {
  const Outcome lost =
      shell(profiling(GetParam(), "env HOPMARK_PROFILE=/no/folder " + application_of(GetParam())));
  EXPECT_EQ(lost.status, 0);
  EXPECT_EQ(lost.out, "the sum is 2\n");
  EXPECT_THAT(lost.err,
              AllOf(HasSubstr("a rank cannot write /no/folder/"), Not(HasSubstr("static"))));
  EXPECT_FALSE(std::filesystem::exists("p.jsonl"));
  for (const std::string& other : libraries("mpi")) {
    if ((dialect_of(other) == "openmpi") == (dialect_of(GetParam()) == "openmpi")) continue;
    const Outcome foreign = profile("", "--mpi " + other);
    EXPECT_EQ(foreign.status, 0);
    EXPECT_EQ(foreign.out, "the sum is 2\n");
    EXPECT_THAT(foreign.err, HasSubstr("uses another library"));
    break;
  }
}

TEST_P(Profile, AProgramDoesNotFindTheFunctionsThatOnlyTheProfilerHas) {
  const Words all = libraries("mpi");
  const auto other = std::ranges::find(all, "hydra", dialect_of);
  if (other == all.end()) GTEST_SKIP() << "this needs MPICH's profiler";
  const Outcome run =
      shell(profiling(GetParam(), part_of(GetParam(), "asking"), "--mpi " + *other));
  if (run.out.starts_with("lacking")) GTEST_SKIP() << "the library may have those functions";
  EXPECT_EQ(run.out, "absent\nabsent\n") << run;
}

TEST_P(Profile, LargeCountCallsHaveTheirSizes) {
  const Outcome run = profile_part("large");
  if (run.out.starts_with("lacking")) GTEST_SKIP() << "the library has no large-count calls";
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_EQ(totals(), (Totals{{"MPI_Allreduce_c 128", "200/25600"},
                              {"MPI_Send_c 40", "1/40"},
                              {"MPI_Recv_c 40", "1/40"},
                              {"MPI_Alltoallv_c 24", "2/96"},
                              {"MPI_Bcast_c 5000000000", "2/10000000000"}}));
}

TEST_P(Profile, FilesAndCreationAreCountedOnceAndSoAreCallsThatFail) {
  ASSERT_EQ(profile_script("job 2 files; job 2 creation").status, 0);
  EXPECT_EQ(totals(), (Totals{{"MPI_File_open 0", "4/0"},
                              {"MPI_File_write_at_all 800", "2/1600"},
                              {"MPI_File_sync 0", "2/0"},
                              {"MPI_File_iread 80", "2/160"},
                              {"MPI_Wait 80", "2/0"},
                              {"MPI_File_close 0", "2/0"},
                              {"MPI_Comm_create_group 0", "2/0"},
                              {"MPI_Win_allocate_shared 0", "2/0"},
                              {"MPI_Win_free 0", "2/0"},
                              {"MPI_Comm_free 0", "2/0"}}));
}

TEST_P(Profile, APersistentCollectiveCountsEachStart) {
  const Outcome run = profile_part("persistent");
  if (run.out.starts_with("lacking")) GTEST_SKIP() << "the library has no persistent collectives";
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_THAT(totals(), AllOf(Contains(Pair(EndsWith("_Allreduce (persistent) 32"), "14/448")),
                              Contains(Pair(EndsWith("_Allreduce_init 32"), "2/0")),
                              Contains(Pair("MPI_Start 32", "14/0"))));
  EXPECT_EQ(time_of("MPI_Start") + time_of("MPI_Wait"), 0);
  EXPECT_EQ(main_case_like(),
            "coll.allreduce size=32 datatype=double mode=persistent ranks=2 groups=1");
}

TEST_P(Profile, AProgramOfSessionsNeedsNoInit) {
  const Outcome run = profile_part("sessions");
  if (run.out.starts_with("lacking")) GTEST_SKIP() << "the library has no sessions";
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_EQ(totals(), (Totals{{"MPI_Session_init 0", "2/0"},
                              {"MPI_Group_from_session_pset 0", "2/0"},
                              {"MPI_Comm_create_from_group 0", "2/0"},
                              {"MPI_Comm_create 0", "2/0"},
                              {"MPI_Send 24", "1/24"},
                              {"MPI_Recv 24", "1/24"},
                              {"MPI_Session_finalize 0", "2/0"},
                              {"MPI_Allreduce 8", "20/160"},
                              {"MPI_Comm_free 0", "4/0"}}));
  EXPECT_EQ(shown()["traffic"].dump(), R"([{"from":1,"to":0,"count":1,"bytes":24}])");
  EXPECT_EQ(shown()["complete"], true);
}

TEST_P(Profile, PollingACollectiveIsPollingAndWaitingIsItsOwnRequests) {
  ASSERT_EQ(profile_part("polling").status, 0);
  EXPECT_GT(time_of("MPI_Test"), 0.02);
  EXPECT_GT(time_of("MPI_Comm_idup"), 0.1);
  EXPECT_EQ(time_of("MPI_Wait"), 0);
}

TEST_P(ProfileCommand, RunLikeCountsThatAsPolling) {
  ASSERT_EQ(profile_part("polling").status, 0);
  const Outcome run = hopmark("run --like p.jsonl --launches 1 -o r.jsonl --mpi " + GetParam());
  ASSERT_EQ(run.status, 0) << run;
  const Results results = read_results("r.jsonl");
  EXPECT_GT(share_polling(results), 0);
  EXPECT_NEAR(share_polling(results), time_of("MPI_Test") / shown()["time_s"].get<double>(), 0.01);
}

TEST_P(Profile, TheTrueCauseIsNamedWhenNothingIsRecorded) {
  const Outcome bypassed = profile_part("handle");
  EXPECT_EQ(bypassed.status, 0);
  EXPECT_THAT(bypassed.err, HasSubstr("more_calls_" + GetParam() + " bypasses the profiler"));
  EXPECT_THAT(profile_part("nothing").err, HasSubstr("called neither MPI_Init"));
  EXPECT_THAT(shell(profiling(GetParam(), "true")).err,
              HasSubstr("true loaded no shared MPI library"));
  EXPECT_EQ(shell("ls -A").out, ".err\n.out\n");
}

TEST_P(ProfileCommand, SoIsItForKilledRanksAndStaticPrograms) {
  EXPECT_THAT(profile_script("job 1 killed").err,
              HasSubstr("no profile: no rank finished its report: 1 was killed"));
  EXPECT_THAT(profile_script("exit 3").err, HasSubstr("status 3 before any rank"));
  write_file("fixed.cpp", "int main() {}");
  if (shell(CXX_COMPILER " -static fixed.cpp -o fixed").status != 0)
    GTEST_SKIP() << "there is no static C library";
  EXPECT_THAT(shell(profiling(GetParam(), "./fixed")).err, HasSubstr("fixed is linked statically"));
}

TEST_P(ProfileCommand, AScriptGetsTheTimeOfAllItsJobs) {
  const Outcome run = profile_script("job 2 sleeping; job 1 sleeping; job 2 sleeping");
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.err, HasSubstr("in 3 jobs of up to 2 ranks"));
  const Json all = shown();
  EXPECT_EQ(all["complete"], true);
  EXPECT_GE(all["jobs_s"].get<double>(), 0.9);
  EXPECT_LT(all["jobs_s"].get<double>(), all["run_s"].get<double>());
}

TEST_P(ProfileCommand, AScriptIsIncompleteIfOneJobWasKilledOrUnseen) {
  EXPECT_THAT(profile_script("job 2 killed; job 2 creation").err,
              HasSubstr("incomplete: only 2 of 4 ranks reported"));
  EXPECT_EQ(hopmark("show p.jsonl").status, 1);
  EXPECT_THAT(profile_script("job 1 creation; job 1 handle").err,
              ContainsRegex("incomplete: [^ ]* bypasses"));
}

TEST_P(ProfileCommand, AFullDiskKeepsTheRanksFiles) {
  std::filesystem::create_symlink("/dev/full", "p.jsonl");
  const Outcome run = profile_script("job 2 sleeping");
  EXPECT_THAT(run.err, AllOf(HasSubstr("No space left"), HasSubstr("MPI_Barrier")));
  EXPECT_EQ(hopmark("profile --gather " + kept_folder() + " -o /dev/full").status, 2);
  std::filesystem::remove("p.jsonl");
  expect_kept_and_gathered(run, 2);
  EXPECT_EQ(shown()["status"], 0);
}

TEST_P(ProfileCommand, SoDoesALimitOnFilesAndAFailedApplicationKeepsItsStatus) {
  expect_kept_and_gathered(
      profile_script("job 2 sleeping; prlimit --pid $PPID --fsize=3000; exit 7",
                     "--label a=" + std::string(4000, 'a')),
      7);
}

TEST_P(ProfileCommand, ARankThatCannotWriteItsCountsLivesAndTheStatusSaysSo) {
  const Outcome run = profile_script(
      "job 1 lingering 2>&1 | cat >&2 &\n"
      "until file=$(grep -ls running $HOPMARK_PROFILE/process-*); do sleep 0.02; done\n"
      "rank=${file%-*}; prlimit --pid ${rank##*-} --fsize=0; touch go; wait");
  EXPECT_EQ(run.status, 2) << run;
  EXPECT_THAT(run.err, AllOf(HasSubstr("File too large"), HasSubstr("1 has a file that is cut off"),
                             Not(HasSubstr("signal"))));
}

TEST_P(ProfileCommand, AResultsFileThatTheApplicationReplacesIsNoLoss) {
  const Outcome run = profile_script("job 2 sleeping; rm p.jsonl; echo own >p.jsonl");
  EXPECT_EQ(shell("cat p.jsonl && rm p.jsonl").out, "own\n");
  expect_kept_and_gathered(run, 2);
}

TEST_P(ProfileCommand, WhatAKilledHopmarkLeavesCanBeGathered) {
  EXPECT_EQ(profile_script("job 2 sleeping; kill -KILL $PPID", "--label night=1").status, 137);
  EXPECT_THAT(hopmark("profile --gather .").err, HasSubstr("within it: " + kept_folder()));
  ASSERT_EQ(hopmark("profile --gather " + kept_folder() + " -o p.jsonl").status, 0);
  EXPECT_EQ(totals(), (Totals{{"MPI_Barrier 0", "2/0"}}));
  EXPECT_TRUE(shown()["status"].is_null());
  EXPECT_THAT(read_file("p.jsonl"), HasSubstr(R"("labels":{"night":"1"})"));
  EXPECT_THAT(hopmark("profile --gather " + kept_folder() + " -o p.jsonl").err,
              HasSubstr("exists"));

  ASSERT_EQ(shell("truncate -s -9 $(ls " + kept_folder() + "/process-*-* | head -1)").status, 0);
  const Outcome cut = hopmark("profile --gather " + kept_folder() + " -o cut.jsonl");
  EXPECT_EQ(cut.status, 1);
  EXPECT_THAT(cut.err, HasSubstr("only 1 of 2 ranks reported: 1 has a file that is cut off"));
}

TEST_P(ProfileCommand, RanksThatOutliveTheCommandKeepTheirFolder) {
  const Outcome run = profile_script(
      "(job 2 lingering; touch ended) &\n"
      "until grep -qs running $HOPMARK_PROFILE/process-*; do sleep 0.02; done");
  EXPECT_THAT(run.err, HasSubstr("still running"));
  write_file("go", "");
  ASSERT_TRUE(eventually([] { return std::filesystem::exists("ended"); }));
  expect_kept_and_gathered(run, 2);
}

TEST_P(ProfileCommand, WhatCannotWorkIsRefusedBeforeTheApplicationStarts) {
  for (const char* command : {"hopmark profile -o no/p.jsonl", "hopmark profile -o .",
                              "prlimit --fsize=0 hopmark profile -o p.jsonl"}) {
    EXPECT_EQ(shell(fmt::format("{} --mpi {} -- touch started", command, GetParam())).status, 2)
        << command;
  }
  EXPECT_EQ(hopmark("profile --mpi " + GetParam() + " -- ./absent").status, 2);
  EXPECT_EQ(hopmark("profile --gather . -- touch started").status, 2);
  EXPECT_EQ(shell("ls -A").out, ".err\n.out\n");
}

TEST_P(ProfileCommand, NoArgumentIsStoredOrPrinted) {
  std::filesystem::create_symlink(BUILD_DIRECTORY "/tests/more_calls_" + GetParam(), "s\"olvé r");
  const std::string program = "env A=hunter1 './s\"olvé r' creation Pwd=hunter2 -p hunter3";
  const Outcome run = shell(profiling(GetParam(), program + " 'Bearer hunter4'"));
  ASSERT_EQ(run.status, 0) << run;
  const std::string launcher = std::filesystem::path(launcher_of(GetParam())).filename();
  const Results results = read_results("p.jsonl");
  EXPECT_EQ(results.profile()->header.command, (Words{launcher, "s\"olvé r"}));
  EXPECT_EQ(results.setups.at(0).launcher, results.profile()->header.command);
  EXPECT_EQ(results.run->command,
            (Words{"hopmark", "profile", "--force", "-o", "p.jsonl", "--", launcher, "s\"olvé r"}));
  EXPECT_THAT(run.err + read_file("p.jsonl"), Not(HasSubstr("hunter")));

  EXPECT_THAT(hopmark("profile --mpi " + GetParam() + " -- 'mpirun -p hunter6'").err,
              HasSubstr("cannot start 'mpirun…'"));

  // Here the command does not come last, and the ranks' files stay.
  const Outcome kept = shell(fmt::format("hopmark profile {} hunter5 --mpi {} -o /dev/full",
                                         part_of(GetParam(), "creation"), GetParam()));
  EXPECT_THAT(kept.err + shell("cat " + kept_folder() + "/*").out,
              AllOf(HasSubstr(R"("type":"run")"), Not(HasSubstr("hunter"))));
}

TEST_P(ProfileCommand, TheApplicationGetsItsArgumentsAsTyped) {
  EXPECT_EQ(hopmark("profile --mpi " + GetParam() + " -- printf '<%s>' '[a,b]' '' '[]' -- -o").out,
            "<[a,b]><><[]><--><-o>");
}

TEST_P(Profile, FortransThreeBindingsAreCountedOnce) {
  const std::filesystem::path launcher = launcher_of(GetParam());
  const std::string compiler = launcher.parent_path() / ("mpifort" + launcher.extension().string());
  if (shell(compiler + " --version").status != 0) GTEST_SKIP() << compiler << " does not work";
  for (const char* binding : {"0", "1", "2"}) {
    const Outcome run =
        shell(fmt::format("{} -DBINDING={} {}/tests/applications/known_calls.F90 -o fortran && {}",
                          compiler, binding, SOURCE_DIRECTORY, profiling(GetParam(), "./fortran")));
    ASSERT_EQ(run.status, 0) << run;
    EXPECT_THAT(totals(), testing::ElementsAre(testing::Pair("MPI_Allreduce 32", "50/1600"),
                                               testing::Pair("MPI_Barrier 0", "2/0")))
        << binding;
  }
}

TEST_P(Profile, RanksOnOtherHostsReport) {
  if (shell(bed_check("ip")).status != 0)
    GTEST_SKIP() << "network namespaces need root and iproute2";
  const std::string hosts =
      dialect_of(GetParam()) == "openmpi" ? "--bind-to none -H h2,h3 " : "-ppn 1 -hosts h2,h3 ";
  // MPICH over TCP may hang while finalizing.
  shell(in_bed("hosts 3",
               profiling(GetParam(), hosts + "timeout 6 " + application_of(GetParam()) + " sums")));
  EXPECT_EQ(totals()["MPI_Allreduce 8"], "40000/320000");
}

class Like : public BrowserTest {
 protected:
  const std::string library = libraries("mpi").at(0);
};

TEST_F(Like, ASlowerLibrarySlowsTheApplicationAndThePageSaysSo) {
  ASSERT_EQ(shell(profiling(library, application_of(library) + " sums")).status, 0);
  const Outcome run = hopmark(fmt::format(
      "run --like p.jsonl --mpi {0} --launches 8 --format json -o r.jsonl --vary env.FAULT none "
      "delay --env FAULT_CALL=collectives --env LD_PRELOAD={1}/tests/libfaults_mpi_{0}.so",
      library, BUILD_DIRECTORY));
  ASSERT_EQ(run.status, 1) << run;
  EXPECT_EQ(run.json()["like"]["cases"][0]["benchmark"], "coll.allreduce");
  const Json prediction = run.json()["predictions"].at(0);
  EXPECT_EQ(prediction["verdict"], "slower");
  EXPECT_GT(prediction["low"], 1.5);
  EXPECT_THAT(hopmark("compare r.jsonl").out,
              testing::StartsWith("With FAULT=delay, the application of p.jsonl would spend"));
  EXPECT_THAT(hopmark("run --like r.jsonl").err, HasSubstr("holds no profile"));
  EXPECT_THAT(hopmark("run --like p.jsonl -o p.jsonl --force").err, HasSubstr("an input"));
  EXPECT_THAT(hopmark("compare p.jsonl p.jsonl").err, HasSubstr("application's profile"));

  if (!has_browser()) GTEST_SKIP() << "chromium is not on PATH";
  ASSERT_EQ(shell(profiling(library, application_of(library)) +
                  " && hopmark report p.jsonl r.jsonl -o p.html")
                .status,
            0);
  const Json page = evaluate("p.html",
                             "return {said: texts('#conclusions li'), bars: texts('#card-0 figure "
                             "text'), cells: all('#card-1 [aria-label=cell] rect').length};");
  EXPECT_THAT(page["said"].get<Words>(), AllOf(testing::Contains(HasSubstr("would spend")),
                                               testing::Contains(HasSubstr("on 2 ranks"))));
  EXPECT_THAT(page["bars"].get<Words>(), testing::Contains("MPI_Allreduce 8 B"));
  EXPECT_EQ(page["cells"], 4);
}

}  // namespace

}  // namespace hopmark::test
