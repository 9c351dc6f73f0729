#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "results/results.hpp"

namespace hopmark::history {

// A case in one run.
struct Point {
  struct Launch {
    float time_s;
    float line_s;  // NaN where the ranks share no memory
  };

  std::uint32_t case_id;  // among the archive's cases
  Status status;
  float rounding;
  std::vector<Launch> launches;  // none unless it has a time that can be trusted
};

// One variant of one file, reduced to what a history needs.
struct Run {
  std::string name;  // its path within the folder that was named
  std::string path;
  std::string started;  // empty if the file does not tell
  std::size_t variant = 0;
  std::size_t order = 0;  // among all files
  // Runs that differ in this are never of one system.
  std::string kind{};
  // What may change over time within a system, by name.
  std::map<std::string, std::string> traits{};
  std::size_t placement = 0;  // a hash of the hosts and CPUs
  std::vector<Point> points{};
  // For a scan: what is wrong with each suspect.
  std::map<std::string, std::string> suspects{};
  bool is_scan = false;
};

// The runs in some files and folders, in the order of their start, and else of their names.
struct Archive {
  // Throws UserError if a path does not exist.
  Archive(const Words& paths, bool reads_subfolders);

  std::vector<Run> runs;
  std::vector<Case> cases;
  Words other_files;  // of profiles, tunings and searches
  Words notes;        // of files that are damaged or incomplete
};

}  // namespace hopmark::history
