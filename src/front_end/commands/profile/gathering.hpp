#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <tuple>
#include "protocol/records.hpp"

namespace hopmark {

// The files that the profiler has left, added up. A command may have started several jobs.
class Gathered {
 public:
  // Throws UserError if the folder cannot be read.
  explicit Gathered(const std::filesystem::path& folder);

  Words files;
  std::map<std::tuple<std::string, std::int64_t, int>, record::Calls> calls;
  std::map<std::pair<int, int>, record::Traffic> traffic;
  std::set<std::string> programs;  // the names of the ranks' executables
  std::string version;             // of their library
  std::map<std::string, record::Process> last_in_state;

  // Processes.
  std::size_t started = 0;
  std::size_t reported = 0;
  std::size_t finished = 0;  // with no more to report
  std::size_t running = 0;
  std::size_t damaged = 0;  // their files are cut off or cannot be read

  // All but the command and its status. It needs a process that has reported.
  [[nodiscard]] record::Profile header() const;
  // With those of the same jobs that left no file.
  [[nodiscard]] std::size_t expected() const;
  // Whether the folder may hold, now or later, what has not been added up.
  [[nodiscard]] bool has_unread() const { return running + damaged > 0; }

 private:
  // One rank in all jobs of one size.
  struct Rank {
    std::size_t started = 0;
    std::size_t reported = 0;
    double run_s = 0;
  };

  void add_file(const std::filesystem::path& path);
  void add_counts(const Record& record);
  static std::size_t most(const std::map<int, Rank>& ranks, std::size_t Rank::*count);

  std::map<int, std::map<int, Rank>> by_size_;
};

}  // namespace hopmark
