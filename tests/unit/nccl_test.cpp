// The output of nccl-tests and rccl-tests, and limits on its bus bandwidth.

#include <boost/algorithm/string/replace.hpp>

#include "catalog/plan.hpp"
#include "commands/check/limits.hpp"
#include "formats/results.hpp"
#include "logs.hpp"
#include "results/summary.hpp"
#include "store/merge.hpp"

namespace hopmark {
namespace {

Words statuses_of(const NcclLog& log) {
  Words statuses;
  for (const Json& row : rows_of(log.text())) statuses.push_back(row["status"]);
  return statuses;
}

TEST(Nccl, ARowMayComeInPieces) {
  const Json whole = rows_of(NcclLog{.hosts = {"elm1", "7e1f"}}.text());
  ASSERT_EQ(whole.size(), 2);
  for (const std::string between :
       {"elm1:700:700 [0] NCCL INFO Launch mode Parallel\n",
        "7e1f:701:745 [0] NCCL INFO 4 coll channels\nelm1:700:744 [0] NCCL INFO 2 8 4\n\n",
        "[elm1:00700] 3 more processes have sent help message\n", "\n"}) {
    const std::string rows = fmt::format(
        "2000000 500000 float sum -1{0} 100.0 20.00 20.00 0{0} 125.0 16.00 16.00 0{0}\n", between);
    const Results results = imported(NcclLog{.hosts = {"elm1", "7e1f"}, .rows = rows}.text());
    EXPECT_EQ(rows_of(results), whole) << rows;
    EXPECT_TRUE(results.is_complete()) << rows;
  }
  for (const std::string tag :
       {"[0] ", "0: ", "elm1 0: ", "[1,0]<stdout>:", "[prte-elm1-9@1,0]<stdout>: "}) {
    const NcclLog log{
        .rows = fmt::format(
            "2000000 500000 float sum -1{0} 100.0 20.00 20.00 0{0} 125.0 16.00 16.00 0\n", tag)};
    EXPECT_EQ(rows_of(tag + boost::algorithm::replace_all_copy(log.text(), "\n", "\n" + tag)),
              whole)
        << tag;
  }
  EXPECT_EQ(rows_of(NcclLog{
                .rows = "Mon Jan 5 10:00:00 2026[1,0]<stdout>: 2000000 500000 float sum -1Mon Jan "
                        "5 10:00:01 2026[1,0]<stdout>: 100.0 20.00 20.00 0 125.0 16.00 16.00 0\n"}
                        .text()),
            whole);
  const std::string cut = "8 2 float sum -1elm1: Test NCCL failure common.cu:9 'x'\n";
  EXPECT_FALSE(imported(NcclLog{.rows = NcclLog{}.rows + cut}.text()).is_complete());
}

TEST(Nccl, OldVersionsAreWrongBeyondTheirOwnThreshold) {
  NcclLog log{.header = "# size count type redop time algbw busbw error time algbw busbw error\n",
              .rows =
                  "8 2 float sum 9.0 0.00 0.00 2e-07 9.0 0.00 0.00 3e+00\n"
                  "16 4 float 9.0 0.00 0.00 0e+00 9.0 0.00 0.00 N/A\n"};
  EXPECT_EQ(statuses_of(log), Words(4, "ok"));
  log.end = "# Out of bounds values : 1 FAILED\n# Avg bus bandwidth : 1\n";
  EXPECT_EQ(statuses_of(log), Words({"ok", "wrong", "ok", "ok"}));
  EXPECT_EQ(statuses_of({.end = log.end}), Words(2, "wrong"));
}

TEST(Nccl, NoFailureAfterTheTableIsIgnored) {
  const std::string fine = NcclLog{}.text();
  EXPECT_EQ(exit_status(imported(fine)), exit_ok);
  for (const std::string& log :
       {NcclLog{.end = "# Out of bounds values : 0 OK\n# Avg bus bandwidth : 18 FAILED\n"}.text(),
        NcclLog{.end = "# Out of bounds values : 4 FAILED"}.text(),
        fine + " .. elm2 pid 9: Test failure common.cu:891\n",
        fine + "elm2: Test timeout (300s) common.cu:410\n", NcclLog{}.start() + fine}) {
    EXPECT_EQ(exit_status(imported(log)), exit_finding) << log;
  }
  EXPECT_THAT(imported(fine + "# error: socket closed\n").notes,
              ElementsAre(HasSubstr("line 13 reports an error")));
}

TEST(Nccl, ARunThatDiedEarlyLeavesTheNextWhole) {
  const std::string version = "# nccl-tests version 2.17.1\n";
  const NcclLog dead{.title = version + "# Collective test starting: alltoall_perf\n",
                     .hosts = {"a", "b", "c"}};
  for (const char* last_words : {"", "a: Test NCCL failure common.cu:9\n"}) {
    const Results results =
        imported(dead.start() + dead.devices() + last_words + version + NcclLog{}.text());
    EXPECT_FALSE(results.is_complete());
    EXPECT_EQ(results.variants[0].method, "nccl-tests 2.17.1");
    EXPECT_EQ(rows_of(results), rows_of(NcclLog{}.text()));
  }
}

TEST(Nccl, RcclIsOnRocmAndMayRunOnlyInPlace) {
  const auto axes_in = [](const NcclLog& log) { return rows_of(log.text()).at(0)["axes"]; };
  EXPECT_EQ(axes_in({})["memory"], "cuda");
  EXPECT_EQ(axes_in({.model = "AMD Instinct MI300X"})["memory"], "rocm");
  EXPECT_EQ(axes_in({.settings = "\nrccl-tests: Version main:1", .model = ""})["memory"], "rocm");
  for (const auto& [title, place] :
       {std::pair{"in-place", "in_place"}, {"out-of-place", "separate"}}) {
    EXPECT_EQ(axes_in({.header = fmt::format(
                           "# {}\n# size count type redop root time algbw busbw #wrong\n", title),
                       .rows = "8 2 float sum -1 9.0 0.00 0.00 0\n"})["place"],
              place);
  }
}

TEST(Nccl, UnnamedProgramsAreToldByTheirColumns) {
  const auto log_of = [](const char* op_and_root, const char* bus, const char* in_place) {
    return NcclLog{.title = "",
                   .hosts = {"a", "b", "c", "d"},
                   .rows = fmt::format(
                       "2000000 9 float {0} 100.0 20.00 {1} {2} 100.0 20.00 {1} {3}\n", op_and_root,
                       bus, *in_place == '-' ? "N/A" : "0", *in_place == '0' ? "0" : "N/A")}
        .text();
  };
  const auto like = [&](auto... parts) { return rows_of(log_of(parts...))[0]["axes"]["like"]; };
  EXPECT_EQ(like("sum -1", "30.00", "0"), "all_reduce");
  EXPECT_EQ(like("sum -1", "15.00", "0"), "reduce_scatter");
  EXPECT_EQ(like("sum -1", "20.00", "N/A"), "sendrecv");
  EXPECT_EQ(like("sum 0", "20.00", "0"), "reduce");
  EXPECT_EQ(like("none -1", "15.00", "0"), "all_gather");
  EXPECT_EQ(like("none -1", "15.00", "N/A"), "alltoall");
  EXPECT_EQ(like("none -1", "20.00", "0"), "hypercube");
  EXPECT_EQ(like("none 0", "20.00", "0"), "broadcast");
  EXPECT_EQ(like("none 0", "15.00", "0"), "gather_or_scatter");
  const std::string unchecked = log_of("none -1", "15.00", "-");
  EXPECT_EQ(rows_of(imported_folder({{"all-to-all.1", unchecked}}))[0]["axes"]["like"], "alltoall");
  EXPECT_EQ(key_of(imported(NcclLog{.title = ""}.text()).cases.at(0)),
            key_of(imported(NcclLog{}.text()).cases.at(0)));
}

TEST(Nccl, ProcessesWithoutMpiAreRunsOfTheirOwn) {
  std::string starts;
  std::string headers;
  std::string rows;
  std::string ends;
  for (const char* host : {"a", "b", "c"}) {
    const NcclLog alone{.hosts = {host, host}};
    starts += alone.start();
    headers += alone.devices() + alone.header;
    rows += alone.rows;
    ends += alone.end;
  }
  const Results results = imported(starts + headers + rows + ends);
  EXPECT_TRUE(results.is_complete());
  EXPECT_THAT(results.notes, ElementsAre(HasSubstr("3 processes each ran alone")));
  const Json found = rows_of(results);
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0]["axes"]["ranks"], 2);
  EXPECT_EQ(found[0]["launches"], 3);
}

TEST(Nccl, ItsJsonGivesWhatItsTableGives) {
  const std::string document =
      R"({"version":1,"args":["b/all_reduce_perf","-J","OUT"],)"
      R"("env":["SLURM_STEP=OUT","NCCL_ALGO=Ring"],"nccl_version":22800,"config":{"nthreads":1,)"
      R"("ngpus":2,"devices":[{"rank":0,"hostname":"elm1","device_info":"NVIDIA H100"}]},)"
      R"("results":[{"size":2000000,"type":"float","redop":"sum","root":"    -1",)"
      R"("out_of_place":{"time":100.0,"alg_bw":20.0,"bus_bw":20.0,"nwrong":0.0},)"
      R"("in_place":{"time":125.0,"alg_bw":16.0,"bus_bw":16.0,"nwrong":null}}],)"
      R"("out_of_bounds":{"count":0,"okay":"true"},"errors":[""]})";
  const auto with = [&](const char* old_text, const char* new_text) {
    return boost::algorithm::replace_all_copy(document, old_text, new_text);
  };
  EXPECT_EQ(rows_of(document), rows_of(NcclLog{}.text()));
  EXPECT_EQ(rows_of(Json::parse(document).dump(2)), rows_of(document));
  EXPECT_EQ(rows_of(with("\"nwrong\":0.0", "\"nwrong\":3.0"))[0]["status"], "wrong");
  EXPECT_EQ(exit_status(imported(with("\"true\"", "\"false\""))), exit_finding);
  EXPECT_EQ(imported_folder({{"1", document}, {"2", with("OUT", "other")}}).cases.size(), 2);
  EXPECT_EQ(imported_folder({{"1", document}, {"2", with("Ring", "Tree")}}).cases.size(), 4);
  EXPECT_FALSE(imported_folder({{"1", document}, {"2", document.substr(0, 300)}}).is_complete());
}

TEST(Nccl, TheBusBandwidthIsInEveryFormat) {
  const Results results = imported(
      NcclLog{.rows = "8 2 float sum -1 10.00 0.00 0.00 0 10.00 0.00 0.00 0\n"
                      "2000000 500000 float sum -1 100.0 20.00 35.00 0 125.0 16.00 28.00 0\n"}
          .text());
  EXPECT_DOUBLE_EQ(rows_of(results)[0]["bus_bytes_per_s"], 1.4e6);
  EXPECT_DOUBLE_EQ(rows_of(results)[1]["bus_bytes_per_s"], 35e9);
  for (const auto& [format, figure] : {std::pair{Format::table, " 35000"},
                                       {Format::csv, ",35000000000"},
                                       {Format::markdown, "bus 35.0 GB/s"},
                                       {Format::prometheus, "} 35000000000"}}) {
    std::ostringstream out;
    print_run(Terminal(out, false), format, results);
    EXPECT_THAT(out.str(), HasSubstr(figure));
  }
}

TEST(Limits, BoundTheBusBandwidthAndTheMessageRate) {
  const Limit bus = parse_limit("* bus>100GB/s");
  const Limit ops = parse_limit("* ops > 20M/s");
  EXPECT_DOUBLE_EQ(bus.bound, 100e9);
  EXPECT_DOUBLE_EQ(ops.bound, 20e6);
  EXPECT_DOUBLE_EQ(parse_limit("* ops>1.5 kops/s").bound, 1500);
  EXPECT_THAT(refusal_of([] { parse_limit("* ops>20MB/s"); }), HasSubstr("M/s"));
  EXPECT_THAT(refusal_of([] { parse_limit("* bus>20M/s"); }), HasSubstr("GB/s"));

  const Results nccl = imported(NcclLog{}.text());
  EXPECT_NEAR(bus.figure(nccl.cases[0], nccl.variants[0].cases[0], 100e-6), 20e9, 1);
  const auto own = [](const char* benchmark, const Words& settings = {}) {
    return Plan(select({{benchmark}, {"800"}, settings}), 4).at(0);
  };
  EXPECT_DOUBLE_EQ(bus.figure(own("coll.allreduce", {"ranks=4"}), {}, 1e-6), 1.2e9);
  EXPECT_DOUBLE_EQ(ops.figure(own("p2p.bandwidth"), {}, 1e-7), 1e7);
  EXPECT_DOUBLE_EQ(ops.figure(own("rma.many", {"count=50"}), {}, 1e-5), 5e6);
  EXPECT_FALSE(bus.has_figure(own("p2p.bandwidth"), {}));
  EXPECT_FALSE(ops.has_figure(own("p2p.pingpong"), {}));
  EXPECT_EQ(ops.format(25e6), "25.0 M/s");
}

}  // namespace
}  // namespace hopmark
