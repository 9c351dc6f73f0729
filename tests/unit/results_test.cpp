#include <boost/algorithm/string/replace.hpp>
#include <sstream>

#include "output/results.hpp"
#include "protocol/json.hpp"
#include "results/summary.hpp"
#include "store/decode.hpp"
#include "store/reader.hpp"
#include "support.hpp"

namespace hopmark {
namespace {

// Every kind of record in format 1. This text must open in every later release.
const std::string format_1 =
    R"({"type":"run","format":1,"hopmark":"0.1.0","started":"2026-01-31T12:00:00Z","command":["hopmark","run"],"seed":18446744073709551615,"oversubscribe":false,"may_stop_early":true}
{"type":"setup","id":0,"variant":0,"api":"mpi","library":"mpich","launcher":["mpirun","-n","2"],"environment":{"UCX_TLS":"sm"}}
{"type":"case","id":0,"benchmark":"p2p.pingpong","axes":{"size":1000,"mode":"standard"}}
{"type":"case","id":1,"benchmark":"p2p.pingpong","axes":{"size":1000,"mode":"ready"}}
{"type":"case","id":2,"benchmark":"rma.many","axes":{"size":8,"count":100}}
{"type":"case","id":3,"benchmark":"shmem.put","axes":{"size":8}}
{"type":"section","title":"modes","cases":[0,1]}
{"type":"section","title":"","cases":[2]}
{"type":"section","title":"","cases":[3]}
{"type":"launch","id":0,"setup":0,"round":0,"started":"2026-01-31T12:00:00Z","version":"MPICH Version:\t4.0.2\nmore","ranks":2,"clock":"steady_clock on tsc","clock_step_s":2e-08,"cache_bytes":1024,"memcpy_bytes_per_s":10000000000.0}
{"type":"rank","launch":0,"rank":0,"host":"n1","cpu":"Abacus","cpus":"0","numa_node":0}
{"type":"visit","launch":0,"case":0,"repetitions":9,"times_s":[1e-06,1e-06],"working_set_bytes":8192,"line_s":5e-08}
{"type":"visit","launch":0,"case":1,"repetitions":9,"times_s":[1e-06],"working_set_bytes":8192}
{"type":"visit","launch":0,"case":2,"repetitions":9,"times_s":[0.0001],"working_set_bytes":1600,"issue_share":0.25}
{"type":"visit","launch":0,"case":3,"repetitions":9,"times_s":[1e-07],"working_set_bytes":16,"slowest_rank":1,"slowest_ratio":1.5}
{"type":"tail","launch":0,"case":3,"counts":[[1e-07,98],[2e-07,1],[9e-07,1]]}
{"type":"launch","id":1,"setup":0,"round":1,"started":"2026-01-31T12:00:01Z","version":"MPICH Version:\t4.0.2\nmore","ranks":2,"clock":"steady_clock on tsc","clock_step_s":2e-08,"cache_bytes":1024}
{"type":"visit","launch":1,"case":0,"repetitions":9,"times_s":[3e-06],"working_set_bytes":8192}
{"type":"failure","setup":0,"case":1,"status":"wrong","detail":"=1+1, \"said\" \u001b[2J"}
{"type":"soak","launch":1,"case":1,"checked":10,"failed":1,"first_failure":"rank 1"}
{"type":"note","text":"a warning"}
{"type":"end","reason":"done","complete":true,"elapsed_s":1.5}
)";

Results results_of(const std::string& text) { return read_results(TemporaryFile(text).path()); }

std::string printed(const std::string& text, Format format) {
  std::ostringstream out;
  print_results(Terminal(out, false), format, results_of(text));
  return out.str();
}

std::string changed(const std::string& from, const std::string& to) {
  return boost::algorithm::replace_all_copy(format_1, from, to);
}

TEST(StoredResults, EveryRecordReadsBackAsWritten) {
  for (const std::string& line : split(trim(format_1), '\n')) EXPECT_EQ(encode(decode(line)), line);
}

TEST(StoredResults, FiguresFollowTheirFormulas) {
  const Json results = Json::parse(printed(format_1, Format::json))["results"];
  EXPECT_DOUBLE_EQ(results[0]["time_s"], 2e-6);
  EXPECT_DOUBLE_EQ(results[0]["bytes_per_s"], 5e8);
  EXPECT_EQ(results[0]["launches"], 2);
  EXPECT_DOUBLE_EQ(results[0]["floor_s"], 1.5e-7);
  EXPECT_DOUBLE_EQ(results[2]["issue_s"], 2.5e-5);
  EXPECT_DOUBLE_EQ(results[2]["sync_per_op_s"], 7.5e-7);
  EXPECT_DOUBLE_EQ(results[2]["ops_per_s"], 1e6);
  EXPECT_DOUBLE_EQ(results[2]["bytes_per_s"], 8e6);
  EXPECT_TRUE(results[2]["low_s"].is_null());
  EXPECT_DOUBLE_EQ(results[3]["slowest_s"], 1.5e-7);
  EXPECT_DOUBLE_EQ(results[3]["p99_s"], 2e-7);
  EXPECT_TRUE(results[3]["p999_s"].is_null());
  EXPECT_DOUBLE_EQ(results[3]["max_s"], 9e-7);
}

TEST(StoredResults, ACaseThatWasEverWrongHasNoTime) {
  const Json result = Json::parse(printed(format_1, Format::json))["results"][1];
  EXPECT_EQ(result["status"], "wrong");
  EXPECT_TRUE(result["time_s"].is_null());
  EXPECT_EQ(exit_status(results_of(format_1)), exit_finding);
}

TEST(StoredResults, TextFromAFileStaysText) {
  EXPECT_THAT(printed(format_1, Format::csv), HasSubstr(R"(,"'=1+1, ""said""  [2J",)"));
  EXPECT_THAT(printed(format_1, Format::table), Not(HasSubstr("\x1b")));
}

TEST(StoredResults, HowAFileWasSavedMakesNoDifference) {
  const std::string clean = printed(format_1, Format::json);
  for (const std::string& saved :
       {changed("\n", "\r\n"), changed("\n", "\r"), changed("\n", " \n\n"),
        "\xef\xbb\xbf" + format_1, "My results\n" + format_1 + "the end\n",
        std::string(trim(format_1)), changed("\"type\"", R"("later":[{}],"type")")}) {
    EXPECT_EQ(printed(saved, Format::json), clean);
  }
}

TEST(StoredResults, AFileCutAnywhereOpensAsIncomplete) {
  for (std::size_t size = format_1.find('\n'); size + 1 < format_1.size(); ++size) {
    EXPECT_THAT(printed(format_1.substr(0, size), Format::table), HasSubstr("incomplete")) << size;
  }
}

TEST(StoredResults, DamageIsRefusedWithItsLine) {
  const auto refusal = [](const std::string& text) {
    return refusal_of([&] { results_of(text); });
  };
  EXPECT_THAT(refusal(changed("\"format\":1", "\"format\":2")), HasSubstr("newer hopmark"));
  EXPECT_THAT(refusal(changed("[3e-06]", "[3e-0")), HasSubstr("line 18"));
  EXPECT_THAT(refusal(changed("[3e-06]", "[-3e-06]")), HasSubstr("impossible"));
  EXPECT_THAT(refusal(changed("[3e-06]", "\"3\"")), HasSubstr("'times_s'"));
  EXPECT_THAT(refusal(changed("\"case\":3", "\"case\":4")), HasSubstr("case 4"));
  EXPECT_THAT(refusal(changed("[3e-06]", std::string(5000, '[') + std::string(5000, ']'))),
              HasSubstr("nested"));
  EXPECT_THAT(refusal(format_1 + format_1), HasSubstr("second run"));
}

}  // namespace
}  // namespace hopmark
