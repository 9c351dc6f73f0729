#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "catalog/catalog.hpp"

namespace hopmark {

// Which options a launcher takes.
enum class Dialect { openmpi, hydra, intel, simgrid, plain };

struct Worker {
  std::string library;  // as --mpi names it
  Api api;
  std::filesystem::path program;
  std::string launcher;
  Dialect dialect;
  std::vector<std::filesystem::path> linked_files{};  // of its library, as the build found them

  // Whether the file is known to be none of those. It is not where they are absent from this host.
  [[nodiscard]] bool is_another_library(const std::filesystem::path& file) const;
  [[nodiscard]] bool is_simulated() const { return dialect == Dialect::simgrid; }
};

// The workers that were built with this front end.
class Installation {
 public:
  explicit Installation(const std::filesystem::path& directory);
  static Installation beside_this_program();

  [[nodiscard]] const std::vector<Worker>& workers() const { return workers_; }
  [[nodiscard]] const Worker* find(const std::string& library, const Api& api) const;

  // The library that `name` stands for, in any letter case.
  [[nodiscard]] std::string library_named(const std::string& name) const;
  // The library of the mpirun on PATH, or else the only one.
  [[nodiscard]] std::string default_library() const;

  [[nodiscard]] Words libraries() const;

 private:
  std::vector<Worker> workers_;
};

// Why `library` cannot run the benchmarks of `api`.
std::string lack_of_worker(const std::string& library, const Api& api);

// Where a shell would find the program.
std::optional<std::filesystem::path> find_program(const std::string& name);

}  // namespace hopmark
