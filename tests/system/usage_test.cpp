// What needs no launch: help, lists and bad input.

#include <fmt/format.h>

#include "harness.hpp"

namespace hopmark::test {
namespace {

class Usage : public SystemTest {};

TEST_F(Usage, HelpAndVersionNeedNoLauncher) {
  for (const std::string arguments :
       {"-h", "--help", "run --help", "list -h", "show --help", "compare -h", "doctor -h",
        "check -h", "switches -h", "scan -h", "report -h"}) {
    const Outcome help = shell("PATH= " + front_end() + " " + arguments);
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr("Example"));
    for (const std::string& line : split(help.out, '\n')) EXPECT_LE(text_width(line), 100) << line;
  }
  EXPECT_EQ(hopmark("--version").out, "hopmark " HOPMARK_VERSION "\n");
}

TEST_F(Usage, ListGivesAxesWithTheDefaultFirst) {
  const Json benchmarks = hopmark("list 'rma.*' --format json").json()["benchmarks"];
  ASSERT_EQ(benchmarks.size(), 4);
  EXPECT_EQ(benchmarks[1]["name"], "rma.many");
  EXPECT_EQ(benchmarks[1]["axes"]["op"], Json({"put", "accumulate", "get"}));
  EXPECT_EQ(benchmarks[1]["axes"]["count"].back(), 65536);
  EXPECT_THAT(hopmark("list").out, AllOf(HasSubstr("shmem.put"), HasSubstr("half the round trip")));
}

TEST_F(Usage, AListOfRanksPointsToTheAxis) {
  EXPECT_THAT(hopmark("run coll.bcast -n 2,4,8").err, HasSubstr("--set ranks=2,4,8"));
}

TEST_F(Usage, TheLayerCheckRefusesIncludesThatPointUpwardOrAcross) {
  const auto check_with = [](const std::string& file, const std::string& header) {
    return shell(
               fmt::format(
                   R"(rm -rf src; cp -r {0}/src . && echo '#include "{2}"' >>src/{1} && {0}/scripts/check-layers src)",
                   SOURCE_DIRECTORY, file, header))
        .status;
  };
  EXPECT_EQ(check_with("worker/engine/stages.cpp", "base/text.hpp"), 0);
  EXPECT_NE(check_with("common/base/text.cpp", "catalog/case.hpp"), 0);
  EXPECT_NE(check_with("worker/engine/stages.cpp", "store/reader.hpp"), 0);
  EXPECT_NE(check_with("front_end/commands/scan/view.cpp", "commands/report/page.hpp"), 0);
}

TEST_F(Usage, TheWalkThroughQuotesRealCode) {
  const std::string code =
      shell("cd " SOURCE_DIRECTORY "; find src tests -name '*.?pp' | xargs cat").out;
  const Words quoted = split(
      shell("sed -n '/^```cpp/,/^```$/{/^```/!p}' " SOURCE_DIRECTORY "/docs/adding-a-benchmark.md")
          .out,
      '\n');
  EXPECT_GT(quoted.size(), 30);
  for (const std::string& line : quoted) EXPECT_NE(code.find(line), std::string::npos) << line;
}

TEST_F(Usage, BadInputIsRefusedWithCauseAndRemedyAndLeavesNoFile) {
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"rnu", "Did you mean 'run'"},
      {"run p2p.pingpnog", "Did you mean 'p2p.pingpong'"},
      {"run --size 8", "Did you mean '--sizes'"},
      {"run p2p.pingpong --set mdoe=ready", "Did you mean 'mode'"},
      {"run p2p.pingpong --set mode=redy", "Did you mean 'ready'"},
      {"run p2p.pingpong --set op=put", "no chosen benchmark has the axis"},
      {"run p2p.pingpong --set stride=4", "Add --set layout=vector"},
      {"run p2p.pingpong --set peer=2", "-n 3"},
      {"run --sizes 4M:1", "reversed"},
      {"run --sizes ''", "empty"},
      {"run --sizes -8", "not a whole number"},
      {"run p2p.pingpong --sizes 900T", "of memory"},
      {"run p2p.pingpong --sizes 1:1G:+1", "limit of 100000"},
      {"run p2p.pingpong --sizes 1:50000:+1 --set mode=all", "limit of 100000"},
      {"run --launcher 'no-such-launcher -n 2'", "is not found"},
      {"run --launcher \"mpirun '\"", "quote"},
      {"run --mpi nonesuch", "This build has"},
      {"run -n 1", "2 ranks or more"},
      {"run p2p.pingpong --sizes 8 -n 9000", "--oversubscribe"},
      {"run --launches 0", "from 1"},
      {"run --budget nan", "seconds"},
      {"run --seed -1", "whole number"},
      {"run --env NOVALUE", "NAME=VALUE"},
      {"run --hosts=-oProxyCommand", "host names"},
      {"run --format yaml", "table, csv, json"},
      {"run --vary colour a b", "mpi, launcher, env.NAME and set.AXIS"},
      {"run --vary mpi openmpi,mpich", "2 to 64 values"},
      {"run --vary env.A 1 2 --env A=3", "contradict"},
      {"run --vary env.A 1 2 --vary env.B 1 2", "twice"},
      {"run --vary env.A 1 2 p2p.pingpong", "before --vary"},
      {"compare a b c", "See --help"},
      {"compare a b --threshold 5%", "without the % sign"},
      {"scan", "two hosts or more"},
      {"scan --hostfile nowhere", "Name a file of host names"},
      {"switches --sizes 4K", "Give a range"},
      {"check r.jsonl --limit limits.txt", "Name a file of limits"},
      {"run -o missing/r.jsonl", "No such file"},
      {"show missing.jsonl", "No such file"},
      {"show /dev/null", "holds no results"},
  };
  for (const auto& [arguments, message] : refusals) {
    const Outcome refused = hopmark(arguments);
    EXPECT_EQ(refused.status, 2) << arguments;
    EXPECT_THAT(refused.err, HasSubstr(message)) << arguments;
    EXPECT_EQ(refused.out, "") << arguments;
  }
  EXPECT_EQ(shell("ls").out, "");
}

}  // namespace
}  // namespace hopmark::test
