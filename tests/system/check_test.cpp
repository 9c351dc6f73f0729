// Each rule fires on a library that is made inconsistent, and not on one made the other way.

#include "expectations.hpp"

namespace hopmark::test {
namespace {

class Check : public MpiTest {
 protected:
  // The findings of one rule, with calls delayed as `fault` says.
  static Json findings_of(const std::string& rule, const std::string& cases,
                          const std::string& fault) {
    const Outcome run = hopmark("run --launches 6 --force -o r.jsonl --mpi " + GetParam() + " " +
                                cases + with_fault("FAULT=delay " + fault));
    EXPECT_EQ(run.status, 0) << run;
    const Outcome checked = hopmark("check r.jsonl --format json");
    const Json all = checked.json();
    EXPECT_EQ(checked.status, all["findings"].empty() ? 0 : 1);
    for (const Json& tally : all["rules"]) {
      EXPECT_TRUE(tally["rule"] != rule || tally["judged"] > 0) << all;
    }
    Json found = Json::array();
    for (const Json& finding : all["findings"]) {
      if (finding["rule"] == rule) found.push_back(finding);
    }
    return found;
  }
};

// The rules read only the results, so one library shows them.
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Check);
INSTANTIATE_TEST_SUITE_P(On, Check, testing::Values(libraries("mpi").front()), library_test_name);

TEST_P(Check, GrowthFindsAQueueThatGoesQuadratic) {
  const std::string many = "rma.many --sizes 4 --set count=4,256";
  const Json found = findings_of("growth", many, "FAULT_CALL=Put");
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0]["axes"]["count"], 256);
  EXPECT_THAT(found[0]["detail"].get<std::string>(), HasSubstr("after about 4 operations"));
  EXPECT_EQ(hopmark("check r.jsonl --max-growth 1000").status, 0);
  EXPECT_EQ(findings_of("growth", many, "FAULT_CALL=none").size(), 0);
}

TEST_P(Check, MonotoneAndSplitEachFindTheirEnd) {
  const Json small =
      findings_of("monotone", "p2p.pingpong --sizes 64,128", "FAULT_CALL=Send FAULT_TO=64");
  ASSERT_EQ(small.size(), 1);
  EXPECT_THAT(small[0]["detail"].get<std::string>(), HasSubstr("Pad such messages to 128 B"));
  EXPECT_THAT(hopmark("check r.jsonl").out, ContainsRegex("split .* none of 1 broken"));

  const Json large =
      findings_of("split", "p2p.pingpong --sizes 64,128", "FAULT_CALL=Send FAULT_BYTES=128");
  ASSERT_EQ(large.size(), 1);
  EXPECT_THAT(large[0]["detail"].get<std::string>(), HasSubstr("2 messages of 64 B"));
  EXPECT_THAT(hopmark("check r.jsonl").out, ContainsRegex("monotone .* none of 1 broken"));
}

TEST_P(Check, ModeFindsTheSendThatShouldBeTheQuicker) {
  const std::string blocking = "p2p.pingpong --sizes 8 --set mode=standard,synchronous";
  EXPECT_EQ(findings_of("mode", blocking, "FAULT_CALL=Send").at(0)["axes"]["mode"], "standard");
  EXPECT_EQ(findings_of("mode", blocking, "FAULT_CALL=Ssend").size(), 0);
  const std::string started = "p2p.pingpong --sizes 8 --set mode=immediate,persistent";
  EXPECT_EQ(findings_of("mode", started, "FAULT_CALL=Start").at(0)["axes"]["mode"], "persistent");
  EXPECT_EQ(findings_of("mode", started, "FAULT_CALL=Isend").size(), 0);
}

TEST_P(Check, LayoutFindsASlowDatatype) {
  const std::string layouts = "p2p.pingpong --sizes 64 --set layout=all";
  EXPECT_EQ(findings_of("layout", layouts, "FAULT_CALL=derived").size(), 2);
  EXPECT_EQ(findings_of("layout", layouts, "FAULT_CALL=plain").size(), 0);
}

TEST_P(Check, LimitsAreMetBrokenOrRefused) {
  findings_of("monotone", "p2p.pingpong --sizes 8,1K", "FAULT_CALL=Send");
  write_file("limits.txt",
             "# ours\r\nP2P.PingPong size=8 time < 1 ms\r\n\r\np2p.* size=1K rate>1GB/s\r\n");
  const Outcome checked = hopmark(
      "check r.jsonl --limit limits.txt --limit 'p2p.pingpong size=8 time<10us' --format json");
  EXPECT_EQ(checked.status, 1);
  EXPECT_EQ(checked.json()["findings"].size(), 2) << checked;
  EXPECT_EQ(hopmark("check r.jsonl --limit 'p2p.pingpong time<1ms'").status, 0);
  const Outcome unmatched = hopmark("check r.jsonl --limit 'p2p.pingpong size=9 time<1ms'");
  EXPECT_EQ(unmatched.status, 2);
  EXPECT_THAT(unmatched.err, HasSubstr("matches no case"));
}

}  // namespace
}  // namespace hopmark::test
