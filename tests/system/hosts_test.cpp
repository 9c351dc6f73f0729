// Several hosts over TCP, each a network namespace.

#include <fmt/format.h>

#include "beds.hpp"
#include "expectations.hpp"

namespace hopmark::test {
namespace {

class Hosts : public MpiTest {
 protected:
  void SetUp() override {
    MpiTest::SetUp();
    if (shell(bed_check("ip tc")).status != 0)
      GTEST_SKIP() << "network namespaces need root and iproute2";
  }

  static std::string command(const std::string& arguments) {
    return fmt::format("hopmark {} --mpi {} --format json --force -o r.jsonl", arguments,
                       GetParam());
  }
  static Outcome on_hosts(const std::string& before, const std::string& arguments) {
    return shell(in_bed("hosts 4", before + "\n" + command(arguments)));
  }
  static Outcome scan(const std::string& before, const std::string& arguments = "") {
    return on_hosts(before, "scan --hosts 'h[1-4]' " + arguments);
  }

  static void expect_only_suspect(const Outcome& run, const Words& hosts,
                                  const std::string& status) {
    ASSERT_EQ(run.status, 1) << run;
    const Json suspects = run.json()["suspects"];
    ASSERT_EQ(suspects.size(), 1) << suspects;
    EXPECT_EQ(suspects[0]["kind"], hosts.size() == 1 ? "host" : "link");
    EXPECT_EQ(suspects[0]["hosts"], Json(hosts));
    EXPECT_EQ(suspects[0]["status"], status);
  }
};
FOR_EACH_LIBRARY(Hosts, "mpi");

// On two noisy cores a healthy link can stay half again as slow as the rest.
const std::string beyond_noise = "--threshold 200";

TEST_P(Hosts, APairCrossesTheNetworkAndSaysSo) {
  write_file("hosts.txt", "# ours\r\nh3 slots=8\r\n\r\nh2:8\r\n");
  // The other hosts lack the current directory.
  const Outcome run = shell(in_bed(
      "hosts 3",
      "mkdir -p /run/h1/only; echo 'mount -t tmpfs none /run/h1' | tee /run/h2.rc >/run/h3.rc; cp "
      "hosts.txt /run/h1/only; (cd /run/h1/only && " +
          command("run p2p.pingpong p2p.bandwidth --sizes 8,1M --launches 1 --hostfile hosts.txt") +
          "); bytes_sent h2 >sent"));
  expect_all_ok(run, 4);
  EXPECT_EQ(run.results()[0]["hosts"], Json({"h3", "h2"}));
  EXPECT_EQ(run.results()[0]["same_host"], false);
  EXPECT_FALSE(run.results()[0].contains("floor_s"));
  EXPECT_EQ(run.json()["provenance"][0]["ranks"][1]["host"], "h2");
  EXPECT_GT(std::stol(read_file("sent")), 4 << 20);
}

// The preloaded library ends a rank where a variable has not arrived whole.
TEST_P(Hosts, VariablesArriveBesideASitesOwnList) {
  write_file("probe.cpp", R"(#include <stdlib.h>
    #include <string.h>
    __attribute__((constructor)) void probe() {
      const char* value = getenv("UCC_SEEN");
      if (value == 0 || strcmp(value, "it's $x; y") != 0) _Exit(9);
    })");
  ASSERT_EQ(shell(CXX_COMPILER " -shared -fPIC probe.cpp -o probe.so").status, 0);
  expect_all_ok(
      on_hosts(
          R"(export OMPI_MCA_mca_base_env_list=SITE=1 UCC_SEEN="it's \$x; y")",
          "run p2p.pingpong --sizes 8 --launches 1 --hosts h2,h3 --env LD_PRELOAD=$PWD/probe.so"),
      1);
}

TEST_P(Hosts, TheDefaultPeersAreOneAtEachDistance) {
  const Outcome run = on_hosts(
      "",
      "run p2p.pingpong --sizes 8 --launches 1 --hosts h2,h1 --ranks-per-host 2 --oversubscribe");
  expect_all_ok(run, 2);
  EXPECT_EQ(run.results()[0]["same_host"], true);
  EXPECT_EQ(run.results()[1]["distance"], "other host");
  EXPECT_EQ(run.results()[1]["hosts"], Json({"h2", "h1"}));
  EXPECT_THAT(hopmark("show r.jsonl").out, HasSubstr("2 (other host)"));
}

TEST_P(Hosts, ALauncherThatIgnoresTheHostsIsFoundOut) {
  write_file("mpirun",
             "#!/bin/bash\n[[ $3 != -machinefile ]] || sed s/h3/h2/ $4 >hosts\nset -- "
             "\"${@//h3/h2}\"\nexec " +
                 launcher_of(GetParam()) + " \"${@/#\\/proc\\/*/hosts}\"\n");
  shell("chmod +x mpirun");
  install_with_launcher("$PWD/mpirun");
  const Outcome run =
      shell(in_bed("hosts 3", "bin/" + command("run p2p.pingpong --sizes 8 --hosts h1,h3")));
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err, HasSubstr("rank 1 was to run on h3, but the launcher put it on h2"));
}

TEST_P(Hosts, LongAMissingWorkerAndADeadHostAreNamed) {
  const Outcome run = on_hosts("echo 'mount -t tmpfs none " BUILD_DIRECTORY "/libexec' >/run/h2.rc",
                               "run p2p.pingpong --hosts h1,h2,h9 -n 3 --oversubscribe");
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.err,
              AllOf(HasSubstr("the worker is missing on h2"),
                    HasSubstr("the host h9 does not answer"), Not(ContainsRegex("(on|host) h1"))));
}

TEST_P(Hosts, AHealthyNetworkHasNoSuspect) {
  const Outcome run = scan("", beyond_noise);
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_EQ(run.json()["links"].size(), 6);
  EXPECT_EQ(run.json()["rounds"], 3);
}

TEST_P(Hosts, ASlowLinkIsNamed) {
  const Outcome run = scan("slow_link h2 h4 400mbit", beyond_noise);
  expect_only_suspect(run, {"h2", "h4"}, "slow");
  const Json link = run.json()["links"][4];
  EXPECT_EQ(link["a"], "h2");
  EXPECT_NEAR(link["bytes_per_s"], 45e6, 10e6);
  EXPECT_EQ(link["alone"], true);
}

TEST_P(Hosts, ASlowHostIsNamed) {
  expect_only_suspect(scan("slow_host h3 400mbit", beyond_noise + " --size 512K"), {"h3"}, "slow");
}

TEST_P(Hosts, LongAPairThatFailsIsNamedAndTheRestMeasured) {
  for (const auto& [fault, status] : std::map<std::string, std::string>{
           {"corrupt", "wrong"}, {"drop", "wrong"}, {"hang", "hang"}, {"crash", "crash"}}) {
    const Outcome run =
        scan("", beyond_noise + " --timeout 2" +
                     with_fault("FAULT_BYTES=1048576 FAULT_RANK=3 FAULT_PEER=1 FAULT=" + fault));
    expect_only_suspect(run, {"h2", "h4"}, status);
    const Json links = run.json()["links"];
    EXPECT_EQ(std::ranges::count_if(
                  links, [](const Json& link) { return link["bytes_per_s"].is_number(); }),
              5);
  }
}

TEST_P(Hosts, AHostThatCorruptsIsNamedFromASingleRound) {
  expect_only_suspect(scan("", beyond_noise + " --sample 1" +
                                   with_fault("FAULT=corrupt FAULT_BYTES=8 FAULT_RANK=2")),
                      {"h3"}, "wrong");
}

TEST_P(Hosts, ACrashThatDoesNotRecurIsStillAFinding) {
  // Only the first launch's h2 has the fault.
  const Outcome run =
      scan("echo '[ -e /run/once ] || export FAULT=crash; touch /run/once' >/run/h2.rc",
           beyond_noise + with_fault("FAULT_BYTES=8"));
  EXPECT_EQ(run.status, 1) << run;
  EXPECT_EQ(run.json()["suspects"].size(), 0);
  EXPECT_EQ(run.json()["links"].size(), 6);
  EXPECT_THAT(run.json()["mishaps"].at(0)["detail"].get<std::string>(),
              AllOf(HasSubstr("h2"), HasSubstr("on fire")));
}

TEST_P(Hosts, LongTuningTakesACollectiveBackFromHan) {
  if (dialect_of(GetParam()) != "openmpi") GTEST_SKIP() << "han is Open MPI's";
  const std::string variable = "OMPI_MCA_coll_tuned_allreduce_algorithm";
  const Outcome run =
      on_hosts(fmt::format("export OMPI_MCA_coll_han_priority=100 OMPI_MCA_mpi_yield_when_idle=1 "
                           "OMPI_MCA_coll_tuned_use_dynamic_rules=1 {}=1",
                           variable),
               fmt::format("tune coll.allreduce --sizes 8 --hosts h1,h2 -n 4 --oversubscribe "
                           "--write out --only --try "
                           "{}=recursive_doubling{}",
                           variable, with_fault("FAULT=forced")));
  ASSERT_EQ(run.status, 0) << run;
  EXPECT_EQ(run.json()["candidates"].at(0)["outcome"], "chosen") << run;
  EXPECT_THAT(read_file("out/env.sh"),
              AnyOf(HasSubstr("han_allreduce_dynamic_global_communicator_module=3"),
                    HasSubstr("han_priority=0")));
}

TEST_P(Hosts, LongACutLinkIsNamed) {
  expect_only_suspect(
      on_hosts("cut_link h2 h3", "scan --hosts 'h[2-4]' --timeout 1 " + beyond_noise), {"h2", "h3"},
      "hang");
}

}  // namespace
}  // namespace hopmark::test
