#include <boost/algorithm/string.hpp>
#include <sstream>

#include "catalog/plan.hpp"
#include "commands/compare/comparison.hpp"
#include "logs.hpp"
#include "results/summary.hpp"
#include "store/merge.hpp"

namespace hopmark {
namespace {

using boost::algorithm::replace_all_copy;

const std::string osu_title = "# OSU MPI Latency Test v7.4\n";
const std::string osu_header = "# Size          Latency (us)\n";
const std::string osu_latency =
    osu_title + "# Datatype: MPI_CHAR.\n" + osu_header + "8       0.25\n1024    2.00\n";

std::string imb_table(const std::string& name, const std::string& rest) {
  return "#----------\n# Benchmarking " + name + "\n# #processes = 2\n#----------\n" + rest;
}

const std::string imb_pingpong = imb_table("PingPong",
                                           "  #bytes #repetitions  t[usec]  Mbytes/sec\n"
                                           "       0         1000     0.50        0.00\n"
                                           " 1048576           40   500.00     2000.00\n");

std::string prefixed(const std::string& text, const std::string& prefix) {
  return prefix + replace_all_copy(text, "\n", "\n" + prefix);
}

std::vector<Change> changes_between(const std::string& before, const std::string& after) {
  Merger merger(imported(before));
  merger.add_variants(imported(after));
  return compare(merger.take(), {{0, 1}}, {.is_interleaved = false}).front().changes;
}

TEST(Import, APingPongIsOursWithItsDefaults) {
  const Json rows = rows_of(osu_latency);
  ASSERT_EQ(rows.size(), 2);
  EXPECT_DOUBLE_EQ(rows[1]["time_s"], 2e-6);
  EXPECT_EQ(imported(osu_latency).cases[0], Plan(select({{"p2p.pingpong"}, {"8"}, {}}), 2).at(0));
  EXPECT_EQ(rows_of(imb_pingpong)[0]["benchmark"], "p2p.pingpong");
}

TEST(Import, ImbRatesComeFromTimesWhateverItsMegabyte) {
  EXPECT_DOUBLE_EQ(rows_of(imb_pingpong)[1]["bytes_per_s"], 2097152000);
}

TEST(Import, UnibandHasTheDepthOfItsVersionOrItsOption) {
  const auto depth_of = [](const std::string& version, const std::string& options) {
    return rows_of("#    Intel(R) MPI Benchmarks " + version + ", MPI-1 part\n# ./IMB-MPI1 " +
                   options +
                   "\n# Benchmarking Uniband\n#bytes #repetitions Mbytes/sec Msg/sec\n"
                   "8 1000 8.00 1000000\n")[0]["axes"]["depth"];
  };
  EXPECT_EQ(depth_of("2019 Update 6", ""), 64);
  EXPECT_EQ(depth_of("2021.1", ""), 64);
  EXPECT_EQ(depth_of("2021.10", ""), 256);
  EXPECT_EQ(depth_of("2021.10", "-window_size\n#    32"), 32);
}

TEST(Import, OneWayAndTwoWayCountingStayApart) {
  const std::string columns =
      "#bytes #repetitions t_min[usec] t_max[usec] t_avg[usec] Mbytes/sec\n1000 10 1.00 2.00 1.50 "
      "1.00\n";
  const Json rows = rows_of(
      imb_table("PingPing", columns) + imb_table("Sendrecv", columns) +
      "# OSU MPI Bandwidth Test v5.9\n# Size  Bandwidth (MB/s)\n1000  500.00\n"
      "# OSU MPI Bi-Directional Bandwidth Test v5.9\n# Size  Bandwidth (MB/s)\n1000  800.00\n");
  EXPECT_EQ(rows[0]["benchmark"], "PingPing");
  EXPECT_DOUBLE_EQ(rows[0]["bytes_per_s"], 5e8);
  EXPECT_DOUBLE_EQ(rows[1]["bytes_per_s"], 1e9);
  EXPECT_EQ(rows[2]["benchmark"], "p2p.bandwidth");
  EXPECT_EQ(rows[3]["axes"]["direction"], "both");
  EXPECT_DOUBLE_EQ(rows[3]["bytes_per_s"], 8e8);
}

TEST(Import, HowALogWasKeptMakesNoDifference) {
  for (const std::string& table : {osu_latency, imb_pingpong}) {
    const Json clean = rows_of(table);
    for (const std::string& kept :
         {replace_all_copy(table, "\n", "\r\n"), replace_all_copy(table, "  ", "\t"),
          boost::algorithm::to_upper_copy(table),
          "me@login:~$ mpirun -n 2 ./bench\n```console\n" + table + "```\nme@login:~$ exit\n",
          std::string(trim(table)),
          replace_all_copy(table, "\n",
                           "\n\n[n1:77] 3 more processes have sent help message\nWARNING: 4 "
                           "5.00\n2 ranks said so\n"),
          prefixed(table, "[1,0]<stdout>:"),
          prefixed(table, "Mon Jan  5 10:00:00 2026[1,0]<stdout>:"), prefixed(table, "[0] "),
          prefixed(table, "\x1b[1;32m"), replace_all_copy(table, " ", "\u00a0"),
          prefixed(table, " 0: "),
          replace_all_copy(replace_all_copy(table, "#", "\\#"), "_", "\\_"),
          prefixed(table, "> > "), prefixed(table, "2026-01-05T10:00:00.1Z n1: ")}) {
      EXPECT_EQ(rows_of(kept), clean) << kept;
    }
  }
}

TEST(Import, ADatatypeCountsAboveOrBelowTheHeader) {
  const std::string row = "8  1.00\n";
  const Json above = rows_of(osu_title + "# Datatype: MPI_CHAR.\n" + osu_header + row +
                             "# Datatype: MPI_INT.\n" + osu_header + row);
  EXPECT_EQ(above.size(), 2);
  EXPECT_EQ(above[1]["axes"]["datatype"], "mpi_int");
  EXPECT_EQ(rows_of(osu_title + osu_header + "# Datatype: MPI_CHAR.\n" + row +
                    "# Datatype: MPI_INT.\n" + row),
            above);
}

TEST(Import, WhatIsAboveATableNamesItsCases) {
  const auto name_of = [](const std::string& text) {
    return to_string(imported(text).cases.at(0));
  };
  const std::string rest = osu_header + "8  1.00\n";
  EXPECT_EQ(name_of("# OSU MPI_Put Latency Test v5.9\n# Window creation: MPI_Win_allocate\n# "
                    "Synchronization: MPI_Win_lock/unlock\n" +
                    rest),
            "rma.latency size=8 op=put sync=lock window=allocate peer=1 memory=host");
  EXPECT_EQ(name_of("# OSU MPI-CUDA Latency Test v5.9\n# Send Buffer on DEVICE (D) and Receive "
                    "Buffer on HOST (H)\n" +
                    rest),
            "p2p.pingpong size=8 mode=standard layout=contiguous buffers=hot source=named peer=1 "
            "memory=cuda peer_memory=host");
  EXPECT_EQ(name_of("# OSU MPI Multi Latency Test v7.0\n" + rest), "osu_multi_lat size=8");
  EXPECT_THAT(name_of("$ mpirun -n 2 pt2pt/osu_latency\n" + rest), HasSubstr("p2p.pingpong"));
  EXPECT_EQ(name_of("# OSU MPI Barrier Latency Test v7.0\n# Avg Latency(us)\n   1.25\n"),
            "osu_barrier");
  EXPECT_EQ(
      name_of(replace_all_copy(
          imb_table("Barrier",
                    "#repetitions t_min[usec] t_max[usec] t_avg[usec]\n1000 1.00 2.00 1.50\n"),
          "= 2", "= 8")),
      "Barrier ranks=8");
}

TEST(Import, ATableIsOursOnlyWhereItMeasuresTheSame) {
  const auto name_of = [](const std::string& text) { return key_of(imported(text).cases.at(0)); };
  const std::string rates = "# OSU MPI Bandwidth Test v7.4\n# Size  Bandwidth (MB/s)\n8  1.00\n";
  const std::string put = "# OSU MPI_Put Latency Test v7.4\n# Synchronization: MPI_Win_";
  const std::string times = osu_header + "8  1.00\n";
  EXPECT_EQ(name_of(rates), "p2p.bandwidth buffers=single pairs=1 size=8");
  EXPECT_EQ(name_of("$ mpirun -n 2 osu_bw -W 8 -i 9\n" + rates),
            "p2p.bandwidth buffers=single depth=8 pairs=1 size=8");
  EXPECT_EQ(name_of("$ mpirun -n 2 osu_bw -b multiple\n" + rates),
            "osu_bw options=-b multiple size=8");
  EXPECT_EQ(name_of(put + "flush\n" + times), "rma.latency peer=1 size=8");
  EXPECT_EQ(name_of(put + "fence\n" + times), "osu_put_latency size=8 sync=fence");
  EXPECT_EQ(name_of("# OSU OpenSHMEM Put Test v7.4\n" + times), "osu_oshm_put size=8");
  EXPECT_EQ(name_of("# OSU MPI Allreduce Latency Test v7.4\n" + times), "osu_allreduce size=8");
  EXPECT_EQ(name_of("# ./IMB-MPI1 -off_cache 32 PingPong\n" + imb_pingpong),
            "Pingpong options=-off_cache 32 ranks=2 size=0");
  EXPECT_EQ(name_of(replace_all_copy(rates, "v7.4", "(hopmark 0.1.0)")),
            "p2p.bandwidth pairs=1 size=8");
}

TEST(Import, ARankCountComesOnlyFromACommandThatFixesIt) {
  const auto ranks_of = [](const std::string& command) {
    const Results results =
        imported(command + "\n# OSU MPI Allreduce Latency Test v7.4\n" + osu_header + "8 1.00\n");
    return results.cases.at(0).number_or(axis::ranks, 0);
  };
  EXPECT_EQ(ranks_of(""), 0);
  EXPECT_EQ(ranks_of("$ mpirun -np 2 ./osu_allreduce"), 2);
  EXPECT_EQ(ranks_of("$ srun -N 3 --ntasks-per-node=16 ./osu_allreduce"), 48);
  EXPECT_EQ(ranks_of("$ srun -N8 -n 4 ./osu_allreduce"), 4);
  EXPECT_EQ(ranks_of("$ mpirun -np 2 ./osu_allreduce>out"), 2);
  EXPECT_EQ(ranks_of("$ srun -N 3 ./osu_allreduce"), 0);
  EXPECT_EQ(ranks_of("$ mpirun -N 3 ./osu_allreduce"), 0);
  EXPECT_EQ(ranks_of("$ mpirun -n 1 osu_allreduce : -n 5 osu_allreduce"), 6);
}

TEST(Import, TablesOfDifferentCommandsStayApart) {
  const auto cases_of = [](const std::string& first, const std::string& second) {
    return imported(first + "\n" + osu_latency + second + "\n" + osu_latency).cases.size() / 2;
  };
  const std::string plain = "$ mpirun -n 2 osu_latency";
  EXPECT_EQ(cases_of(plain + " | tee a.txt", plain + " >> a.txt"), 1);
  EXPECT_EQ(cases_of("$ for i in 1 2; do mpirun -n 2 osu_latency; done", ""), 1);
  EXPECT_EQ(cases_of("$ for i in a b; do mpirun -H n0,$i -n 2 osu_latency; done", ""), 2);
  EXPECT_EQ(cases_of(plain, "$ mpirun -n 2 -x UCX_TLS=tcp osu_latency"), 2);
  EXPECT_EQ(cases_of(plain, "$ UCX_TLS=tcp mpirun -n 2 osu_latency"), 2);
  EXPECT_EQ(cases_of(plain, "$ export UCX_TLS=tcp\n" + plain), 2);
  EXPECT_EQ(cases_of(plain + " H D", plain + " D D"), 2);
  EXPECT_EQ(imported(osu_latency + replace_all_copy(osu_latency, "v7.4", "v5.9")).cases.size(), 4);
  EXPECT_THAT(rows_of(plain + "\n" + osu_latency + "$ MY_TOKEN=sesame mpirun -n 2 osu_latency\n" +
                      osu_latency)
                  .dump(),
              AllOf(HasSubstr("MY_TOKEN"), Not(HasSubstr("sesame"))));
}

TEST(Import, AMeanOverRanksKeepsItsSlowestRank) {
  const std::string title = "# OSU MPI Scatter Latency Test v7.3\n# Size  Avg Latency(us)";
  for (const char* more : {"  Min Latency(us)  Max Latency(us)  Iterations", ""}) {
    const Json row = rows_of(title + more + "\n4  3.00  0.50  40.00  100\n")[0];
    EXPECT_DOUBLE_EQ(row["time_s"], 3e-6);
    EXPECT_DOUBLE_EQ(row["slowest_s"], 40e-6);
    EXPECT_FALSE(row.contains("slowest_pe"));
  }
}

TEST(Import, AnOverlapsTimeIsThatOfTheCommunication) {
  const std::string title = "# OSU MPI Non-blocking Barrier Latency Test v5.6\n";
  EXPECT_DOUBLE_EQ(
      rows_of(title +
              "  Overall(us)  Compute(us)  Pure Comm.(us)  Overlap(%)\n 9.00 5.00 4.50 11.11\n")
          [0]["time_s"],
      4.5e-6);
  EXPECT_DOUBLE_EQ(
      rows_of(
          title +
          "# Size  Compute(us)  Coll. Init(us)  Pure Comm.(us)\n8 9.00 5.00 4.50\n")[0]["time_s"],
      4.5e-6);
}

TEST(Import, AVariedWindowGivesACaseForEachDepth) {
  const Json rows = rows_of(
      "# OSU MPI Multiple Bandwidth / Message Rate Test v5.9\n# [ pairs: 1 ] [ window size: varied "
      "]\n"
      "\n# Uni-directional Bandwidth (MB/sec)\n#   1   2\n4  8.00  16.00\n"
      "\n# Message Rate Profile\n#   1   2\n4  2000000.00  4000000.00\n");
  ASSERT_EQ(rows.size(), 2);
  EXPECT_EQ(rows[1]["axes"]["depth"], 2);
  EXPECT_EQ(rows[1]["launches"], 1);
  EXPECT_DOUBLE_EQ(rows[1]["bytes_per_s"], 16e6);
}

TEST(Import, ImbsGroupsCountAsItsSingleRunsDo) {
  EXPECT_DOUBLE_EQ(
      rows_of(imb_table("Multi-Exchange",
                        "#bytes #repetitions t_max[usec]\n1000 10 2.00\n"))[0]["bytes_per_s"],
      2e9);
  const Json rows = rows_of(imb_table("Multi-PingPong",
                                      "Group #bytes #repetitions t[usec]\n\n0 4 10 1.50\n1 4 10 "
                                      "1.20\n\n0 8 10 1.60\n1 8 10 1.90\n"));
  ASSERT_EQ(rows.size(), 2);
  EXPECT_DOUBLE_EQ(rows[0]["time_s"], 1.5e-6);
  EXPECT_DOUBLE_EQ(rows[1]["time_s"], 1.9e-6);
}

TEST(Import, ALogThatLacksFiguresIsIncomplete) {
  const std::string crash = "mpirun noticed that process rank 1 on node a exited on signal 11.\n";
  const std::string whole = osu_latency + "4194304  900.00\n";
  EXPECT_TRUE(imported(osu_latency + osu_latency).is_complete());
  EXPECT_TRUE(imported(whole + crash).is_complete());
  EXPECT_TRUE(imported("$ mpirun -n 2 osu_latency -m 1024\n" + osu_latency + crash).is_complete());
  for (const std::string& log :
       {osu_latency + crash, osu_latency + whole, whole + osu_title + osu_header,
        osu_latency + "2048  3.", whole + "$ mpirun -n 2 osu_bw\n" + crash,
        "$ mpirun -n 2 osu_latency -m 8:8192\n" + osu_latency}) {
    EXPECT_FALSE(imported(log).is_complete()) << log;
  }
  const std::string stopped = imb_pingpong + " 2097152 time-out.; use a larger -time\n";
  EXPECT_FALSE(imported(stopped).is_complete());
  EXPECT_THAT(rows_of(stopped)[2]["detail"].get<std::string>(), HasSubstr("time-out"));
}

TEST(Import, UnlikeTablesAreNeitherPooledNorHidden) {
  const std::string allreduce = "# OSU MPI Allreduce Latency Test v7.0\n" + osu_header;
  const std::string threads = "\n# OSU MPI Multi-threaded Latency Test v7.0\n" + osu_header;
  const std::string bcast = imb_table("Bcast", "#bytes #repetitions t[usec]\n");
  const Results results = imported(
      "$ mpirun -np 2 osu_allreduce\n" + allreduce + "8 1.01\n$ srun -N2 -n16 osu_allreduce\n" +
      allreduce + "8 1.02\n" + replace_all_copy(allreduce, "MPI", "MPI-CUDA") +
      "8 1.03\n# Number of Sender threads: 1" + threads + "8 1.04\n# Number of Sender threads: 8" +
      threads + "8 1.05\n" + bcast + "8 9 1.06\n" +
      replace_all_copy(bcast, "= 2", "= 4; rank order (rowwise):") + "8 9 1.07\n");
  EXPECT_EQ(results.cases.size(), 7);
  std::ostringstream out;
  print_results(Terminal(out, false), Format::table, results);
  for (int last = 1; last <= 7; ++last)
    EXPECT_THAT(out.str(), HasSubstr(" 1.0" + std::to_string(last)));
}

TEST(Import, AFailedRowIsWrong) {
  const Json rows = rows_of(
      osu_title + "# Size  Avg Latency(us)  Validation\n1  1.00  Pass\n2  1.00  Fail\n" +
      imb_table("Bcast", "#bytes #repetitions t[usec] defects\n4 10 1.00 0.00\n8 10 1.00 3.00\n"));
  EXPECT_EQ(
      rows_of(osu_title + "# Size  Latency (us)  Validation\n1  1.00  skipped\n")[0]["status"],
      "ok");
  for (const std::size_t row : {0U, 2U}) {
    EXPECT_EQ(rows[row]["status"], "ok");
    EXPECT_EQ(rows[row + 1]["status"], "wrong");
    EXPECT_TRUE(rows[row + 1]["time_s"].is_null());
  }
}

TEST(Import, ALineThatReportsAFailureIsNeverIgnored) {
  const std::string whole = osu_latency + "4194304  900.00\n";
  const std::string invalid =
      "DATA VALIDATION ERROR: osu_latency exited with status 1 on message size ";
  EXPECT_EQ(rows_of(whole + invalid + "1024.\n")[1]["status"], "wrong");
  const std::string cancelled = "9.1s: job.exception type=cancel\n";
  for (const std::string& log :
       {whole + invalid + "8388608.\n", whole + "latency check: FAILED\n", osu_latency + "Killed\n",
        osu_latency + "n2: rank 1 exited with code 7\n",
        osu_latency + "UCX ERROR transport retry count exceeded\n", cancelled + osu_latency,
        osu_latency + "job.sh: line 4: 1234 Killed   ./a.out\n",
        osu_latency + "MPI_ERR_TRUNCATE: message truncated\n", osu_latency + "Exit_status=271\n",
        osu_latency + "ERRORS: 3\n", whole + "RESULT=FAIL\n",
        whole + "Test FAILED: 0 of 3 checks passed\n", whole + "3 FAILED, 0 passed\n",
        whole + "Data mismatch at byte 12\n", whole + "wrong result on rank 0\n",
        whole + "checksum mismatch, got: 0\n", osu_latency + "a.c:7: Assertion `n > 0' failed.\n",
        whole + "slurmstepd: error: *** JOB 7 ON n1 CANCELLED DUE TO TIME LIMIT ***\n"}) {
    EXPECT_EQ(exit_status(imported(log)), exit_finding) << log;
  }
  for (const std::string& log :
       {"ERROR: no such folder\n" + whole, "link NOT OK\n" + whole, cancelled + whole}) {
    EXPECT_TRUE(imported(log).is_complete());
    EXPECT_THAT(imported(log).notes, ElementsAre(HasSubstr("line 1 reports an error")));
  }
  for (const char* harmless :
       {"exit code 0", "9 passed, 0 FAILED", "no error", "errors: 0", "no data corruption",
        "validation errors: 0", "0 wrong results", "status=ok", "ABORT_ON_ERROR=1"}) {
    const Results results = imported(osu_latency + harmless + "\n");
    EXPECT_TRUE(results.is_complete() && results.notes.empty()) << harmless;
  }
}

TEST(Import, OtherFilesOfAJobDoNotSpoilItsFolder) {
  const Results results =
      imported_folder({{"job.sh", "#!/bin/sh\nrun || echo FAILED\n"},
                       {"lat.log", osu_latency},
                       {"spec", "SPEC\n{\"resources\": [{\"type\": \"node\"}]}\n"},
                       {"times", "1 0.25\n"}});
  EXPECT_EQ(exit_status(results), exit_ok);
  EXPECT_THAT(results.notes,
              ElementsAre(HasSubstr("2 files with no results"), HasSubstr("no header")));
}

TEST(Import, ATitleGivesTheNameOfOsusProgram) {
  const auto name_of = [](const std::string& title, const std::string& above = "") {
    const bool is_rate = title.find("Bandwidth") != std::string::npos;
    return to_string(imported(above + "\n# OSU " + title + " Test v7.5\n# Size " +
                              (is_rate ? "Bandwidth (MB/s)" : "Latency (us)") + "\n8 1.00\n")
                         .cases.at(0)
                         .without(axis::size));
  };
  for (const auto& [title, name] : std::map<std::string, std::string>{
           {"MPI Broadcast Persistent Latency", "osu_bcast_persistent"},
           {"MPI All-to-Allv Personalized Exchange Persistent Latency", "osu_alltoallv_persistent"},
           {"MPI Non-blocking Reduce_scatter_block Latency", "osu_ireduce_scatter_block"},
           {"MPI Non-blocking Neighborhood Allgatherv Latency", "osu_ineighbor_allgatherv"},
           {"MPI Neighborhood All-to-Allv Latency", "osu_neighbor_alltoallv"},
           {"MPI Partitioned Latency", "osu_partitioned_latency"},
           {"MPI-SYCL Gather Latency", "osu_gather memory=sycl"},
           {"MPI-ZE Gather Latency", "osu_gather memory=ze"},
           {"MPI-CUDA MANAGED Gather Latency", "osu_gather memory=managed"},
           {"RCCL-ROCM Bi-Directional Bandwidth", "osu_xccl_bibw memory=rocm"},
           {"NCCL-CUDA Broadcast Latency", "osu_xccl_bcast memory=cuda"},
           {"OpenSHMEM FCollect Latency", "osu_oshm_fcollect"},
           {"OpenSHMEM Get Non-Blocking Bandwidth", "osu_oshm_get_nb_bw"},
           {"UPC GatherAll Latency", "osu_upc_all_gather_all"},
           {"UPC++ Async Copy (Put)", "osu_upcxx_async_copy_put"}}) {
    EXPECT_EQ(name_of(title), name);
  }
  EXPECT_EQ(name_of("MPI Bandwidth", "srun osu_bw_fan_in"), "osu_bw_fan_in");
  EXPECT_EQ(name_of("MPI All-to-Allw Personalized Exchange Latency",
                    "Time took to create topology graph:3.10 us."),
            "osu_neighbor_alltoallw");
}

TEST(Import, ACutTableKeepsItsWholeRowsAndInventsNone) {
  const std::string table = osu_title + osu_header + "8  0.25\n1024  123.45";
  for (std::size_t size = table.find("1024"); size < table.size(); ++size)
    EXPECT_EQ(rows_of(table.substr(0, size)).size(), 1) << size;
  EXPECT_DOUBLE_EQ(rows_of(table + "[n1:77] a warning\n")[1]["time_s"], 123.45e-6);
}

TEST(Import, WhatIsAmbiguousIsRefusedWithItsLine) {
  const auto refusal = [](const std::string& text) { return refusal_of([&] { imported(text); }); };
  EXPECT_THAT(refusal("{\"results\": [\n]}"), HasSubstr("--format json"));
  EXPECT_THAT(refusal("\x89PNG\r\n" + osu_latency), HasSubstr("a picture"));
  EXPECT_THAT(refusal("hello\n"), HasSubstr("no OSU or IMB table"));
  EXPECT_THAT(refusal("\n8 0.25\n"), AllOf(HasSubstr("line 2"), HasSubstr("no header")));
  EXPECT_THAT(refusal(osu_header + "8 0.25\n"), AllOf(HasSubstr("line 1"), HasSubstr("no title")));
  EXPECT_THAT(refusal(osu_latency + "# Size Bandwidth (MB/s)\n8 9.00\n"),
              AllOf(HasSubstr("line 6"), HasSubstr("no title")));
  EXPECT_THAT(refusal(osu_latency + "8 0.26\n"),
              AllOf(HasSubstr("line 6"), HasSubstr("stop rising")));
  for (const char* row :
       {"2048 2,50\n", "2048,2.50\n", "2048 -2.50\n", "2048 nan\n", "2048 2.50 2.60\n"}) {
    EXPECT_THAT(refusal(osu_latency + row), HasSubstr("line 6")) << row;
  }
}

TEST(Import, ASingleRunGivesARatioButNoVerdict) {
  const Change change =
      changes_between(osu_latency, replace_all_copy(osu_latency, "2.00", "9.00"))[1];
  EXPECT_NEAR(change.ratio.value(), 4.5, 1e-5);
  EXPECT_EQ(change.verdict, Verdict::unclear);
}

TEST(Import, RepeatedTablesAreLaunchesAndRoundingIsNoChange) {
  const auto repeated = [](const std::string& table) {
    return table + table + table + table + table;
  };
  const std::string before = replace_all_copy(osu_latency, "0.25", "0.11");
  const auto changes = changes_between(
      repeated(before),
      repeated(replace_all_copy(replace_all_copy(before, "0.11", "0.12"), "2.00", "2.50")));
  EXPECT_EQ(changes[0].verdict, Verdict::unclear);
  EXPECT_EQ(changes[1].verdict, Verdict::slower);
  EXPECT_EQ(changes[1].launches, 5);
}

TEST(Import, AZeroIsBelowThePrecisionAndGivesNoRatio) {
  const std::string rates = "# OSU MPI Bandwidth Test v5.9\n# Size  Bandwidth (MB/s)\n1  0.20\n";
  const std::string zero = replace_all_copy(rates, "0.20", "0.00");
  EXPECT_TRUE(rows_of(zero)[0]["time_s"].is_null());
  EXPECT_FALSE(changes_between(rates, zero)[0].ratio);
}

TEST(Import, OsuInitIsOurStartUpAndOtherProgramsKeepTheirNames) {
  const Json init =
      rows_of("# OSU MPI Init Test v7.4\nnprocs: 64, min: 310 ms, max: 402 ms, avg: 377 ms\n")
          .at(0);
  EXPECT_EQ(init["benchmark"], "mpi.startup");
  EXPECT_EQ(init["axes"]["ranks"], 64);
  EXPECT_DOUBLE_EQ(init["time_s"], 0.402);
  EXPECT_EQ(rows_of("# OSU MPI All-to-Allv Personalized Exchange Latency Test v7.4\n# Size  Avg "
                    "Latency(us)\n8  2.00\n")[0]["benchmark"],
            "osu_alltoallv");
}

}  // namespace
}  // namespace hopmark
