#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "catalog/api.hpp"
#include "catalog/case.hpp"
#include "catalog/members.hpp"

namespace hopmark {

// Which ranks take part. The others sleep.
enum class Shape {
  pair,   // rank 0 and one peer
  pairs,  // ranks of the first half, each with its counterpart in the second
  ring,   // every rank addresses the next
  all,    // a collective
};

// What a benchmark's time is, given the time of a repetition on its slowest rank.
enum class Timing {
  whole,            // that time
  half_round_trip,  // half of it, on the rank that starts
  epoch,            // that time, also split into issuing and closing
  per_message,      // that time over the messages of all ranks
  call_alone,       // that time, with all ranks starting each repetition together
  startup,          // none of that, but the time of MPI_Init
};

// An axis whose value v takes `each * v + more` ranks. Its default uses all there are.
struct RankUse {
  int each;
  int more;
};

struct Axis {
  std::string name;
  std::string help;
  Words choices{};         // the first is the default; empty where the values are numbers
  std::string defaults{};  // numbers as a user writes them; empty leaves the axis out until set
  std::int64_t least = 0;
  std::optional<ChoiceAxis> needs{};  // it applies only where that axis has one of these values
  std::optional<RankUse> ranks{};
  bool multiplies_transfers = false;  // a repetition makes its transfers once for each
  bool takes_file = false;            // a value that is none of the choices is a path
  bool is_optional = false;           // cases lack it until it is set
  // Lowers the default to save memory, given the axes before this one.
  std::int64_t (*most_by_default)(const Case&) = nullptr;
  // Thins out a default sweep.
  bool (*keeps_by_default)(const Case&) = nullptr;

  [[nodiscard]] bool is_numeric() const { return choices.empty(); }
  [[nodiscard]] bool applies_to(const Case& which) const;
};

using UnsupportedReason = std::optional<std::string>;

// All that is known of a benchmark without an MPI library.
struct Benchmark {
  std::string name;
  Api api;
  Shape shape;
  Timing timing;
  std::string summary;
  std::string reports;  // what the time is, as a table's heading says it
  std::vector<Axis> axes;
  bool needs_threads = false;  // and so a launch of its own, since they slow the library down
  // The bytes of buffers on each rank. A double, since it must not overflow for any request.
  double (*footprint)(const Case&, std::int64_t cache_bytes) = [](const Case&, std::int64_t) {
    return 0.0;
  };
  // Why no library can run the case.
  UnsupportedReason (*why_unsupported)(const Case&) = [](const Case&) -> UnsupportedReason {
    return std::nullopt;
  };

  // How many messages of the case's size its bandwidth counts.
  double (*messages)(const Case&) = [](const Case&) { return 1.0; };
  // What the bus bandwidth of a collective counts, as a multiple of the size, for so many ranks.
  double (*bus_share)(double ranks) = nullptr;

  [[nodiscard]] const Axis* find_axis(std::string_view axis) const;
  // Launches that take turns start at once, which would be part of a start's time.
  [[nodiscard]] bool can_take_turns() const { return timing != Timing::startup; }

  [[nodiscard]] Members members(const Case& which, int ranks) const;
  // The operations that a rank issues before it completes any.
  [[nodiscard]] std::int64_t burst(const Case& which) const;
  // In one repetition by all its members; those of a ring count for one rank only.
  [[nodiscard]] double transfers(const Case& which) const;
  // What a repetition's time is divided by.
  [[nodiscard]] double times_per_repetition(const Case& which) const;
  // The operations within the reported time, and their payload.
  [[nodiscard]] double operations(const Case& which) const;
  [[nodiscard]] double bytes_moved(const Case& which) const;
};

// Of a collective: the ranks in the largest of its communicators.
std::int64_t group_size(const Case& which);
// The bytes that its bus bandwidth counts, as nccl-tests defines that. None for other cases.
std::optional<double> bus_bytes(const Case& which);

const std::vector<Benchmark>& catalog();
const Benchmark* find_benchmark(std::string_view name);

// The value that a stored case has for an axis that it lacks. None for the size, and for axes whose
// default is a sweep or depends on the ranks.
std::optional<Value> default_of(const Case& which, std::string_view axis);
// The case's own value, or else that default where the axis always applies.
std::optional<Value> value_of(const Case& which, std::string_view axis);

// The benchmarks that names or globs match, in the catalog's order; all of them for no pattern.
std::vector<const Benchmark*> match_benchmarks(const Words& patterns);

std::string to_string(Shape shape);

}  // namespace hopmark
