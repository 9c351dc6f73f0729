#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <tuple>
#include "protocol/records.hpp"

namespace hopmark {

// The files that the profiler has left, added up.
struct Gathered {
  explicit Gathered(const std::filesystem::path& folder);

  std::vector<record::Process> processes;  // by rank
  std::map<std::tuple<std::string, std::int64_t, int>, record::Calls> calls;
  std::map<std::pair<int, int>, record::Traffic> traffic;
  std::string other_library;  // the version of one that the profiler was not built for

  [[nodiscard]] int ranks() const;
  // Why the profile is incomplete; empty if it is whole.
  [[nodiscard]] std::string gap() const;

 private:
  void add_file(const std::filesystem::path& path);
};

}  // namespace hopmark
