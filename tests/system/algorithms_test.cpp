// The algorithms that `tune` may write, held against unusual but legal calls.

#include <fmt/format.h>
#include <regex>

#include "commands/tune/settings.hpp"
#include "expectations.hpp"

namespace hopmark::test {

namespace {

using tune::Tree;

class Algorithms : public MpiTest {
 protected:
  static constexpr int most_ranks = 5;

  static bool is_openmpi() { return dialect_of(GetParam()) == "openmpi"; }
  static Dialect dialect() { return is_openmpi() ? Dialect::openmpi : Dialect::hydra; }

  static Outcome launch(const std::string& settings, int ranks, const std::string& program) {
    return shell(fmt::format(
        "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 {}=1 {} timeout 60 {} {} -n {} "
        "{}/tests/{}",
        tune::dynamic_rules_variable, settings, launcher_of(GetParam()),
        is_openmpi() ? "--oversubscribe" : "", ranks, BUILD_DIRECTORY, program));
  }
  static Outcome legal_calls(const std::string& settings, const std::string& collectives) {
    return launch(settings, most_ranks, "tuning/legal_calls_" + GetParam() + " " + collectives);
  }

  // Those of hopmark's table that this version of the library has.
  Words offered(const std::string& collective) {
    const std::string variable = tune::algorithm_variable(dialect(), collective);
    const auto* facts = known_.facts(GetParam(), variable);
    const Words described = facts == nullptr ? Words() : tune::values_described(facts->description);
    Words names;
    for (const tune::Algorithm& each : tune::collectives_of(dialect()).at(collective).algorithms) {
      if (is_openmpi() || std::ranges::count(described, each.name) > 0) names.push_back(each.name);
    }
    return names;
  }

  // Writes MPICH's files for these rules, by collective, and returns the variables that name them.
  [[nodiscard]] std::string selection_of(const std::map<std::string, tune::Rules>& rules) const {
    std::string settings;
    for (const Tree tree : {Tree::algorithms, Tree::compositions}) {
      auto file = tune::SelectionFile::read(
          tree, installation_.find(GetParam(), mpi_api)->linked_files.at(0), "");
      if (!file) continue;
      for (const auto& [collective, its] : rules) file->set(collective, its, nullptr);
      const std::string& name = tune::settings_file_names().at(tune::variable_of(tree));
      write_file(name, file->text());
      settings += fmt::format(" {}=$PWD/{}", tune::variable_of(tree), name);
    }
    return settings;
  }

 private:
  Installation installation_{BUILD_DIRECTORY "/libexec/hopmark"};
  KnownVariables known_{installation_};
};
FOR_EACH_LIBRARY(Algorithms, "mpi");

// Each launch gives every collective its next algorithm.
TEST_P(Algorithms, EachIsRightForEveryLegalCall) {
  if (!is_openmpi() && selection_of({}).empty()) GTEST_SKIP() << "it has no selection file";
  // With two cliques, MPICH takes the ranks for those of two nodes. Whatever the files say, the
  // device of 4.0 crashes in a reduce in place with a user's operation, and MVAPICH in an
  // allreduce.
  const std::string two_nodes = " MPIR_CVAR_NUM_CLIQUES=2 MPIR_CVAR_REDUCE_DEVICE_COLLECTIVE=0";
  const bool has_allreduce = is_openmpi() || legal_calls(two_nodes, "allreduce").status == 0;
  std::size_t tried = 0;
  for (std::size_t index = 0;; ++index) {
    std::string collectives;
    std::string settings;
    std::map<std::string, tune::Rules> rules;
    for (const auto& [name, collective] : tune::collectives_of(dialect())) {
      const Words algorithms = offered(name);
      if (index >= algorithms.size() || (name == "allreduce" && !has_allreduce)) continue;
      ++tried;
      collectives += " " + name;
      settings +=
          fmt::format(" {}={}", tune::algorithm_variable(dialect(), name), algorithms[index]);
      const auto end = collective.reach == tune::Reach::by_size
                           ? std::optional<std::int64_t>(1 << 24)
                           : std::nullopt;
      for (int ranks = 2; ranks <= most_ranks; ++ranks)
        rules[name].push_back({"", algorithms[index], "", ranks, 0, end});
    }
    if (collectives.empty()) break;
    const Outcome run =
        legal_calls(is_openmpi() ? settings : selection_of(rules) + two_nodes, collectives);
    EXPECT_EQ(run.status, 0) << settings << "\n" << run;
  }
  EXPECT_GE(tried, 30);
}

TEST_P(Algorithms, ThoseThatAreLeftOutFailTheseCalls) {
  const std::map<std::string, std::string> wrong =
      is_openmpi() ? decltype(wrong){{"allreduce", "ring"}, {"reduce", "binomial"}}
                   : decltype(wrong){{"reduce_scatter", "noncommutative"}};
  for (const auto& [collective, algorithm] : wrong) {
    if (offered(collective).empty()) GTEST_SKIP() << "it lists no algorithms";
    const std::string setting = tune::algorithm_variable(dialect(), collective) + "=" + algorithm;
    EXPECT_NE(legal_calls(setting, collective).status, 0) << setting;
  }
}

TEST_P(Algorithms, OpenMpisRulesSuitOnlyTheCollectivesThatGetThem) {
  if (!is_openmpi()) GTEST_SKIP() << "only Open MPI has such a file";
  const auto with_rules = [](const Words& collectives) {
    tune::RulesFile rules;
    for (const std::string& name : collectives) rules.set(name, 3, 16, 8192, 1);
    write_file("rules", rules.text());
    return legal_calls(tune::rules_file_variable + "=$PWD/rules", join(collectives, " "));
  };
  Words with_file;
  for (const auto& [name, collective] : tune::collectives_of(dialect())) {
    if (collective.reach != tune::Reach::everywhere) with_file.push_back(name);
  }
  EXPECT_EQ(with_rules(with_file).status, 0);
  EXPECT_NE(with_rules({"gather"}).status, 0);
}

// An algorithm that does not exist makes the call fail, which shows where its rule applies.
TEST_P(Algorithms, OpenMpiFollowsTheRulesFileAtEachBoundary) {
  if (!is_openmpi()) GTEST_SKIP() << "only Open MPI has such a file";
  tune::RulesFile rules;
  std::string expected;
  for (const auto& [name, collective] : tune::collectives_of(dialect())) {
    if (collective.reach == tune::Reach::everywhere) continue;
    const bool is_by_size = collective.reach == tune::Reach::by_size;
    rules.set(name, 3, is_by_size ? 48 : 0, is_by_size ? std::optional(120) : std::nullopt, 99);
    expected += name + (is_by_size ? " on 3: 48 108\n" : " on 3: 36 48 108 120\n");
  }
  write_file("rules", rules.text());
  const Outcome probed = launch(tune::rules_file_variable + "=$PWD/rules", 4,
                                "failing_calls_" + GetParam() + " 36 48 108 120");
  EXPECT_EQ(probed.out, expected) << probed;
}

// Another collective's algorithm makes the call fail, which shows where its rule applies. The
// program has blocks of 28 bytes.
TEST_P(Algorithms, MpichFollowsTheSelectionFileAtEachBoundary) {
  if (is_openmpi() || selection_of({}).empty()) GTEST_SKIP() << "it has no selection file";
  const auto is_hit = [&](const std::string& name, int ranks, std::int64_t from, std::int64_t to) {
    const std::string settings = selection_of({{name, {{"", "nb", "", ranks, from, to}}}});
    Json tree = Json::parse(read_file("mpich-algorithms.json"));
    Json& rule = tree["collective=" + name][fmt::format("comm_size<={}", ranks)];
    rule = Json::parse(std::regex_replace(rule.dump(), std::regex("MPIR_\\w+_allcomm_nb"),
                                          "MPIR_Barrier_allcomm_nb"));
    write_file("mpich-algorithms.json", tree.dump() + "\n");
    return launch(settings, 2, "tuning/legal_calls_" + GetParam() + " " + name).status != 0;
  };
  for (const std::string name : {"allgather", "alltoall", "bcast"}) {
    EXPECT_TRUE(is_hit(name, 2, 28, 29)) << name;
    EXPECT_FALSE(is_hit(name, 2, 29, 32) || is_hit(name, 2, 25, 28)) << name;
    EXPECT_FALSE(is_hit(name, 3, 28, 29)) << name;
  }
}

}  // namespace

}  // namespace hopmark::test
