#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "results/results.hpp"

namespace hopmark {

// How one variant was measured. Logic compares the members; the functions put them in words.
struct Provenance {
  using Texts = std::set<std::string>;

  std::string method;
  Words versions;  // of the MPI library, then of OpenSHMEM
  Texts library_paths;
  std::set<Words> launchers;
  std::set<int> rank_counts;
  std::map<int, Texts> hosts_by_rank;
  std::map<int, Texts> cpus_by_rank;
  std::map<int, std::set<int>> numa_nodes_by_rank;
  Texts cpu_models;
  Texts kernels;
  Texts gpus;  // each with its driver
  bool shares_gpu = false;
  std::map<std::string, std::string> environment;
  std::map<std::string, std::string> shmem_environment;  // what an OpenSHMEM beside MPI has too

  [[nodiscard]] std::string main_version() const { return versions.empty() ? "" : versions[0]; }
  [[nodiscard]] std::map<std::string, std::string> all_variables() const;

  // Long lists are cut short.
  [[nodiscard]] std::string library() const;
  [[nodiscard]] std::string library_path() const;
  [[nodiscard]] std::string launcher() const;
  [[nodiscard]] std::string ranks() const;
  [[nodiscard]] std::string hosts() const;
  [[nodiscard]] std::string cpu() const;
  [[nodiscard]] std::string gpu() const;
  [[nodiscard]] std::string binding() const;
};

Provenance provenance_of(const Results& results, std::size_t variant);

// One thing in which two sides differ.
struct Contrast {
  std::string what;
  std::string before;
  std::string after;
};

// "UCX_TLS: unset -> tcp"
std::string to_string(const Contrast& contrast);

std::vector<Contrast> differences(const Provenance& a, const Provenance& b);

// What keeps two variants' cases from being compared, or from meaning the same: the axes on which
// they share no value, and the working set of a case that both have.
std::vector<Contrast> settings_apart(const Results& results, std::size_t first, std::size_t second);

}  // namespace hopmark
