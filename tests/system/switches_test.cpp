#include "expectations.hpp"

namespace hopmark::test {
namespace {

class Switches : public MpiTest {
 protected:
  static Outcome search(const std::string& arguments) {
    return hopmark("switches --force -o s.jsonl --format json --mpi " + GetParam() + " " +
                   arguments);
  }

  static Json of_kind(const Outcome& run, const std::string& kind) {
    const Json all = run.json();
    Json found = Json::array();
    for (const Json& each : all["switches"]) {
      if (each["kind"] == kind) found.push_back(each);
    }
    return found;
  }
};
FOR_EACH_LIBRARY(Switches, "mpi");

TEST_P(Switches, TheRendezvousFollowsItsVariableToTheByte) {
  const std::string library = measure("p2p.pingpong --sizes 8").json()["provenance"][0]["library"];
  const bool is_openmpi = library.starts_with("Open MPI v4.1");
  if (!is_openmpi && !library.starts_with("MPICH 4.0"))
    GTEST_SKIP() << "the variables of " << library << " are not known";
  const std::string variable = is_openmpi ? "OMPI_MCA_btl_vader_eager_limit" : "UCX_RNDV_THRESH";
  const Outcome run = search("--sizes 0:64K --launches 5 --env " + variable + "=13579");
  ASSERT_EQ(run.status, 0) << run;
  const Json found = of_kind(run, "rendezvous");
  ASSERT_EQ(found.size(), 1) << run;
  // Open MPI's limit includes a header of 56 bytes.
  EXPECT_EQ(found[0]["size"], is_openmpi ? 13579 - 55 : 13579);
  EXPECT_EQ(found[0]["variable"], variable);

  const Json segments = run.json()["segments"];
  EXPECT_EQ(segments.size(), run.json()["switches"].size() + 1);
  EXPECT_EQ(segments.front()["from"], 0);
  EXPECT_EQ(segments.back()["to"], 65536);
  EXPECT_EQ(hopmark("show s.jsonl --format json").out, run.out);
  EXPECT_THAT(hopmark("show s.jsonl").out,
              AllOf(HasSubstr("wait for their receive"), HasSubstr("reach half")));
}

TEST_P(Switches, InjectedStepsAreFoundAndAreNoRendezvous) {
  const Outcome run =
      search("--sizes 500:1500 --threshold 100" +
             with_fault("FAULT=delay FAULT_CALL=Send FAULT_BYTES=777 FAULT_TO=1234"));
  ASSERT_EQ(run.status, 0) << run;
  const Json found = run.json()["switches"];
  ASSERT_EQ(found.size(), 2) << run;
  EXPECT_EQ(of_kind(run, "step"), found);
  EXPECT_EQ(found[0]["size"], 777);
  EXPECT_GT(found[0]["after_s"], 20e-6);
  EXPECT_EQ(found[1]["size"], 1235);
}

TEST_P(Switches, AStepThatFreshLaunchesLackIsNotReported) {
  // Only the two launches of the search get the delay.
  write_file("launch",
             "#!/bin/sh\necho >>count\n[ $(wc -l <count) -gt 2 ] || export FAULT=delay\nexec " +
                 launcher_of(GetParam()) + " -n 2 \"$@\"\n");
  std::filesystem::permissions("launch", std::filesystem::perms::owner_all);
  const Outcome run = search("--sizes 500:1500 --threshold 100 --launches 5 --launcher ./launch" +
                             with_fault("FAULT_CALL=Send FAULT_BYTES=777"));
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_THAT(run.out, HasSubstr("\"size\":776"));
  EXPECT_EQ(run.json()["switches"].size(), 0);
}

TEST_P(Switches, WrongDataIsAFinding) {
  for (const std::string fault : {"FAULT=corrupt", "FAULT=drop"}) {
    const Outcome run =
        search("--sizes 16:64 --launches 5" + with_fault(fault + " FAULT_BYTES=32"));
    EXPECT_EQ(run.status, 1) << run;
    EXPECT_THAT(run.err, HasSubstr("wrong data at 32 bytes"));
  }
}

}  // namespace
}  // namespace hopmark::test
