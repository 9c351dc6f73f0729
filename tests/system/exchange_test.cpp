// p2p.exchange, and its checks.

#include "expectations.hpp"

namespace hopmark::test {
namespace {

class Exchange : public MpiTest {};
FOR_EACH_LIBRARY(Exchange, "mpi");

const std::string every_exchange =
    "p2p.exchange --set pattern=all --set method=all --set window=all";

TEST_P(Exchange, EveryPatternTakesEveryMethodOnAnyNumberOfRanks) {
  expect_all_ok(measure(every_exchange + " --sizes 0,3,72K"), std::size_t{3} * 4 * 6);
  expect_all_ok(measure("p2p.exchange --set pattern=halo2d,random --set method=all --sizes 100 -n "
                        "4 --set ranks=3,4 --oversubscribe"),
                20);
}

TEST_P(Exchange, EachMethodMakesItsOwnCall) {
  const std::string calls =
      calls_of("p2p.exchange --sizes 8 --set method=sendrecv,persistent,neighbor,put");
  for (const char* call : {"Sendrecv;", "Send_init;", "Neighbor_alltoallv;", "Put;", "Win_fence"})
    EXPECT_THAT(calls, HasSubstr(call));
  EXPECT_THAT(calls, Not(HasSubstr("Isend;")));
}

TEST_P(Exchange, ABadMessageIsWrongAndItsSenderNamed) {
  for (const char* fault : {"FAULT=corrupt FAULT_OFFSET=5", "FAULT=drop"}) {
    expect_struck(strike("p2p.exchange --set method=all --sizes 8,64", fault), "wrong",
                  "offset [05].*in the message from rank");
  }
}

// Rank 3 has no part, and two messages go from 0 to 1.
TEST_P(Exchange, AFileGivesItsOwnMessages) {
  write_file("Mine.csv", "from,to,bytes\n0,1,64\n0,1,100000\n1,2,8\n2,0,0\n2,1,5\n");
  const std::string run =
      "p2p.exchange --set pattern=Mine.csv --set method=all -n 4 --oversubscribe";
  const Outcome whole = measure(run);
  expect_all_ok(whole, 5);
  EXPECT_EQ(whole.results()[0]["axes"]["pattern"], "Mine.csv");
  EXPECT_EQ(whole.results()[0]["axes"]["size"], 100069);
  expect_all_wrong(strike(run, "FAULT=drop"), "rank 1, offset 0.*from rank 0");

  const Outcome few = measure("p2p.exchange --set pattern=Mine.csv");
  EXPECT_EQ(few.status, 2);
  EXPECT_THAT(few.err, HasSubstr("Mine.csv, line 4: there is no rank 2"));
  EXPECT_THAT(hopmark("run " + run + " -o Mine.csv --force").err, HasSubstr("an input"));
}

}  // namespace

}  // namespace hopmark::test
