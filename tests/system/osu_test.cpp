// The programs that stand in for OSU's.

#include "expectations.hpp"

namespace hopmark::test {
namespace {

class DropIn : public LibraryTest {
 protected:
  static std::string programs() {
    return std::filesystem::path(worker_of(GetParam())).replace_filename("osu/osu_");
  }
  static std::string launch(int ranks) {
    return "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 " + launcher_of(GetParam()) +
           " -n " + std::to_string(ranks);
  }
  static Outcome osu(const std::string& words, const std::string& fault = "") {
    const std::string preload =
        fault.empty() ? "" : " env LD_PRELOAD=" + faults_library() + " " + fault;
    return shell(launch(2) + preload + " " + programs() + words);
  }
};
FOR_EACH_LIBRARY(DropIn, "mpi");

TEST_P(DropIn, EachProgramPrintsATableThatShowReads) {
  const std::map<std::string, std::string> benchmarks{
      {"latency", "p2p.pingpong"},      {"bw", "p2p.bandwidth"},
      {"bibw", "p2p.bandwidth"},        {"mbw_mr", "p2p.bandwidth"},
      {"put_latency", "rma.latency"},   {"get_latency", "rma.latency"},
      {"allreduce", "osu_allreduce"},   {"alltoall", "osu_alltoall"},
      {"gatherv -l", "osu_gatherv"},    {"scatterv", "osu_scatterv"},
      {"allgatherv", "osu_allgatherv"}, {"alltoallv", "osu_alltoallv"},
      {"iallreduce", "osu_iallreduce"}, {"ibcast", "osu_ibcast"},
      {"ialltoall", "osu_ialltoall"}};
  for (const auto& [program, benchmark] : benchmarks) {
    const Outcome run = osu(program + " -m 4:64 -x 10 -i 100 H H");
    ASSERT_EQ(run.status, 0) << run;
    EXPECT_THAT(run.out, ContainsRegex("# OSU MPI.* Test \\(hopmark [0-9.]+\\)\n"));
    EXPECT_THAT(run.out, ContainsRegex("\n64        [ 0-9]{15}\\.[0-9]{2}[ \n]"));
    write_file("table.txt", run.out);
    const Json results = hopmark("show table.txt --format json").results();
    ASSERT_EQ(results.size(), 5) << program;
    EXPECT_EQ(results[4]["benchmark"], benchmark);
    EXPECT_EQ(results[4]["axes"].count("datatype"), 0);
  }
}

TEST_P(DropIn, InitPrintsItsOneLine) {
  write_file("init.txt", osu("init", "FAULT=slow-start").out);
  EXPECT_THAT(read_file("init.txt"),
              ContainsRegex("\nnprocs: 2, min: [0-9]+ ms, max: [0-9]+ ms, avg: [0-9]+ ms\n$"));
  EXPECT_GT(hopmark("show init.txt --format json").results().at(0)["time_s"], 0.69);
}

TEST_P(DropIn, FlagsMeanWhatTheyDoInOsu) {
  EXPECT_THAT(
      osu("latency -m 0:2 -c -z").out,
      ContainsRegex(
          "# Size       Avg Latency\\(us\\)        Validation  P50 Tail Lat\\(us\\).*P99.*\n"
          "0 .*Pass.*\n1 .*\n2 [ 0-9.]+Pass[ 0-9.]{54}\n$"));
  EXPECT_THAT(osu("bw --message-size 2 -W 8 -z75").out,
              ContainsRegex("window size: 8 .*P75 Tail BW\\(MB/s\\)\n1 .*\n2 [^\n]*\n$"));
  EXPECT_THAT(osu("get_latency -m 8:8 -w dynamic -s pscw", "FAULT=trace").err,
              AllOf(HasSubstr("Win_attach"), HasSubstr("Win_start"), HasSubstr("Get;")));
}

TEST_P(DropIn, TakesTheFlagsOfPeoplesScripts) {
  EXPECT_THAT(osu("allreduce --full --type mpi_float -m 8 -i 7 -M 7550136320").out,
              ContainsRegex(
                  "MPI_FLOAT.\n.*Min Latency.*Max Latency.*Iterations\n4 [ 0-9.]+ 7\n8 [^\n]*\n$"));
  EXPECT_THAT(osu("alltoall -m 1024 -i 5 -M 256").out, ContainsRegex("\n128 [^\n]*\n$"));
  EXPECT_THAT(osu("latency -m 4 -T all -i 5").out,
              ContainsRegex("MPI_CHAR.*\n1 .*MPI_INT.\n[^\n]*\n4 .*MPI_FLOAT.\n[^\n]*\n4 "));
  EXPECT_THAT(osu("mbw_mr -m 2 -p 1 -R 0 -b multiple").out,
              AllOf(HasSubstr("pairs: 1"), Not(HasSubstr("Messages"))));
  write_file("varied.txt", osu("mbw_mr -m 2 -V -i 5").out);
  EXPECT_EQ(hopmark("show varied.txt --format json").results().size(), 2 * 8);
}

// One of two ranks is kept in each call for 200 µs.
TEST_P(DropIn, AnAverageIsTheMeanOverTheRanks) {
  write_file("table.txt", osu("allreduce -m 8:8 -f -i 500 -x 10", "FAULT=linger FAULT_RANK=1").out);
  const Json result = hopmark("show table.txt --format json").results().at(0);
  EXPECT_GT(result["slowest_s"], 199e-6);
  EXPECT_LT(number(result["time_s"]), 0.9 * result["slowest_s"].get<double>());
}

TEST_P(DropIn, LongEverySynchronizationIsChecked) {
  for (const std::string sync : {"fence", "pscw", "flush_local"}) {
    for (const std::string program : {"put", "get"}) {
      const Outcome run =
          osu(program + "_latency -m 32:64 -i 20 -s " + sync, "FAULT=drop FAULT_BYTES=64");
      EXPECT_THAT(run.out, ContainsRegex("\n32 +[0-9.]+\n64 +nan +Fail\n")) << sync;
    }
  }
}

TEST_P(DropIn, ASumInANarrowerTypeFails) {
  for (const std::string type : {"mpi_char", "mpi_int", "mpi_float"}) {
    EXPECT_THAT(osu("allreduce -m 32:64 -i 20 -T " + type, "FAULT=narrow FAULT_BYTES=64").out,
                ContainsRegex("\n32 +[0-9.]+\n64 +nan +Fail\n"))
        << type;
  }
}

TEST_P(DropIn, TakesMoreRanksThanCoresWhereAllowed) {
  const Outcome run = shell(
      "OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe " +
      launch(4) + " " + programs() + "allreduce -m 8:8 -x 1 -i 4 --oversubscribe");
  EXPECT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.out, ContainsRegex("\n8 +[0-9.]+\n"));
}

TEST_P(DropIn, OtherFlagsAreRefusedByName) {
  const std::map<std::string, std::string> refused{
      {"latency -d rocm", "rocm"},        {"latency -W 2", "take -W"},
      {"bw --graph=tty", "take --graph"}, {"allreduce D D", "give -d cuda"},
      {"bw -m 8:4", "Raise MAX"},         {"bw -i 0", "-i needs"},
      {"bw -m", "needs a value"},         {"put_latency -s flsh", "Did you mean 'flush'"}};
  for (const auto& [words, cause] : refused) {
    const Outcome run = shell(programs() + words);
    EXPECT_EQ(run.status, 2) << words;
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
  const Outcome help = shell(programs() + "bw -h");
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("--window-size"));
}

TEST_P(DropIn, WrongDataFailsWithAndWithoutValidation) {
  for (const std::string flag : {"", " -c"}) {
    const Outcome run = osu("bw -m 32:128" + flag, "FAULT=corrupt FAULT_BYTES=64");
    EXPECT_NE(run.status, 0);
    EXPECT_THAT(run.out, ContainsRegex("\n64 +nan +Fail\n128 "));
    write_file("table.txt", run.out);
    EXPECT_EQ(hopmark("show table.txt --format json").results()[1]["status"], "wrong");
  }
  const std::string rare = "FAULT=corrupt FAULT_BYTES=64 FAULT_EVERY=701";
  EXPECT_THAT(osu("latency -m 64:64 -x 0 -i 1000 -c", rare).out, HasSubstr("Fail"));
}

}  // namespace
}  // namespace hopmark::test
