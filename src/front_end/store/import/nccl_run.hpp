#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/import/table.hpp"

namespace hopmark {

// The name of a program of nccl-tests that no line names, and the axis that says what it may be.
constexpr std::string_view unnamed_nccl_program = "nccl-tests";
constexpr AxisName resemblance("like");

// What one start of a program of nccl-tests or rccl-tests printed, as text or as JSON.
struct NcclRun {
  struct Device {
    std::int64_t rank;
    std::string group;
    std::string host;
    std::string rest;  // its number, address and model
  };
  // Out of place, or in place.
  struct Figures {
    bool is_in_place = false;
    TableRow timed{};
    double algorithm_gb_per_s = 0;
    double bus_gb_per_s = 0;
    std::optional<double> error{};  // none where it was not checked
    bool is_marked = false;         // as above the tool's threshold
  };
  struct Row {
    std::int64_t size = 0;
    std::string datatype{};
    std::string op{};  // empty for none
    std::int64_t root = -1;
    std::vector<Figures> figures{};
    std::int64_t count = 0;
  };

  std::string path;
  std::string place;
  std::string program;
  std::string version;
  bool mentions_rocm = false;
  bool is_on_cpu_clock = false;
  bool counts_errors = true;  // old versions give the largest difference
  std::size_t copies = 1;     // a build without MPI runs alone in each process that is launched
  std::vector<Device> devices;
  std::vector<Row> rows;
  std::optional<bool> is_in_bounds;  // by its last lines

  Words command;
  std::size_t section = 0;
  Traits traits;
};

// One for each datatype, operation and root, both out of place and in place.
std::vector<Table> tables_of(NcclRun run);

}  // namespace hopmark
