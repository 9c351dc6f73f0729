// Messages in GPU memory. All but the last test run on the stand-in in tests/gpu.

#include <fmt/format.h>

#include "expectations.hpp"

namespace hopmark::test {

namespace {

const std::string stand_in_driver = BUILD_DIRECTORY "/tests/gpu/libcuda.so.1";

class GpuMemory : public MpiTest {
 protected:
  // `settings` are those of tests/gpu/stand_in.hpp and of faults/fault.hpp.
  static std::string on_stand_in(const std::string& settings = "") {
    std::string options = fmt::format(" --env LD_PRELOAD={}:{}", stand_in_driver, faults_library());
    for (const std::string& setting : split_at_blanks(settings)) options += " --env " + setting;
    return options;
  }

  // Returns how many are ok. All others must be unsupported, for a reason that `excuses` match.
  static std::size_t count_working(const Outcome& run, const std::string& excuses) {
    EXPECT_THAT(run.err, Not(HasSubstr("BROKEN")));
    std::size_t working = 0;
    for (const Json& result : judged(run)) {
      if (result["status"] == "ok") {
        ++working;
      } else {
        expect_failed(result, "unsupported", excuses);
      }
    }
    return working;
  }

  const std::string everything =
      "'p2p.*' 'rma.*' 'coll.*' --set count=4 --set depth=4 --oversubscribe";
  const std::string stated_causes =
      "no buffers|the CPU reads|Open MPI has no|lacks MPI 4|one integer|gives host memory|cold "
      "buffers";
};

FOR_EACH_LIBRARY(GpuMemory, "mpi");

TEST_P(GpuMemory, EveryBenchmarkWorksOrSaysWhyNot) {
  const Outcome run =
      measure(everything + " --sizes 72K --set memory=cuda,managed,pinned" + on_stand_in());
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_GT(count_working(run, stated_causes), 60);
  const Json origin = run.json()["provenance"][0];
  EXPECT_THAT(origin["gpu"].get<std::string>(),
              AllOf(HasSubstr("Stand-in GPU"), HasSubstr("CUDA 12.4")));
  EXPECT_EQ(origin["gpu_shared"], false);
}

TEST_P(GpuMemory, EveryWayToSendTakesMixedMemory) {
  const std::string mixed =
      " --sizes 64 --set memory=cuda --set peer_memory=host,cuda" + on_stand_in();
  EXPECT_GT(count_working(
                measure("p2p.pingpong p2p.bandwidth --set mode=all --set layout=all --set depth=4" +
                        mixed),
                stated_causes),
            60);
  EXPECT_GT(count_working(
                measure("rma.latency --set op=all --set sync=flush,fence --set window=all" + mixed),
                stated_causes),
            15);
}

TEST_P(GpuMemory, NoWindowOfOpenMpiLiesOnAGpuOnOneSideOnly) {
  if (dialect_of(GetParam()) != "openmpi") GTEST_SKIP() << "only Open MPI needs that";
  for (const auto& [sides, seen, unseen] :
       {std::tuple{"memory=host --set peer_memory=cuda", "on a GPU", "on the host"},
        {"memory=cuda --set peer_memory=host", "on the host", "on a GPU"}}) {
    const Outcome run =
        measure(fmt::format("rma.bandwidth --sizes 64 --set direction=all --set {}{}", sides,
                            on_stand_in("STAND_IN_WINDOWS=1")));
    EXPECT_EQ(run.results()[0]["status"], "ok");
    expect_failed(run.results()[1], "unsupported", "on one side only");
    EXPECT_THAT(run.err, AllOf(HasSubstr(seen), Not(HasSubstr(unseen))));
  }
}

TEST_P(GpuMemory, CorruptedAndDroppedTransfersFail) {
  const std::string cases =
      "p2p.pingpong p2p.bandwidth p2p.exchange rma.latency coll.allreduce coll.alltoall --sizes "
      "8,64 --set memory=cuda,managed";
  expect_struck(measure(cases + on_stand_in("FAULT_BYTES=64 FAULT=corrupt FAULT_OFFSET=20")),
                "wrong", "offset 20");
  expect_struck(measure(cases + on_stand_in("FAULT_BYTES=64 FAULT=drop")), "wrong", "offset 0");
  expect_struck(measure("p2p.pingpong --sizes 8,64 --set memory=cuda" +
                        on_stand_in("FAULT_BYTES=64 FAULT=corrupt FAULT_OFFSET=70")),
                "wrong", "outside the payload");
}

class OneGpuLibrary : public GpuMemory {};
FOR_ONE_LIBRARY(OneGpuLibrary);

TEST_P(OneGpuLibrary, WhatIsMissingIsNamedAndNeverACrash) {
  const std::string run = "p2p.pingpong --sizes 8 --set memory=";
  for (const auto& [settings, remedy] : {std::pair{"STAND_IN_GPUS=0", "finds no GPU"},
                                         {"CUDA_VISIBLE_DEVICES=-1", "leaves no GPU"},
                                         {"STAND_IN_UNAWARE=1", "not GPU-aware"},
                                         {"STAND_IN_RAW=MPI_Send", "touched the buffer"}}) {
    const Outcome alone = measure(run + "cuda" + on_stand_in(settings));
    EXPECT_EQ(alone.status, 2) << alone;
    expect_failed(alone.results()[0], "unsupported", remedy);
  }
  const Outcome beside = measure(run + "host,cuda,pinned" + on_stand_in("STAND_IN_UNAWARE=1"));
  EXPECT_EQ(beside.status, 0);
  EXPECT_EQ(count_working(beside, "not GPU-aware"), 2);

  const Outcome large = measure("p2p.pingpong --sizes 64M --set memory=cuda" +
                                on_stand_in("STAND_IN_FREE=100000000"));
  EXPECT_EQ(large.status, 2);
  EXPECT_THAT(large.err, HasSubstr("of GPU memory in each rank"));
  const Outcome crashed = measure("p2p.pingpong --sizes 64 --set memory=cuda" +
                                  on_stand_in("FAULT=crash FAULT_BYTES=64"));
  expect_failed(crashed.results()[0], "crash", "on fire");
}

TEST_P(OneGpuLibrary, RanksThatShareAGpuAreMarked) {
  const Outcome run =
      measure("p2p.pingpong --sizes 8 --set memory=cuda" + on_stand_in("CUDA_VISIBLE_DEVICES=1"));
  const Json origin = run.json()["provenance"][0];
  EXPECT_EQ(origin["gpu_shared"], true);
  EXPECT_THAT(origin["ranks"][0]["gpu_id"].get<std::string>(), testing::StartsWith("0101"));
  EXPECT_GT(run.results()[0]["floor_s"], 0.0);
}

TEST_P(OneGpuLibrary, CheckFlagsWhatIsSlowerThanStagingAndDoctorNamesSupport) {
  const auto staging_findings = [&](const std::string& settings) {
    EXPECT_EQ(hopmark("run p2p.pingpong --sizes 4K --set memory=host,cuda --launches 6 --force -o "
                      "r.jsonl --mpi " +
                      GetParam() + on_stand_in(settings))
                  .status,
              0);
    return hopmark("check r.jsonl --format json").json()["findings"];
  };
  EXPECT_THAT(staging_findings("STAND_IN_DELAY_US=100").dump(), HasSubstr(R"("rule":"staging")"));
  EXPECT_EQ(staging_findings("").size(), 0);
  EXPECT_THAT(hopmark("doctor --mpi " + GetParam() + on_stand_in()).out,
              HasSubstr("GPU memory: works"));
  EXPECT_THAT(hopmark("doctor --mpi " + GetParam() + on_stand_in("STAND_IN_UNAWARE=1")).out,
              HasSubstr("GPU memory: no; the library is not GPU-aware"));
}

TEST_P(OneGpuLibrary, ScanAndSwitchesTakeTheMemory) {
  const std::string scan = "scan -n 2 --size 4K --format json -o /dev/null --mpi " + GetParam();
  const auto latency_s = [&](const std::string& memory) -> double {
    return hopmark(scan + " --memory " + memory + on_stand_in("STAND_IN_DELAY_US=100"))
        .json()["links"][0]["latency_s"];
  };
  EXPECT_GT(latency_s("cuda"), 100e-6);
  EXPECT_LT(latency_s("pinned"), 50e-6);
  EXPECT_EQ(hopmark(scan + " --set memory=cuda" + on_stand_in("FAULT=drop FAULT_BYTES=4096"))
                .json()["suspects"][0]["status"],
            "wrong");
  const Outcome absent = hopmark(scan + " --memory cuda" + on_stand_in("STAND_IN_GPUS=0"));
  EXPECT_EQ(absent.status, 2);
  EXPECT_THAT(absent.err, HasSubstr("finds no GPU"));

  const std::string search =
      "switches --sizes 1K:32K --launches 5 --memory cuda --force -o s.jsonl --mpi " + GetParam();
  const Outcome found = hopmark(search + on_stand_in());
  EXPECT_EQ(found.status, 0) << found;
  EXPECT_THAT(found.out, AllOf(HasSubstr("rendezvous"), HasSubstr("memory=cuda")));
  EXPECT_EQ(hopmark(search + on_stand_in("STAND_IN_UNAWARE=1")).status, 2);
}

TEST_P(OneGpuLibrary, TheDropInsTakeOsusLettersAndShowReadsThemBack) {
  const auto axes_of = [&](const std::string& program) {
    const std::string folder = std::filesystem::path(worker_of(GetParam())).parent_path();
    const Outcome run =
        shell(fmt::format("OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 {} -n 2 env "
                          "LD_PRELOAD={} {}/osu/{} -m 8:8 >log",
                          launcher_of(GetParam()), stand_in_driver, folder, program));
    EXPECT_EQ(run.status, 0) << run;
    const Json axes = hopmark("show log --format json").results()[0]["axes"];
    return axes.value("memory", "") + " " + axes.value("peer_memory", "");
  };
  EXPECT_EQ(axes_of("osu_latency -d cuda D D"), "cuda ");
  EXPECT_EQ(axes_of("osu_bw H D"), "host cuda");
  EXPECT_EQ(axes_of("osu_put_latency M M"), "managed ");
  EXPECT_EQ(axes_of("osu_allreduce -d cuda"), "cuda ");
  EXPECT_EQ(axes_of("osu_alltoall -d managed"), "managed ");
}

TEST_P(GpuMemory, ARealGpuCarriesEveryBenchmark) {
  const Json trial = measure("p2p.pingpong --sizes 8 --set memory=cuda").results()[0];
  if (trial["status"] == "unsupported") GTEST_SKIP() << trial["detail"].get<std::string>();
  const Outcome run = measure(everything + " --sizes 8,1M --set memory=all");
  EXPECT_GT(count_working(run, stated_causes + "|touched the buffer|MPI_Win_"), 100);
}

}  // namespace

}  // namespace hopmark::test
