#pragma once

#include "harness.hpp"

namespace hopmark::test {

// The results, without those of calls that the library lacks or is known to get wrong.
inline Json judged(const Outcome& run) {
  const auto is_on = [&](const char* library) {
    return run.out.find(library) != std::string::npos;
  };
  Json kept = Json::array();
  for (const Json& result : run.results()) {
    const Json& axes = result["axes"];
    const std::string name = result["benchmark"];
    const bool is_lacking =
        result["status"] == "unsupported" &&
        result["detail"].get<std::string>().find("lacks MPI 4") != std::string::npos;
    const bool has_blocks =
        name.find("gather") != std::string::npos || name.starts_with("coll.scatter");
    const bool fails_persistently =
        axes.value("mode", "") == "persistent" &&
        ((has_blocks && (is_on("MPICH 4.0") || is_on("Intel(R) MPI Library 2021"))) ||
         (name == "coll.scatter" && is_on("MVAPICH 4")));
    const bool crashes = is_on("Open MPI v4.1") && axes.value("op", "") == "compare_and_swap" &&
                         axes["window"] == "allocate";
    if (!is_lacking && !fails_persistently && !crashes) kept.push_back(result);
  }
  return kept;
}

inline void expect_all_ok(const Outcome& run, std::size_t cases) {
  ASSERT_LE(run.status, 1) << run;
  const Json results = judged(run);
  EXPECT_EQ(run.results().size(), cases);
  EXPECT_TRUE(run.status == 0 || results.size() < cases) << run;
  for (const Json& result : results) {
    EXPECT_EQ(result["status"], "ok") << result;
    EXPECT_GT(result["time_s"], 0.0) << result;
  }
}

inline void expect_failed(const Json& result, const std::string& status,
                          const std::string& detail) {
  ASSERT_EQ(result["status"], status) << result;
  EXPECT_THAT(result["detail"].get<std::string>(), ContainsRegex(detail)) << result;
  for (const char* key : {"time_s", "low_s", "high_s", "bytes_per_s"}) {
    EXPECT_TRUE(result[key].is_null());
  }
}

inline void expect_all_wrong(const Outcome& run, const std::string& detail) {
  ASSERT_EQ(run.status, 1) << run;
  const Json results = judged(run);
  EXPECT_FALSE(results.empty()) << run;
  for (const Json& result : results) expect_failed(result, "wrong", detail);
}

// All cases of 64 bytes must have `status` and a detail that matches; all others must be ok.
inline void expect_struck(const Outcome& run, const std::string& status,
                          const std::string& detail) {
  ASSERT_EQ(run.status, 1) << run;
  std::size_t struck = 0;
  const Json results = judged(run);
  for (const Json& result : results) {
    if (result["axes"]["size"] == 64) {
      ++struck;
      expect_failed(result, status, detail);
    } else {
      EXPECT_EQ(result["status"], "ok") << result;
    }
  }
  EXPECT_GT(struck, 0);
  EXPECT_LT(struck, results.size());
}

class MpiTest : public LibraryTest {
 protected:
  static Outcome strike(const std::string& arguments, const std::string& fault) {
    return measure(arguments + with_fault("FAULT_BYTES=64 " + fault));
  }

  static double overlap_of(const std::string& benchmark, const std::string& fault) {
    return hopmark("run " + benchmark +
                   " --sizes 64 --launches 3 -o /dev/null --format json --mpi " + GetParam() +
                   with_fault(fault))
        .results()[0]["overlap"];
  }

  // The calls that the ranks make.
  static std::string calls_of(const std::string& arguments, const std::string& rules = "") {
    const Outcome run = measure(arguments + with_fault("FAULT=trace " + rules));
    EXPECT_EQ(run.status, 0) << run;
    EXPECT_THAT(run.err, Not(HasSubstr("BROKEN")));
    return run.err;
  }
};

}  // namespace hopmark::test
