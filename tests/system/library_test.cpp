// A worker runs the library that it was built for, with the settings that were asked for.

#include "base/machine.hpp"
#include "harness.hpp"

namespace hopmark::test {
namespace {

namespace fs = std::filesystem;

class Libraries : public LibraryTest {
 protected:
  static std::string run(const std::string& arguments) {
    return " run p2p.pingpong --sizes 8 --launches 1 -o /dev/null --format json " + arguments;
  }
  static std::string own(const std::string& arguments = "") {
    return run("--mpi " + GetParam() + " " + arguments);
  }

  static std::string loaded_by(const std::string& command) {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, 0) << outcome;
    return outcome.json()["provenance"][0]["library_path"];
  }

  // A copy of the library under its other names, as a module of another build has it.
  static std::string make_module(const fs::path& library) {
    const std::string name = library.filename();
    const std::string soname = name.substr(0, name.find('.', name.find(".so") + 4));
    fs::create_directory("module");
    fs::copy_file(library, "module/" + soname);
    return fs::absolute("module/" + soname);
  }

  static bool is_open_mpi() { return dialect_of(GetParam()) == "openmpi"; }

  static void expect_refusal(const std::string& command, const std::string& cause) {
    const Outcome refused = shell(command);
    EXPECT_EQ(refused.status, 2) << command;
    EXPECT_THAT(refused.err, HasSubstr(cause)) << command;
  }
};
FOR_EACH_LIBRARY(Libraries, "mpi");

TEST_P(Libraries, OnlyTheUsersOwnWordLoadsAnother) {
  const std::string built_for = loaded_by("hopmark" + own());
  const std::string copy = make_module(built_for);
  const std::string path =
      "LD_LIBRARY_PATH=$PWD/module:" + fs::path(built_for).parent_path().string();
  EXPECT_EQ(loaded_by(path + " hopmark" + own()), built_for);
  EXPECT_EQ(loaded_by("hopmark" + own("--env " + path)), copy);

  // As a node's own start-up files would do it.
  write_file("node", "#!/bin/sh\n" + path + " exec \"$@\"\n");
  fs::permissions("node", fs::perms::owner_all);
  const std::string launcher = launcher_of(GetParam());
  expect_refusal("hopmark" + own("--launcher '" + launcher + " -n 2 ./node'"), "loaded " + copy);
  write_file("node", "#!/bin/sh\n[ \"${PMI_RANK:-$PMIX_RANK}\" = 0 ] || export " + path +
                         "\nexec \"$@\"\n");
  expect_refusal("hopmark" + own("--launcher '" + launcher + " -n 2 ./node'"), "but rank 1 on");
}

TEST_P(Libraries, VariantsThatLoadTheSameAreRefused) {
  expect_refusal("hopmark" + own("--vary env.LD_LIBRARY_PATH /nowhere/a /nowhere/b"),
                 "are the same thing");
  shell("mkdir -p bin libexec/hopmark && cp " + front_end() +
        " bin && for name in old new; do ln -s " +
        fs::path(worker_of(GetParam())).parent_path().string() + " libexec/hopmark/$name; done");
  expect_refusal("bin/hopmark" + run("--vary mpi old new"), "'old' and 'new' are the same thing");
}

TEST_P(Libraries, AModulesHeaderDoesNotReachAWorker) {
  write_file("mpi.h", "#error the module's header\n");
  std::size_t compiled = 0;
  for (const Json& entry : Json::parse(read_file(BUILD_DIRECTORY "/compile_commands.json"))) {
    const std::string command = entry["command"];
    if (command.find("/worker_mpi_" + GetParam() + ".dir/") == std::string::npos || compiled++ > 0)
      continue;
    const Outcome outcome = shell("CPATH=$PWD " + command.substr(0, command.find(" -o ")) +
                                  " -E -o /dev/null " + entry["file"].get<std::string>());
    EXPECT_EQ(outcome.status, 0) << outcome;
  }
  EXPECT_GT(compiled, 0);
}

TEST_P(Libraries, SettingsThatOpenMpiWouldIgnoreAreRefused) {
  if (!is_open_mpi()) {
    return expect_refusal(
        "hopmark" + own("--env MPIR_CVAR_COLL_SELECTION_TUNING_JSON_FILE=missing.json"), "no file");
  }
  const std::string algorithm = "OMPI_MCA_coll_tuned_allreduce_algorithm";
  const std::string rules = " --env OMPI_MCA_coll_tuned_use_dynamic_rules=1";
  expect_refusal("hopmark" + own("--vary env." + algorithm + " 1 3"), "dynamic rules are off");
  expect_refusal(algorithm + "=ring hopmark" + own(), "dynamic rules are off");
  expect_refusal("hopmark" + own("--launcher '" + launcher_of(GetParam()) +
                                 " -n 2 --mca coll_tuned_bcast_algorithm 2'"),
                 "dynamic rules are off");
  expect_refusal("hopmark" + own("--env " + algorithm + "=99" + rules), "basic_linear (1)");
  expect_refusal("hopmark" + own("--env " + algorithm + "=rings" + rules), "no value 'rings'");
  expect_refusal("hopmark" + own(rules + " --vary env." + algorithm + " 1 basic_linear"),
                 "the same value");
  expect_refusal(
      "hopmark" + own("--env OMPI_MCA_coll_tuned_dynamic_rules_filename=missing" + rules),
      "no file");

  for (const std::string& fine :
       {"--env " + algorithm + "=Ring" + rules, "--env " + algorithm + "=0",
        std::string("--env OMPI_MCA_btl_base_verbose=1")}) {
    EXPECT_EQ(hopmark(own(fine)).status, 0) << fine;
  }
  shell("mkdir .openmpi && echo coll_tuned_use_dynamic_rules=1 >.openmpi/mca-params.conf");
  EXPECT_EQ(shell("HOME=$PWD hopmark" + own("--env " + algorithm + "=4")).status, 0);
}

TEST_P(Libraries, TheirOwnVariablesForBindingAreRespected) {
  const auto cpus_with = [](const std::string& variable) {
    const Outcome run = shell(variable + " hopmark" + own());
    EXPECT_EQ(run.err.find("leaves the binding") == std::string::npos, variable.empty()) << run;
    return run.json()["provenance"][0]["ranks"][1]["cpus"].get<std::string>();
  };
  const std::string pinned = cpus_with("");
  EXPECT_THAT(pinned, testing::MatchesRegex("[0-9]+"));
  if (is_open_mpi()) return;
  for (const std::string variable : {"MV2_CPU_MAPPING=0:1", "MVP_CPU_BINDING_POLICY=bunch"})
    cpus_with(variable);
  if (dialect_of(GetParam()) != "intel") {
    EXPECT_NE(cpus_with("I_MPI_PIN_DOMAIN=socket MVP_ENABLE_AFFINITY=0"), pinned);
  } else {
    const std::string other = std::to_string(allowed_cpus().front());
    EXPECT_EQ(cpus_with("I_MPI_PIN_PROCESSOR_LIST=" + pinned + "," + other), other);
  }
}

TEST_P(Libraries, AMisspeltVariableIsRefusedAndNamedByTheDoctor) {
  const std::string right =
      is_open_mpi() ? "OMPI_MCA_btl_self_eager_limit" : "MPIR_CVAR_BCAST_SHORT_MSG_SIZE";
  const std::string wrong = right.substr(0, right.size() - 1);
  for (const std::string& option :
       {"--vary env." + wrong + " 4096 8192", "--env " + wrong + "=4096"}) {
    const Outcome refused = hopmark(own(option));
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("Did you mean '" + right + "'"));
  }
  EXPECT_EQ(hopmark(own("--env " + right + "=4096")).status, 0);

  const Outcome doctor = shell(wrong + "=4096 hopmark doctor --mpi " + GetParam());
  EXPECT_EQ(doctor.status, 0) << doctor;
  EXPECT_THAT(doctor.out,
              AllOf(HasSubstr(worker_of(GetParam())), HasSubstr("works"), HasSubstr(wrong + ",")));
}

}  // namespace
}  // namespace hopmark::test
