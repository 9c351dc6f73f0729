#include "harness.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <sstream>
#include <thread>

namespace hopmark::test {

namespace fs = std::filesystem;

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "status " << outcome.status << "\n"
                << outcome.out.substr(0, 4000) << outcome.err;
}

Words libraries(const std::string& api) {
  Words names;
  for (const auto& entry : fs::directory_iterator(BUILD_DIRECTORY "/libexec/hopmark")) {
    if (fs::exists(worker_of(entry.path().filename(), api)))
      names.push_back(entry.path().filename());
  }
  std::erase(names, "simgrid");
  std::sort(names.begin(), names.end());
  return names;
}

std::string front_end() { return BUILD_DIRECTORY "/bin/hopmark"; }

std::string worker_of(const std::string& library, const std::string& api) {
  return fmt::format("{}/libexec/hopmark/{}/hopmark-{}", BUILD_DIRECTORY, library, api);
}

std::string launcher_of(const std::string& library) {
  return split(read_file(worker_of(library) + ".launcher"), '\n').at(1);
}

std::string dialect_of(const std::string& library) {
  return split(read_file(worker_of(library) + ".launcher"), '\n').at(0);
}

std::string read_file(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

void write_file(const fs::path& path, const std::string& text) { std::ofstream(path) << text; }

bool eventually(const std::function<bool()>& holds) {
  for (int glance = 0; glance < 1000; ++glance) {
    if (holds()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return false;
}

void SystemTest::SetUp() {
  std::string name = fs::temp_directory_path() / "hopmark-test-XXXXXX";
  ASSERT_NE(mkdtemp(name.data()), nullptr);
  directory_ = fs::canonical(name);
  fs::current_path(directory_);
}

void SystemTest::TearDown() {
  EXPECT_THAT(processes_left(), testing::IsEmpty());
  fs::current_path(directory_.parent_path());
  fs::remove_all(directory_);
}

pid_t SystemTest::start(const std::string& command) {
  std::string program = "bash";
  std::string option = "-c";
  std::string script = fmt::format("export PATH={}:\"$PATH\"; exec >.out 2>.err </dev/null; {}",
                                   join_command({BUILD_DIRECTORY "/bin"}), command);
  const std::array<char*, 4> arguments{program.data(), option.data(), script.data(), nullptr};
  pid_t process = 0;
  EXPECT_EQ(posix_spawnp(&process, "bash", nullptr, nullptr, arguments.data(), environ), 0);
  return process;
}

Outcome SystemTest::finish(pid_t process) {
  int status = 0;
  waitpid(process, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(".out"),
          read_file(".err")};
}

Words SystemTest::processes_left() const {
  Words left;
  for (const auto& entry : fs::directory_iterator("/proc")) {
    const std::string name = entry.path().filename();
    std::error_code gone;
    if (std::isdigit(name[0]) != 0 && name != std::to_string(getpid()) &&
        fs::read_symlink(entry.path() / "cwd", gone) == directory_) {
      left.push_back(read_file(entry.path() / "comm"));
    }
  }
  return left;
}

Outcome LibraryTest::measure(const std::string& arguments) {
  return hopmark(fmt::format("run --mpi {} --launches 1 --format json -o /dev/null {}", GetParam(),
                             arguments));
}

void LibraryTest::install_with_launcher(const std::string& launcher) {
  shell(fmt::format(
      R"(mkdir -p bin libexec/hopmark/{0} && cp {1} bin && cp {2}* libexec/hopmark/{0} && sed -i "2c {3}" libexec/hopmark/*/*.launcher)",
      GetParam(), front_end(), worker_of(GetParam()), launcher));
}

std::string LibraryTest::faults_library(const std::string& api) {
  return fmt::format("{}/tests/libfaults_{}_{}.so", BUILD_DIRECTORY, api, GetParam());
}

std::string LibraryTest::with_fault(const std::string& settings, const std::string& api) {
  std::string options = " --env " + join_command({"LD_PRELOAD=" + faults_library(api)});
  for (const std::string& setting : split_at_blanks(settings)) options += " --env " + setting;
  return options;
}

std::string library_test_name(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::replace_if(
      name.begin(), name.end(), [](char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

}  // namespace hopmark::test
