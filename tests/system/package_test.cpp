// The installed program, outside the checkout.

#include <fmt/format.h>
#include "expectations.hpp"

namespace hopmark::test {
namespace {

class Package : public SystemTest {
 protected:
  static Outcome pack(const std::string& generator, const std::string& then) {
    return shell(fmt::format("{} --config {}/CPackConfig.cmake -G {} -B \"$PWD/packed\" >&2 && {}",
                             CPACK_PROGRAM, BUILD_DIRECTORY, generator, then));
  }

  static Outcome measure_with(const std::string& program, const std::string& library) {
    return shell(
        program +
        " run p2p.pingpong coll.bcast --sizes 8 --launches 1 --format json -o /dev/null --mpi " +
        library);
  }

  static Words completed(const std::string& line) {
    return split_at_blanks(
        shell(
            fmt::format(
                R"(source <(hopmark completion bash); COMP_WORDBREAKS=' ='; COMP_LINE="{}"; COMP_POINT=${{#COMP_LINE}}; _hopmark hopmark; echo "${{COMPREPLY[*]}}")",
                line))
            .out);
  }

  const std::string library = libraries("mpi").at(0);
};

TEST_F(Package, LongATarballRunsWhereverItIsUnpackedAndTakesFurtherWorkers) {
  const Outcome unpacked =
      pack("TGZ", "tar xf packed/*.tar.gz && mv hopmark-* 'my tree' && ldd my*/bin/hopmark");
  ASSERT_EQ(unpacked.status, 0) << unpacked;
  EXPECT_THAT(unpacked.out, AllOf(Not(HasSubstr(SOURCE_DIRECTORY)),
                                  Not(ContainsRegex("libsimdjson[^ ]* => /(usr|lib)"))));
  expect_all_ok(measure_with("my*/bin/hopmark", library), 2);

  // Like Cray's CC, this wrapper does not show its flags.
  const Words note = split(trim(read_file(worker_of(library) + ".launcher")), '\n');
  write_file("CC",
             fmt::format("#!/bin/sh\n[ \"$1\" = -show ] && exit 1\nexec {} {} \"$@\" {} "
                         "-Wl,-rpath,{},--allow-shlib-undefined\n",
                         CXX_COMPILER, read_file(BUILD_DIRECTORY "/tests/includes-" + library),
                         join({note.begin() + 2, note.end()}, " "),
                         std::filesystem::path(note.at(2)).parent_path().string()));
  const Outcome added =
      shell(fmt::format("chmod +x CC && PATH={}:$PATH my*/bin/hopmark-add-worker site $PWD/CC "
                        "-DHOPMARK_LAUNCHER_site={} -DCMAKE_CXX_FLAGS_RELEASE=-H 2>&1",
                        std::filesystem::path(CMAKE_PROGRAM).parent_path().string(), note[1]));
  ASSERT_EQ(added.status, 0) << added;
  EXPECT_THAT(added.out,
              AllOf(HasSubstr("/mpi.h"), Not(ContainsRegex("/(fmt|boost|nlohmann|CLI)/"))));
  expect_all_ok(measure_with("my*/bin/hopmark", "site"), 2);
  EXPECT_THAT(read_file("my tree/libexec/hopmark/site/hopmark-mpi.launcher"), HasSubstr("/libmpi"));
  EXPECT_THAT(read_file("my tree/libexec/hopmark/site/libhopmark-profile.so"),
              HasSubstr("PMPI_Comm_create_group"));
  EXPECT_THAT(shell("my*/bin/hopmark-add-worker other no-such-cxx").err,
              HasSubstr("no compiler wrapper"));
}

TEST_F(Package, ADebDependsOnItsLibrariesAndRuns) {
  const auto is_debians = [](const std::string& name) {
    return launcher_of(name).starts_with("/usr/bin/");
  };
  if (!std::ranges::all_of(libraries("mpi"), is_debians) ||
      shell("type dpkg-shlibdeps file && ldd " + front_end() + " | grep 'libsimdjson.* /lib'")
              .status != 0) {
    GTEST_SKIP() << "this needs dpkg-dev, file, and a build from Debian's packages alone";
  }
  const Outcome unpacked =
      pack("DEB", "dpkg-deb -x packed/*.deb root && dpkg-deb -f packed/*.deb Depends && find root");
  ASSERT_EQ(unpacked.status, 0) << unpacked;
  EXPECT_THAT(unpacked.out, AllOf(ContainsRegex(", libsimdjson[0-9]"),
                                  Not(HasSubstr("libsimdjson.so")), HasSubstr("man1/hopmark.1"),
                                  HasSubstr("completions/hopmark"), HasSubstr("_hopmark")));
  expect_all_ok(measure_with("root/usr/bin/hopmark", library), 2);
}

TEST_F(Package, TheManualPageHasEachCommandAndBenchmarkAndIsWellFormed) {
  if (shell("type groff").status != 0) GTEST_SKIP() << "groff is not on PATH";
  const Outcome page = shell("hopmark manual | groff -man -ww -Tascii -P-cbou -rLL=200n");
  EXPECT_EQ(page.err, "");
  EXPECT_THAT(page.out, AllOf(HasSubstr("hopmark scan"), HasSubstr("--ranks-per-host N"),
                              HasSubstr("shmem.barrier"), HasSubstr("op=put,get")));
}

TEST_F(Package, BashCompletesCommandsBenchmarksAndAxes) {
  EXPECT_EQ(completed("hopmark sw"), Words{"switches"});
  EXPECT_EQ(completed("hopmark run --force p2p.pi"), Words{"p2p.pingpong"});
  EXPECT_EQ(completed("hopmark run --ranks"), Words{"--ranks-per-host"});
  EXPECT_EQ(completed("hopmark run 'rma.m*' --set s"), Words({"size=", "sync="}));
  EXPECT_EQ(completed("hopmark run rma.many --set op="),
            Words({"accumulate", "all", "get", "put"}));
  EXPECT_EQ(completed("hopmark run rma.many --set op=put,g"), Words{"put,get"});
  EXPECT_THAT(completed("hopmark run --vary mpi "), testing::Contains(library));
  EXPECT_EQ(completed("hopmark run -o p2"), Words());
}

TEST_F(Package, ZshCompletesAtItsPrompt) {
  if (shell("type zsh").status != 0) GTEST_SKIP() << "zsh is not on PATH";
  write_file("keys", R"(zmodload zsh/zpty
    zpty z zsh -f
    zpty -w z 'autoload compinit; compinit -uD; source <(hopmark completion zsh); echo re""ady'
    zpty -r z seen '*ready*'
    zpty -w z $'hopmark run rma.ma\t--set sy\tps\t\C-aecho >line \C-e; exit'
    zpty -r z >/dev/null)");
  shell("timeout 20 zsh -f keys");
  EXPECT_EQ(read_file("line"), "hopmark run rma.many --set sync=pscw\n");
}

}  // namespace

}  // namespace hopmark::test
