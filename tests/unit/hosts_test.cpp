#include "launch/hosts.hpp"
#include "base/machine.hpp"
#include "launch/host_check.hpp"
#include "launch/launchers.hpp"
#include "support.hpp"

namespace hopmark {
namespace {

HostList hosts_in(const std::string& text) { return read_host_file(TemporaryFile(text).path()); }

TEST(HostLists, TakeSlurmsSyntax) {
  EXPECT_THAT(parse_host_list("n[08-10,3], login.example.org,r[1-2]c[0-1]x,n09").hosts,
              ElementsAre("n08", "n09", "n10", "n3", "login.example.org", "r1c0x", "r1c1x", "r2c0x",
                          "r2c1x"));
  for (const char* list : {"", "n[1-3", "n[3-1]", "n[]", "n[a]", "n1]", "-oProxyCommand", "a;b",
                           "$(x)", "a:", ":2", "a:b", "a:-1"}) {
    EXPECT_THAT(refusal_of([&] { parse_host_list(list); }), HasSubstr("not a list of host names"))
        << list;
  }
  for (const char* list : {"n[0-9223372036854775807]", "a[1-999]b[1-999]"}) {
    EXPECT_THAT(refusal_of([&] { parse_host_list(list); }), HasSubstr("limit"));
  }
}

TEST(HostLists, ReadTheFilesOfLaunchersAndSchedulers) {
  EXPECT_THAT(
      hosts_in(
          "\xef\xbb\xbf# rack 1\r\na slots = 4 max_slots=8\r\n\r\n b:4 # old\r\nb\r\nc[1-2]:8, d:8")
          .hosts,
      ElementsAre("a", "b", "c1", "c2", "d"));
  for (const char* text : {"a 16 all.q@a UNDEFINED\nb 16 all.q@b 0,0:0,1\n", "a 16 b 16\n",
                           "a\t2\nb\t2\n", "a\nA\nb\nb\n", "a SLOTS=2\nb cpu=2", "a:2,b:2"}) {
    EXPECT_THAT(hosts_in(text).hosts, ElementsAre("a", "b")) << text;
    EXPECT_THAT(hosts_in(text).notes, ElementsAre(HasSubstr("slot counts"))) << text;
  }
  EXPECT_THAT(hosts_in("a\nb slots=1\n").notes, ElementsAre());
  EXPECT_THAT(parse_host_list("a:2,b:2").hosts, ElementsAre("a", "b"));
}

TEST(HostLists, AHostWithoutSlotsGetsNoRank) {
  for (const char* text :
       {"login slots=0\na\n", "login:0\na\n", "login 0\na 1\n", "login max_slots=0\na"}) {
    EXPECT_THAT(hosts_in(text).hosts, ElementsAre("a")) << text;
    EXPECT_THAT(hosts_in(text).notes, ElementsAre(HasSubstr("0 slots to login"))) << text;
  }
}

TEST(HostLists, WhatCannotBeFollowedIsRefusedByName) {
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {"a\nb slots=2 port=2202\n", "line 2: hopmark cannot pass b's setting 'port=2202'"},
           {"a:2:ifhn=x\nb\n", "a's setting 'ifhn=x'"},
           {"a user=me\n", "'user=me'"},
           {"Our nodes\na\n", "line 1: 'Our nodes' is several words"},
           {"a slots=2 b\n", "several words"},
           {"a 2 b\n", "several words"},
           {"slots=2\n", "several words"},
           {"a slots=many\n", "slots=many"},
           {"a slots=0\n", "every host 0 slots"},
           {"# none\n", "names no host"}}) {
    EXPECT_THAT(refusal_of([file = text] { hosts_in(file); }), HasSubstr(cause)) << text;
  }
}

TEST(HostLists, ALongOneReachesTheLauncherAsAFileWithItsCounts) {
  for (const auto& [dialect, line] :
       {std::pair{Dialect::openmpi, "n1"}, {Dialect::hydra, "n1:1"}, {Dialect::intel, "n1:1"}}) {
    hopmark::Setup setup;
    setup.worker = {"", mpi_api, "", "/bin/sh", dialect};
    const Words words = own_launcher(setup, parse_host_list("n[1-20000]").hosts, 20'000, {}, false);
    const std::string path = setup.files.begin()->second->path();
    EXPECT_THAT(words, testing::Contains(path));
    EXPECT_EQ(first_line(path), line);
  }
}

std::string verdict_on(const std::vector<HostShare>& asked, const Words& found) {
  return refusal_of([&] {
    HostCheck check(asked);
    for (int rank = 0; const std::string& host : found) check.take({0, rank++, host, "", "0"});
  });
}

TEST(HostChecks, AddressesAndAliasesPass) {
  for (const Words& asked : {Words{"n1", "N2"},
                             {"n1-ib", "n2-ib"},
                             {"10.0.0.1", "10.0.0.2"},
                             {"me@n1.ib.site", "n02"},
                             {"localhost", "n2"}}) {
    EXPECT_EQ(verdict_on({{asked[0], 2}, {asked[1], 1}}, {"n1.site", "n1.site", "n2.site"}),
              "no refusal")
        << asked[0];
  }
}

TEST(HostChecks, SortedPackedAndForeignHostsAreRefused) {
  EXPECT_THAT(verdict_on({{"b", 1}, {"a", 1}}, {"a", "b"}),
              HasSubstr("rank 0 was to run on b, but the launcher put it on a"));
  EXPECT_THAT(verdict_on({{"a", 2}, {"b", 2}}, {"a", "a", "a", "b"}), HasSubstr("rank 2"));
  EXPECT_THAT(verdict_on({{"n5", 1}, {"n6", 1}}, {"n1", "n2"}), HasSubstr("rank 0"));
  EXPECT_THAT(verdict_on({{"10.0.0.1", 1}, {"10.0.0.2", 1}}, {"a", "a"}), HasSubstr("rank 1"));
  EXPECT_THAT(verdict_on({{"10.0.0.1", 2}, {"10.0.0.2", 2}}, {"a", "b", "a", "b"}),
              HasSubstr("rank 1"));
}

}  // namespace

}  // namespace hopmark
