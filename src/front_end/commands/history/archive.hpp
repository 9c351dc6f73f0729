#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "results/results.hpp"
#include "store/pooling.hpp"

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
  float disturbed_s = 0;         // its time, if other processes have raised that
};

// One variant of one file, or the ratio of two, reduced to what a history needs.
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
  bool is_ratio = false;  // its points are the variant's times over those of the first
  bool is_known = false;  // the user has accepted it

  [[nodiscard]] bool is_dated() const { return !started.empty(); }
};

// A file that is damaged or incomplete.
struct Spoilt {
  std::string name;
  std::string path;
  std::string note;
};

// The runs in some files and folders, in the order of their start, and else of their names.
struct Archive {
  // Throws UserError if a path does not exist.
  Archive(const Words& paths, bool reads_subfolders, Pooling pooling);

  std::vector<Run> runs;
  std::vector<Case> cases;
  Words other_files;                  // of profiles, tunings and searches
  Words notes;                        // of files that are damaged or incomplete
  Words assumptions;                  // about what logs do not say
  std::vector<Spoilt> spoilt_latest;  // those of them that no later run has followed
};

}  // namespace hopmark::history
