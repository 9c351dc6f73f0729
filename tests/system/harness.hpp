#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <string>

#include "base/text.hpp"
#include "protocol/json.hpp"

// Runs the built programs as a user does, on the real libraries.
namespace hopmark::test {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

struct Outcome {
  int status;  // 128 plus the signal for a program that was killed
  std::string out;
  std::string err;

  [[nodiscard]] Json json() const { return Json::parse(out); }
  [[nodiscard]] Json results() const { return json().at("results"); }
};

// Throws for null, which JSON's own order would take to be less than any number.
inline double number(const Json& value) { return value.get<double>(); }

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

// The real libraries that have a worker for `api`, which is "mpi" or "shmem".
Words libraries(const std::string& api);
std::string front_end();
std::string worker_of(const std::string& library, const std::string& api = "mpi");
std::string launcher_of(const std::string& library);
std::string dialect_of(const std::string& library);
std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, const std::string& text);
// Waits up to 20 s.
bool eventually(const std::function<bool()>& holds);

// Each test works in an empty directory of its own.
class SystemTest : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  // `command` is for a shell, in which `hopmark` is the front end.
  [[nodiscard]] static pid_t start(const std::string& command);
  static Outcome finish(pid_t process);
  static Outcome shell(const std::string& command) { return finish(start(command)); }
  static Outcome hopmark(const std::string& arguments) {
    return shell("exec hopmark " + arguments);
  }

  // The processes that work in the test's directory, besides this one.
  [[nodiscard]] Words processes_left() const;

 private:
  std::filesystem::path directory_;
};

// Runs once for each library.
class LibraryTest : public SystemTest, public testing::WithParamInterface<std::string> {
 protected:
  // One launch of `hopmark run`, as JSON.
  static Outcome measure(const std::string& arguments);
  // Makes bin/hopmark, which takes `launcher` for that of the library.
  static void install_with_launcher(const std::string& launcher);
  static std::string faults_library(const std::string& api = "mpi");
  // The options that inject a fault; `settings` are NAME=VALUE, as in faults/fault.hpp.
  static std::string with_fault(const std::string& settings, const std::string& api = "mpi");
};

std::string library_test_name(const testing::TestParamInfo<std::string>& info);

// For what the front end does alike with all. MPICH comes before Open MPI, and starts sooner.
#define FOR_ONE_LIBRARY(suite) \
  INSTANTIATE_TEST_SUITE_P(On, suite, testing::Values(libraries("mpi").at(0)), library_test_name)

#define FOR_EACH_LIBRARY(suite, api)                    \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(suite); \
  INSTANTIATE_TEST_SUITE_P(On, suite, testing::ValuesIn(libraries(api)), library_test_name)

}  // namespace hopmark::test
