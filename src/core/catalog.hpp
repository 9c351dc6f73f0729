#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/case.hpp"
#include "core/text.hpp"

namespace hopmark {

enum class Api { mpi, shmem };

enum class Shape {
  pair,  // rank 0 and one peer, timed on rank 0; the other ranks sleep
  ring,  // every rank addresses the next; the ranks' times are averaged
};

struct Axis {
  std::string name;
  std::string help;
  Words choices{};         // the first is the default; empty where the values are numbers
  std::string defaults{};  // numbers as a user writes them; empty leaves the axis out until set
  std::int64_t least = 0;
  // The axis applies only where the axis `needs_axis` has one of `needs_values`.
  std::string needs_axis{};
  Words needs_values{};

  [[nodiscard]] bool is_numeric() const { return choices.empty(); }
  [[nodiscard]] bool applies_to(const Case& which) const;
};

// All that is known of a benchmark without an MPI library.
struct Benchmark {
  std::string name;
  Api api;
  Shape shape;
  std::string summary;
  std::string reports;  // what the time is, as a table's heading says it
  std::vector<Axis> axes;
  int times_per_repetition = 1;   // 2 where half a round trip is reported
  std::string operations_axis{};  // the axis that counts the operations within the time
  bool names_slowest_rank = false;
  // The bytes of buffers on each rank. A double, since it must not overflow for any request.
  double (*footprint)(const Case&, std::int64_t cache_bytes) = nullptr;
  // Why no library can run the case.
  std::optional<std::string> (*objection)(const Case&) = nullptr;

  [[nodiscard]] const Axis* find_axis(std::string_view axis) const;
  [[nodiscard]] std::int64_t operations(const Case& which) const;
  // In one repetition, by all ranks together.
  [[nodiscard]] std::int64_t transfers(const Case& which, int ranks) const;
  [[nodiscard]] double bytes_moved(const Case& which) const;
};

const std::vector<Benchmark>& catalog();
const Benchmark* find_benchmark(std::string_view name);

// The benchmarks that names or globs match, in the catalog's order; all of them for no pattern.
std::vector<const Benchmark*> match_benchmarks(const Words& patterns);

std::string to_string(Api api);
std::string to_string(Shape shape);

}  // namespace hopmark
