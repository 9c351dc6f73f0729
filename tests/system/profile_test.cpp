// `hopmark profile` and `run --like`, on applications whose calls are known.

#include <fmt/format.h>
#include <filesystem>
#include "beds.hpp"
#include "browser.hpp"
#include "expectations.hpp"

namespace hopmark::test {
namespace {

const std::string as_root = "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 ";

std::string application_of(const std::string& library) {
  return BUILD_DIRECTORY "/tests/known_calls_" + library;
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

  // "count/bytes", by call and mean size.
  static std::map<std::string, std::string> totals() {
    std::map<std::string, std::string> found;
    const Json all = hopmark("show p.jsonl --format json").json();
    for (const Json& each : all["calls"]) {
      found[each["call"].get<std::string>() + " " + each["size"].dump()] =
          each["count"].dump() + "/" + each["bytes"].dump();
    }
    return found;
  }
};
FOR_EACH_LIBRARY(Profile, "mpi");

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
  EXPECT_LT(all["time_s"], 3 * all["run_s"].get<double>());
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
  EXPECT_THAT(lost.err, HasSubstr("linked statically"));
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
