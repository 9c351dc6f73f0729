#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace hopmark::tune {

inline const std::string dynamic_rules_variable = "OMPI_MCA_coll_tuned_use_dynamic_rules";
inline const std::string rules_file_variable = "OMPI_MCA_coll_tuned_dynamic_rules_filename";

// "bcast" for "coll.bcast".
inline std::string collective_of(const std::string& benchmark) {
  return benchmark.substr(benchmark.find('.') + 1);
}

inline std::string algorithm_variable(const std::string& collective) {
  return "OMPI_MCA_coll_tuned_" + collective + "_algorithm";
}

// The collectives whose algorithm can be chosen, with Open MPI's numbers for them.
inline const std::map<std::string_view, int> tuned_collectives{
    {"allgather", 0}, {"allgatherv", 1},      {"allreduce", 2}, {"alltoall", 3},
    {"alltoallv", 4}, {"barrier", 6},         {"bcast", 7},     {"gather", 9},
    {"reduce", 11},   {"reduce_scatter", 12}, {"scan", 14},     {"scatter", 15}};

// Whether Open MPI looks up the collective's rules by the size of its messages.
bool has_rules_by_size(const std::string& collective);

// The file from which Open MPI's coll_tuned takes its algorithms.
class RulesFile {
 public:
  RulesFile() = default;
  // Throws UserError.
  explicit RulesFile(const std::string& path);

  // For wherever the file leaves the choice to the library.
  void fall_back_to(const std::string& collective, std::int64_t algorithm);
  // For exactly so many ranks, and hopmark's sizes from `from` up to just below `to`.
  void set(const std::string& collective, int ranks, std::int64_t from,
           std::optional<std::int64_t> to, std::int64_t algorithm);
  [[nodiscard]] std::string text() const;

 private:
  struct Entry {
    std::int64_t algorithm = 0;
    std::int64_t fan_out = 0;
    std::int64_t segment_bytes = 0;

    bool operator==(const Entry&) const = default;
  };
  // A key holds up to the next one.
  using BySize = std::map<std::int64_t, Entry>;
  using ByRanks = std::map<std::int64_t, BySize>;

  ByRanks& rules_of(const std::string& collective);

  std::map<std::int64_t, ByRanks> collectives_;
};

}  // namespace hopmark::tune
