#include "launch/child.hpp"
#include "launch/transcript.hpp"
#include "store/redactor.hpp"
#include "support.hpp"

namespace hopmark {
namespace {

std::string redacted(const Words& command) {
  record::Run run;
  run.command = command;
  Record record = run;
  Redactor().redact(record);
  return join(std::get<record::Run>(record).command, " ");
}

TEST(Secrets, AreKnownByTheirNames) {
  for (const char* name : {"API_KEY", "GITHUB_TOKEN", "db_password", "AWS_SECRET_ACCESS_KEY",
                           "FI_AUTH", "LICENSEKEY", "SSHPASS"}) {
    EXPECT_TRUE(Redactor::names_secret(name)) << name;
  }
  for (const char* name : {"UCX_IB_PKEY", "MV2_BYPASS", "PWD", "OMPI_MCA_btl"})
    EXPECT_FALSE(Redactor::names_secret(name)) << name;
}

TEST(Secrets, LeaveCommandsHoweverTheyAreGiven) {
  EXPECT_EQ(redacted({"--env", "MY_KEY=a b", "--env=PASSWORD=x", "--env", "N=1"}),
            "--env MY_KEY=<redacted> --env=PASSWORD=<redacted> --env N=1");
  EXPECT_EQ(redacted({"--launcher", "mpirun -genv TOKEN t -x PASS=p -x API_KEY -n 2"}),
            "--launcher mpirun -genv TOKEN <redacted> -x PASS=<redacted> -x API_KEY -n 2");
  EXPECT_EQ(redacted({"--vary", "env.TOKEN", "a", "b", "-n", "2"}),
            "--vary env.TOKEN <redacted> <redacted> -n 2");
  EXPECT_EQ(redacted({"--vary=ENV.TOKEN", "a", "b"}), "--vary=ENV.TOKEN <redacted> <redacted>");
}

TEST(Secrets, LeaveWholeWhateverTheyHold) {
  for (const std::string launcher :
       {"env 'MY_PASSWORD=two words' mpirun -n 2", "env MY_PASSWORD='two words' mpirun -n 2",
        "mpirun -genv MY_TOKEN \"two words\" -n 2", "mpirun -genv MY_TOKEN -two-words -n 2",
        "mpirun --mca my_secret two\\ words -n 2", "env P=https://me:two/words@host mpirun -n 2",
        "env P=https://me:1/two@words@host mpirun -n 2",
        "env 'P=https://me:two words@host' mpirun -n 2",
        "sh -c \"env 'MY_TOKEN=two words' mpirun -n 2\"",
        "srun --export=ALL,MY_TOKEN=two,words -n 2"}) {
    for (const Words& command :
         {Words{"--launcher", launcher}, Words{"--launcher=" + launcher},
          Words{"--vary", "launcher", "a", launcher}, split_command(launcher)}) {
      EXPECT_THAT(redacted(command),
                  AllOf(Not(HasSubstr("two")), Not(HasSubstr("words")), HasSubstr("-n 2")))
          << launcher;
    }
  }
}

TEST(Secrets, LeaveWhatALibrarySays) {
  const Redactor redactor(Variables{{"MY_TOKEN", "sesame-77"}, {"USE_AUTH", "1"}});
  EXPECT_EQ(redactor.scrubbed("rank 1: sesame-77 at ftp://me:pw@host/a"),
            "rank 1: <redacted> at ftp://<redacted>@host/a");
  EXPECT_EQ(redactor.scrubbed("see https://host/a@b"), "see https://host/a@b");
}

TEST(Transcripts, KeepBothEndsOfAFlood) {
  Transcript transcript;
  for (int line = 0; line < 10'000; ++line) transcript.add("line " + std::to_string(line));
  EXPECT_THAT(transcript.text(),
              AllOf(HasSubstr("line 0\n"), HasSubstr("line 9999"), Not(HasSubstr("line 500"))));
}

TEST(Transcripts, ARepeatedWarningIsNoNews) {
  NoteDeduplicator seen;
  EXPECT_TRUE(seen.learn("[n1:77] no route\n[n1:78] no route"));
  EXPECT_FALSE(seen.learn("[n1:91] [n1:90] no route\nno route"));
  EXPECT_TRUE(seen.learn("[n1:91] no memory"));
}

TEST(Children, EndWithAllTheirDescendantsEvenThoseThatResist) {
  pid_t grandchild = 0;
  {
    Child child({"sh", "-c", "trap '' TERM; setsid sleep 100 & echo $!; wait"}, own_environment());
    while (grandchild == 0)
      child.read(1, [&](std::string_view line) { grandchild = std::stoi(std::string(line)); });
    EXPECT_EQ(kill(grandchild, 0), 0);
  }
  EXPECT_EQ(kill(grandchild, 0), -1);
}

}  // namespace
}  // namespace hopmark
