#include "store/import/failures.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/units.hpp"

namespace hopmark {
namespace {

constexpr std::array signs_of_wrong_data{
    "validation error", "validation failed", "failed validation",  "fail data validation",
    "data corrupt",     "checksum mismatch", "wrong result",       "incorrect result",
    "incorrect value",  "verification fail", "got invalid buffer", "data mismatch"};

// As nccl-tests and rccl-tests end a run.
constexpr std::array signs_of_failure{"test nccl failure", "test cuda failure", "test hip failure",
                                      "test failure", "test timeout"};

// What launchers, batch systems and shells say when ranks have died.
constexpr std::array signs_of_crash{"exited on signal",
                                    "process received signal",
                                    "bad termination",
                                    "segmentation fault",
                                    "bus error",
                                    "illegal instruction",
                                    "caught signal",
                                    "died from signal",
                                    "core dumped",
                                    "mpi_abort was invoked",
                                    "called mpi_abort",
                                    "fatal error in",
                                    "an error occurred in mpi",
                                    "non-zero exit code",
                                    "exited with non-zero",
                                    "exiting improperly",
                                    "srun: error",
                                    "job step aborted",
                                    "oom-kill",
                                    "oom_kill",
                                    "killed by signal",
                                    "application terminated",
                                    "terminate called",
                                    "killed process",
                                    "out of memory",
                                    "floating point exception",
                                    "assertion `",
                                    "assertion failed",
                                    "traceback (most recent"};

// The rest of the job is lost, whatever it was doing.
constexpr std::array signs_of_cut_job{"due to time limit", "*** job",        "*** step",
                                      "job killed",        "state: timeout", "state: cancelled"};

constexpr std::array signs_of_error{
    "mpi_err_",           "retry count exceeded",      "timed out",         "command not found",
    "connection refused", "no such file or directory", "permission denied", " not ok"};

constexpr std::array signs_of_ended_job{"job.exception", "flux-job: task(s)"};

bool has_any(const std::string& line, const auto& signs) {
  return std::ranges::any_of(
      signs, [&](const char* words) { return line.find(words) != std::string::npos; });
}

// Unless it is "no data corruption", or "validation errors: 0".
bool tells_of_wrong_data(const std::string& line) {
  return !line.ends_with("s: 0") && std::ranges::any_of(signs_of_wrong_data, [&](const char* sign) {
    const std::size_t at = line.find(sign);
    if (at == std::string::npos) return false;
    const std::string before = ", " + line.substr(0, at);
    return !before.ends_with(" no ") && !before.ends_with(", 0 ");
  });
}

// "exited with code 1", but not "exit status: 0".
bool tells_bad_exit(const Words& words) {
  for (std::size_t i = 1; i + 1 < words.size(); ++i) {
    const bool follows_exit =
        words[i - 1] == "exit" || (i > 1 && words[i - 2] == "exited" && words[i - 1] == "with");
    if (follows_exit && is_among(words[i], "code status") && words[i + 1][0] > '0' &&
        words[i + 1][0] <= '9')
      return true;
  }
  return false;
}

// Names of variables, options and files stay whole, so that none passes for a complaint.
Words words_of_prose(std::string line) {
  std::ranges::replace_if(
      line, [](char c) { return is_one_of(c, ":,;!*()[]'\""); }, ' ');
  Words words;
  for (const std::string& word : split_at_blanks(line)) {
    const Words sides = split(lower_case(word), '=');
    if (sides.size() == 2 && sides[0] == "exit_status") {
      append(words, {"exit", "status", sides[1]});
    } else if (sides.size() == 2 && is_among(sides[0], "result status state")) {
      words.push_back(word.substr(word.find('=') + 1));
    } else {
      words.push_back(word.substr(0, word.find_last_not_of('.') + 1));
    }
  }
  std::erase(words, "");
  return words;
}

// As a shell reports it: "job.sh: line 4: 1234 Killed  mpirun".
bool tells_of_signal(const Words& words) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (is_among(words[i], "killed terminated aborted") &&
        (words.size() == 1 || (i > 0 && whole_number(words[i - 1]) > 0)))
      return true;
  }
  return false;
}

// Unless it is "no error", or "failed: 0". In "3 failed, 0 passed" the 0 counts something else.
bool complains(const Words& words, std::string_view complaints) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!is_among(words[i], complaints)) continue;
    const bool is_counted = i > 0 && words[i - 1] == "0" && (i < 2 || words[i - 2] != "rank");
    const bool is_denied = i > 0 && is_among(words[i - 1], "no not without");
    const bool counts_others =
        i + 2 < words.size() && is_among(lower_case(words[i + 2]), "passed pass ok");
    const bool is_zero = i + 1 < words.size() && words[i + 1] == "0" && !counts_others &&
                         (i + 2 == words.size() || words[i + 2] != "of");
    if (!is_counted && !is_denied && !is_zero) return true;
  }
  return false;
}

}  // namespace

Report report_in(const std::string& line) {
  if (std::ranges::none_of(line, is_letter)) return Report::nothing;
  const std::string lower = lower_case(line);
  if (lower.find(" nccl info ") != std::string::npos) return Report::message;
  if (tells_of_wrong_data(lower)) return Report::wrong_data;
  if (has_any(lower, signs_of_failure) || has_any(lower, signs_of_cut_job)) return Report::failure;
  if (has_any(lower, signs_of_ended_job)) return Report::ended_job;
  const Words words = words_of_prose(lower);
  if (has_any(lower, signs_of_crash) || tells_bad_exit(words) || tells_of_signal(words))
    return Report::crash;
  if (complains(words,
                "error errors fatal fail failed failure failures abort aborted aborting "
                "mismatch mismatches wrong incorrect corrupt corrupted unsuccessful"))
    return complains(words_of_prose(line), "FAIL FAILED") ? Report::failure : Report::error;
  if (complains(words, "warn warning")) return Report::message;
  return has_any(lower, signs_of_error) ? Report::error : Report::nothing;
}

}  // namespace hopmark
