// Which imported tables are repeats, and which meet in a comparison.

#include <boost/algorithm/string/replace.hpp>

#include "commands/compare/comparison_set.hpp"
#include "logs.hpp"
#include "results/summary.hpp"
#include "store/counterparts.hpp"
#include "store/merge.hpp"

namespace hopmark {
namespace {

using LaunchCounts = std::vector<std::size_t>;

// A table below each of the texts.
std::string log_under(const Words& texts) {
  std::string log;
  for (const std::string& text : texts) log += text + "\n" + allreduce_table();
  return log;
}

LaunchCounts launches_in(const Results& results) {
  LaunchCounts launches;
  for (const Measurements& each : results.variants[0].cases)
    launches.push_back(summarize(each).launches);
  return launches;
}

LaunchCounts launches_under(const Words& texts) { return launches_in(imported(log_under(texts))); }

LaunchCounts launches_of_files(const Words& names) {
  std::map<std::string, std::string> logs;
  for (const std::string& name : names) logs[name] = allreduce_table();
  return launches_in(imported_folder(logs));
}

TEST(Repeats, AnyOtherTextAboveKeepsTablesApart) {
  const std::string run = "\n% mpiexec -n 4 osu_allreduce";
  for (const auto& [first, second] : std::vector<std::pair<std::string, std::string>>{
           {run, "% ml swap cray-mpich cray-mpich/8.1.30" + run},
           {run, "me@l1 ~ ❯ spack load openmpi" + run},
           {run, "(base) [me@l1 osu]$ . ./tuned.sh" + run},
           {run, "+ setenv FI_PROVIDER tcp" + run},
           {run, "root@l1:~# ip link set ib0 mtu 4092" + run},
           {run, run + " -i 5000"},
           {run + " | tee rc.txt", run + " | tee dc.txt"},
           {"me@l1:~/gcc$ mpirun -n 4 ./osu_allreduce", "me@l1:~/icx$ mpirun -n 4 ./osu_allreduce"},
           {"mpirun -n 4 gcc/osu_allreduce", "mpirun -n 4 icx/osu_allreduce"},
           {"mpirun -n 4 -f hosts1.txt osu_allreduce", "mpirun -n 4 -f hosts2.txt osu_allreduce"},
           {"mpirun -H n1:2,n2:2 osu_allreduce", "mpirun -H n1:2,n3:2 osu_allreduce"},
           {"srun -w nid[001200-001201] osu_allreduce", "srun -w nid[001300-001301] osu_allreduce"},
           {"mpirun -x A=1 \\\n osu_allreduce", "mpirun -x A=2 \\\n osu_allreduce"},
           {"flux run -N2 -n4 osu_allreduce", "flux run -N4 -n4 osu_allreduce"},
           {"srun --cpu-bind=mask_cpu:0x00000003 osu_allreduce",
            "srun --cpu-bind=mask_cpu:0x00010001 osu_allreduce"},
           {"mpirun -n 4 /opt/x-20250110/osu_allreduce",
            "mpirun -n 4 /opt/x-20260312/osu_allreduce"},
           {"firmware 20.31.2006", "firmware 20.28.2006"},
           {"keepalive time 10", "keepalive time 60"},
           {"[1]", "[64]"},
           {"Before the upgrade:", "After the upgrade:"},
           {"之前", "之后"},
           {"", "now without turbo"},
           {"UCX_TLS=tcp\nUCX_LOG=0", "UCX_LOG=0"},
           {"Loading impi/2021.10.0", "Loading impi/2021.11.0"},
           {"with 2021.10.1", "with 2021.12.1"},
           {"module load mpich/20240717", "module load mpich/20250210"},
           {"bind list:0:8:16", "bind list:1:9:17"},
           {"bind list:10:18:26:34", "bind list:11:19:27:35"},
           {"~/timings$ ./go --duration 5 2.0", "~/timings$ ./go --duration 5 2.1"},
           {"using 2 of 8 links", "using 4 of 8 links"},
           {"iter=100", "iter=500"},
           {"# off", "# on"},
           {"10 ms delay", "20 ms delay"},
           {"rc\nwith turbo", "rc"},
           {"run on 5 nodes 2026-01-05 10:00:00", "run on 8 nodes 2026-01-05 10:00:00"},
           {"rc Di 3. Mär 10:00:00 CET 2026", "ud Di 3. Mär 10:00:00 CET 2026"},
           {"2026年 3月 3日 rc 10:00:00", "2026年 3月 3日 ud 10:00:00"},
           {"[1700000000.12] [n1:77:0] ucp_context.c:9 UCX WARN device 'ib0' is not available", ""},
           {"[n1:4100] Warning: could not find environment variable UCX_TLS", ""},
           {"# with hugepages", "# without hugepages"},
           {"UCX_RNDV_THRESH=12345", "UCX_RNDV_THRESH=54321"},
           {"tried /opt/buffer_65536", "tried /opt/buffer_131072"},
           {"Run 4 ranks", "Run 8 ranks"},
           {"run 1, ppn 2", "run 2, ppn 4"},
           {"=== 2 ===", "=== 4 ==="},
           {"nodes: nid001234 nid001235", "nodes: nid001234 nid001299"},
           {"cn1\ncn2", "cn1\ncn1"},
           {"Transport: rc", "Transport: ud"},
           {"Open MPI 4.1.4", "Open MPI 4.1.5"},
           {"mlx5_0 port 1", "mlx5_0 port 2"},
           {"commit 4f2a9c1", "commit 77b01e3"},
           {"", "[1700000000.12] [n1:77:0] ucp_context.c:9 UCX WARN device 'ib0' is not available"},
           {"n1:7:7 [0] NCCL INFO Using network IB", "n1:9:9 [0] NCCL INFO Using network Socket"},
           {"n1:7:7 [0] NCCL INFO NCCL_BUFFSIZE set by environment to 4100",
            "n1:7:7 [0] NCCL INFO NCCL_BUFFSIZE set by environment to 8100"}}) {
    const std::string log = log_under({first, second});
    const Results results = imported(log);
    EXPECT_EQ(launches_in(results), LaunchCounts({1, 1})) << log;
    EXPECT_THAT(join(results.notes, ""), HasSubstr("--pool")) << log;
    EXPECT_EQ(launches_in(imported(log, Pooling::all)), LaunchCounts{2}) << log;
  }
}

TEST(Repeats, DatesJobsProcessesAndCountersDoNot) {
  for (const Words& texts : std::vector<Words>{
           {"Mon Jan  5 23:59:58 CET 2026", "Tue Jan  6 00:00:11 CET 2026"},
           {"rc on Wed 31 Dec 2025 11:59:01 PM UTC", "rc on Thu 01 Jan 2026 12:00:09 AM UTC"},
           {"rc 2026-01-05T10:00:00.123+01:00", "rc 2026-02-11T09:30:07.9+01:00"},
           {"Mo 5. Jan 23:59:58 CET 2026", "Di 3. Mär 00:00:11 CET 2026"},
           {"rc lun. 05 janv. 2026 10:00:00 CET", "rc mer. 01 avril 2026 09:30:07 CEST"},
           {"sáb 03 ene 2026 10:00:00 CET", "mié 01 abr 2026 09:30:07 CEST"},
           {"pon, 5 sty 2026, 10:00:00 CET", "śro, 1 kwi 2026, 09:30:07 CEST"},
           {"Пн 05 янв 2026 10:00:00 MSK", "Ср 01 апр 2026 09:30:07 MSK"},
           {"ma 5.1.2026 10.00.00 +0200", "ma 12.1.2026 09.30.07 +0200"},
           {"2026年 01月 05日 星期一 10:00:00 CST", "2026年 04月 01日 星期三 09:30:07 CST"},
           {"2026年  1月  5日 月曜日 10:00:00 JST", "2026年 11月 11日 水曜日 09:30:07 JST"},
           {"2026. 01. 05. (월) 10:00:00 KST", "2026. 04. 01. (수) 09:30:07 KST"},
           {"Jan 05 10:00:01 n1 bench[4410]: go", "Jan 05 10:02:01 n1 bench[4522]: go"},
           {"Mon, 05 Jan 2026 10:00:00 +0100", "Tue, 07 Apr 2026 10:00:00 +0200"},
           {"rc 05.01.26 10:00", "rc 06.01.26 11:00"},
           {"FLUX_JOB_ID=f2CkxF9oZ", "FLUX_JOB_ID=f3Dk1aQ7B"},
           {"rc 1/5/2026 9:05", "rc 1/12/2026 10:41"},
           {"rc 20260105_101500", "rc 20260106_000000"},
           {"rc stamp=1767607200", "rc stamp=1767607311"},
           {"Job <48123> is submitted to queue <short>",
            "Job <48190> is submitted to queue <short>"},
           {"Process 812 on n1", "Process 4100 on n1"},
           {"Measurement 1", "Measurement 2"},
           {"", "srun: job 52 queued and waiting for resources"},
           {"[10:00:01] rc", "[10:02:44] rc"},
           {"=== Run 1 of 3: rc ===", "=== Run 2 of 3: rc ===", "=== Run 3 of 3: rc ==="},
           {"rc took 12 s, load average: 0.15, 1.20", "rc took 9 s, load average: 3.10, 0.99"},
           {"[1,0]<stderr>:[n1:410] bound", "[1,0]<stderr>:[n1:52] bound"},
           {"[9/10] rc", "[10/10] rc"},
           {"rc, 1st try", "rc, 2nd try"},
           {"rc, repetition #1", "rc, repetition #2"},
           {"", "Iteration 2", "Iteration 3"},
           {"1", "2", "3"},
           {"Job 998 on n1, pid 71", "Job 1003 on n1, pid 30211"},
           {"SLURM_JOB_ID=4812000", "SLURM_JOB_ID=4812377"},
           {"PBS_JOBID=771.pbs01", "PBS_JOBID=802.pbs01"},
           {"srun: job 51 queued and waiting", "srun: job 52 queued and waiting"},
           {"[n1:4100] MCW rank 0 bound to core 0\n[n2:77] MCW rank 1 bound to core 0",
            "[n2:912] MCW rank 1 bound to core 0\n[n1:4388] MCW rank 0 bound to core 0"},
           {"mpirun -n 4 -f /var/spool/aux/481234.pbs osu_allreduce",
            "mpirun -n 4 -f /var/spool/aux/481301.pbs osu_allreduce"},
           {"mpirun -n 4 -f /tmp/tmp.Zq81LmNo2p osu_allreduce",
            "mpirun -n 4 -f /tmp/tmp.a7GhTT0bXc osu_allreduce"},
           {"$ mpirun -n 4 osu_allreduce | tee out1.txt",
            "$ mpirun -n 4 osu_allreduce 2>&1 | tee -a out2.txt"},
           {"[41] me$ mpirun -n 4 osu_allreduce", "[42] me$\n[43] me$ mpirun -n 4 osu_allreduce"},
           {"Time took to create topology graph:12.31 us.",
            "Time took to create topology graph:9.70 us."},
           {"", "\nreal 0m1.204s\nuser 0m0.310s\nsys 0m0.092s\n-------"},
           {"n1:7:7 [0] NCCL INFO comm 0x55d0c8a4e2f0 rank 0 - Init COMPLETE (total 0.41)",
            "n1:812:840 [0] NCCL INFO comm 0x7f11aa003b10 rank 0 - Init COMPLETE (total 0.5)"}}) {
    EXPECT_EQ(launches_under(texts), LaunchCounts{texts.size()}) << log_under(texts);
  }
}

TEST(Repeats, ABannerOrAHeadingHoldsForTheTablesBelowIt) {
  const std::string run = "\n$ mpirun -n 4 osu_allreduce";
  const std::string banner = "Welcome to Elm\nWARNING: for members only\nLoading mpi/5.0\n";
  EXPECT_EQ(launches_under({banner, "", ""}), LaunchCounts{3});
  EXPECT_EQ(launches_under({banner + run, run, run}), LaunchCounts{3});
  EXPECT_EQ(launches_under({banner + run, "", ""}), LaunchCounts{3});
  EXPECT_EQ(launches_under({"export A=1" + run, run}), LaunchCounts{2});
  EXPECT_EQ(launches_under({banner + "rc", "tcp", "rc", "tcp", "rc"}), LaunchCounts({3, 2}));
  EXPECT_EQ(launches_under({"rc", "", "", "tcp", ""}), LaunchCounts({3, 2}));
  EXPECT_EQ(launches_under({"rc\nrun 1", "run 2", "run 3", "tcp\nrun 1", "run 2"}),
            LaunchCounts({3, 2}));
  EXPECT_EQ(launches_under({"rc\nwarm", "cold", "tcp\nwarm", "cold"}), LaunchCounts({1, 1, 1, 1}));
  EXPECT_EQ(launches_under({run, "$ . tuned.sh" + run, run}), LaunchCounts({1, 2}));
  EXPECT_EQ(launches_under({"", "UCX WARN no such device", "", ""}), LaunchCounts({3, 1}));
  EXPECT_EQ(
      launches_in(imported(log_under({"", "wrote a plot", "wrote a plot"}) + "wrote a plot\n")),
      LaunchCounts{3});
  EXPECT_EQ(launches_in(imported_folder({{"1", log_under({"Welcome to Elm"})},
                                         {"2", allreduce_table()},
                                         {"3", allreduce_table()}})),
            LaunchCounts{3});
  for (const char* remark : {"TLS=rc", "with turbo"}) {
    EXPECT_EQ(launches_in(imported_folder({{"1", log_under({remark})}, {"2", allreduce_table()}})),
              LaunchCounts({1, 1}));
  }
  EXPECT_EQ(launches_in(imported_folder(
                {{"1", log_under({"mpich", "again"})}, {"2", log_under({"mvapich", "again"})}})),
            LaunchCounts({1, 1, 1, 1}));
}

TEST(Repeats, ALoopRepeatsUnlessItsVariableChangesTheRun) {
  const std::string run = "mpirun -n 4 osu_allreduce";
  const auto under = [](const std::string& loop) { return launches_under({loop, ""}).size(); };
  EXPECT_EQ(under("$ for i in 1 2; do echo run $i; " + run + " | tee $i.log; done"), 1);
  EXPECT_EQ(under("$ for i in 1 2; do mpirun -n $NP osu_allreduce; done"), 1);
  EXPECT_EQ(under("$ for i in 1 9; do " + run + " -i $i; done"), 2);
  EXPECT_EQ(under("$ for t in rc ud; do export UCX_TLS=$t; " + run + "; done"), 2);
  EXPECT_EQ(under("$ for m in a b\n> do\n> module load ${m}\n> " + run + "\n> done"), 2);
}

TEST(Repeats, AListedScriptGivesNoTableTheRanksOfItsLastCommand) {
  const Results results =
      imported(log_under({"mpirun -n 2 osu_allreduce\nmpirun -n 64 osu_allreduce", ""}));
  ASSERT_EQ(results.cases.size(), 2);
  for (const Case& which : results.cases) EXPECT_FALSE(which.has(axis::ranks));
}

TEST(Repeats, ANumberOfAHostOrASettingIsNoSerial) {
  for (const Words& names : std::vector<Words>{{"pair_1_2.log", "pair_1_3.log", "pair_1_4.log"},
                                               {"cn-101.log", "cn-102.log"},
                                               {"nid_001234.log", "nid_004711.log"},
                                               {"lat_mlx5_0.log", "lat_mlx5_1.log"},
                                               {"mtu_1500.log", "mtu_9216.log"},
                                               {"algo_1.log", "algo_2.log", "algo_3.log"},
                                               {"hcoll=1.log", "hcoll=2.log"},
                                               {"hugepages_0.log", "hugepages_1.log"},
                                               {"gcc-11.log", "gcc-12.log", "gcc-13.log"}})
    EXPECT_EQ(launches_of_files(names), LaunchCounts(names.size(), 1)) << names.front();
}

TEST(Repeats, FilesMayDifferInASerialOrADate) {
  for (const Words& names :
       std::vector<Words>{{"1", "2", "3", "4"},
                          {"run2.log", "run4.log", "run8.log.txt"},
                          {"lat.log", "lat (2).log", "lat (3).log"},
                          {"osu1.txt", "osu2.txt"},
                          {"out.dat", "out.dat.4", "out.dat.5"},
                          {"np4_1.log", "np4_2.log"},
                          {"run1_np4.log", "run2_np4.log"},
                          {"slurm-998.out", "slurm-1002.out", "slurm-4812377.out"},
                          {"osu.o48123", "osu.o48160"},
                          {"a-16n-304-iter-5.out", "a-16n-310-iter-5.out"},
                          {"a-32-iter-1-3355443200016.out", "a-32-iter-2-8321499136000.out"},
                          {"a_2026-01-05.log", "a_2026-02-11_10-30-00.log", "a_20260301-0915.log"},
                          {"rc_1.log", "rc_2.log"},
                          {"mine_4812.log", "mine_4907.log"},
                          {"a_2026-3-7.log", "a_2026-3-8.log"},
                          {"monday.log", "tuesday.log"}}) {
    EXPECT_EQ(launches_of_files(names), LaunchCounts{names.size()}) << names.front();
  }
  for (const Words& names : std::vector<Words>{{"rc.log", "tcp.log"},
                                               {"np2.log", "np3.log"},
                                               {"1node.log", "2node.log"},
                                               {"nodes_1.log", "nodes_2.log"},
                                               {"a_1.log", "a_2.log", "a_4.log"},
                                               {"a_24.log", "a_48.log"},
                                               {"a_4096.log", "a_65536.log"},
                                               {"a-32-run1.log", "a-64-run1.log"},
                                               {"cn01.log", "cn02.log", "cn03.log"},
                                               {"openmpi-4.log", "openmpi-5.log"},
                                               {"ucx-1.1.log", "ucx-1.2.log"}}) {
    EXPECT_EQ(launches_of_files(names), LaunchCounts(names.size(), 1)) << names.front();
  }
  EXPECT_EQ(launches_in(imported_folder({{"out.1", "Segmentation fault\n"},
                                         {"out.2", allreduce_table()},
                                         {"out.6", allreduce_table()}})),
            LaunchCounts{2});
  EXPECT_EQ(launches_of_files({"rc_1", "rc_2", "rc_3", "tcp_1", "tcp_2"}), LaunchCounts({3, 2}));
}

TEST(Repeats, HeadingsHostsAndGroupsKeepTablesApart) {
  using boost::algorithm::replace_all_copy;
  using boost::algorithm::replace_last_copy;
  const auto label_of = [](const std::string& first, const std::string& second) {
    return to_string(Axes{imported(first + second).cases.back().axes.back()});
  };
  const std::string plain = NcclLog{}.text();
  EXPECT_EQ(label_of(plain, NcclLog{.pid = 9001}.text()), "place=in_place");
  EXPECT_EQ(label_of(plain, NcclLog{.settings = "iters: 20 validation: 1 graph: 1"}.text()),
            "heading=graph: 1");
  EXPECT_EQ(label_of(plain, NcclLog{.hosts = {"elm1", "elm1"}}.text()), "nodes=1");
  EXPECT_EQ(label_of(plain, NcclLog{.hosts = {"elm1", "elm3"}}.text()), "hosts=elm3");
  EXPECT_EQ(label_of(plain, replace_last_copy(plain, "Group 0", "Group 1")), "split=2");
  EXPECT_EQ(label_of(plain, replace_last_copy(plain, "device 0", "device 4")), "devices=device 4");
  EXPECT_EQ(label_of(plain, replace_last_copy(plain, " 500000", " 250000")),
            "columns=size/count=8");
  const auto parted = [](const char* parts) {
    return replace_all_copy(allreduce_table(), "# Size", fmt::format("# Parts: {}\n# Size", parts));
  };
  EXPECT_EQ(label_of(parted("2"), parted("8")), "heading=Parts: 8");
  const auto on = [](const std::string& host) {
    return host + replace_all_copy(std::string(trim(allreduce_table())), "\n", "\n" + host) + "\n";
  };
  EXPECT_EQ(label_of(on("n1: "), on("n2: ")), "heading=n2:");
}

TEST(Repeats, RunsOfImbPoolUnlessTheirBannersDiffer) {
  const auto run = [](const char* date, const char* release) {
    std::string log = fmt::format(
        "# Intel(R) MPI Benchmarks 2021.7, MPI-1 part\n# Date : {}\n# Release : {}\n"
        "# Calling sequence was:\n# IMB-MPI1 Bcast Reduce\n",
        date, release);
    for (const char* name : {"Bcast", "Reduce"}) {
      log += fmt::format(
          "#-----\n# Benchmarking {}\n# #processes = 2\n#-----\n#bytes #repetitions t_max[usec]\n8 "
          "9 1.00\n\n",
          name);
    }
    return log + "# All processes entering MPI_Finalize\n";
  };
  EXPECT_EQ(launches_in(imported(run("Mon Jan 5 10:00:00 2026", "5.14") +
                                 run("Tue Jan 6 11:00:07 2026", "5.14") +
                                 run("Tue Jan 6 12:00:00 2026", "6.1"))),
            LaunchCounts({2, 2, 1, 1}));
}

TEST(Repeats, TheNoteAndTheAxisSayWhatDiffersButNoSecret) {
  const Results results =
      imported(log_under({"TLS=rc API_TOKEN=sesame1", "TLS=ud API_TOKEN=sesame2"}));
  EXPECT_EQ(to_string(results.cases.at(1)), "osu_allreduce size=8 text=TLS=ud");
  EXPECT_THAT(results.notes, ElementsAre(HasSubstr("preceding text ('TLS=rc' and 'TLS=ud')")));
  EXPECT_EQ(to_string(imported(log_under({"up\nup", "up\nup\nup"})).cases.at(1)),
            "osu_allreduce size=8 text=3 lines");
}

using Timed = std::vector<std::pair<std::string, double>>;

Results side_of(const Timed& tables) {
  std::string log;
  for (const auto& [text, microseconds] : tables)
    log += text + "\n" + allreduce_table(microseconds);
  return imported(log);
}

// Each as "old time>ratio", or its verdict.
Words met(const Timed& before, const Timed& after) {
  const ComparisonSet set = compare_files(side_of(before), side_of(after), {"old", "new"}, {0.05});
  Words found;
  for (const Change& change : set.comparisons.at(0).changes) {
    found.push_back(change.ratio ? fmt::format("{:.0f}>{:.0f}", 1e6 * *change.old_s,
                                               1e6 * *change.old_s * *change.ratio)
                                 : to_string(change.verdict));
  }
  return found;
}

TEST(Counterparts, WhatKeepsTablesApartNeverKeepsOldFromNew) {
  EXPECT_EQ(met({{"mpich/4 on n1", 1}}, {{"mpich/5 on n7", 2}}), Words{"1>2"});
  EXPECT_EQ(met({{"v4 rc", 1}, {"v4 tcp", 10}}, {{"v5 tcp", 20}, {"v5 rc", 2}}),
            Words({"1>2", "10>20"}));
  EXPECT_EQ(met({{"rc on n1", 1}, {"tcp on n2", 10}}, {{"tcp on n8", 20}, {"rc on n9", 2}}),
            Words({"1>2", "10>20"}));
  EXPECT_EQ(met({{"n1 n2", 1}, {"n3 n4", 10}}, {{"n5 n6", 2}, {"n7 n8", 20}}),
            Words({"1>2", "10>20"}));
  EXPECT_EQ(
      met({{"rc fast", 1}, {"tcp", 10}}, {{"rc fast again", 2}, {"ud fast", 3}, {"tcp again", 20}}),
      Words({"1>2", "10>20", "unclear"}));
  EXPECT_EQ(met({{"n1", 1}}, {{"n2", 2}, {"n3", 3}}), Words({"1>2", "1>3"}));
  EXPECT_EQ(met({{"", 1}, {"UCX WARN slow", 2}}, {{"", 3}}), Words({"1>3", "2>3"}));
}

TEST(Counterparts, ALogThatDoesNotStateItsRanksMeetsTheOnlyCountOfTheOtherSide) {
  const auto on = [](int ranks) { return fmt::format("$ mpirun -n {} osu_allreduce", ranks); };
  EXPECT_EQ(met({{on(4), 1}}, {{"", 2}}), Words{"1>2"});
  EXPECT_EQ(met({{"", 1}}, {{on(4), 2}}), Words{"1>2"});
  EXPECT_EQ(met({{on(4), 1}}, {{on(8), 2}}), Words({"missing", "unclear"}));
  EXPECT_EQ(met({{on(4), 1}, {on(8), 5}}, {{"", 2}}), Words({"missing", "missing", "unclear"}));
}

TEST(Counterparts, ASettingThatOneSideLacksIsNotComparedWithAnother) {
  EXPECT_EQ(met({{"rc", 1}, {"tcp", 10}}, {{"tcp", 20}}), Words({"missing", "10>20"}));
  EXPECT_EQ(met({{"tcp", 10}}, {{"rc", 1}, {"tcp", 20}}), Words({"10>20", "unclear"}));
}

TEST(Counterparts, ASeriesKeepsItsKeyFromNightToNight) {
  Counterparts counterparts;
  std::map<long, std::set<std::string>> keys;  // by the time
  for (const Timed& night : std::vector<Timed>{{{"rc n1", 1}},
                                               {{"tcp n2", 10}, {"rc n3", 1}},
                                               {{"tcp n4", 10}},
                                               {{"rc n5", 1}, {"ud n5", 3}, {"tcp n6", 10}}}) {
    Results results = side_of(night);
    counterparts.rename(results.cases, results.marks);
    for (std::size_t id = 0; id < night.size(); ++id)
      keys[std::lround(night[id].second)].insert(key_of(results.cases[id]));
  }
  using testing::Pair;
  EXPECT_THAT(keys, ElementsAre(Pair(1, ElementsAre("osu_allreduce size=8")),
                                Pair(3, ElementsAre("osu_allreduce size=8 text=ud n5")),
                                Pair(10, ElementsAre("osu_allreduce size=8 text=tcp n2"))));
}

}  // namespace
}  // namespace hopmark
