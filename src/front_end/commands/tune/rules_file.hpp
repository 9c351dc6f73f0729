#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace hopmark::tune {

inline const std::string dynamic_rules_variable = "OMPI_MCA_coll_tuned_use_dynamic_rules";
inline const std::string rules_file_variable = "OMPI_MCA_coll_tuned_dynamic_rules_filename";

// The file from which Open MPI's coll_tuned takes its algorithms.
class RulesFile {
 public:
  // What Open MPI takes for a chain or a tree when an algorithm is forced by its variable.
  static constexpr std::int64_t usual_fan_out = 4;

  struct Entry {
    std::int64_t algorithm = 0;
    std::int64_t fan_out = 0;
    std::int64_t segment_bytes = 0;
    std::optional<std::int64_t> most_requests{};  // only in Open MPI's second format

    bool operator==(const Entry&) const = default;
  };

  RulesFile() = default;
  // Throws UserError.
  explicit RulesFile(const std::string& path);

  // For wherever the file leaves the choice to the library.
  void fall_back_to(const std::string& collective, const Entry& forced);
  // For exactly so many ranks, and sizes from `from` up to just below `to`.
  void set(const std::string& collective, int ranks, std::int64_t from,
           std::optional<std::int64_t> to, std::int64_t algorithm);
  // Returns whether the file had rules for it.
  bool erase(const std::string& collective);
  // Those that it names for the collective, without 0.
  [[nodiscard]] std::set<std::int64_t> algorithms_of(const std::string& collective) const;
  // With `comment`, whose lines start with #, above the rules.
  [[nodiscard]] std::string text(const std::string& comment = "") const;

 private:
  // A key holds up to the next one.
  using BySize = std::map<std::int64_t, Entry>;
  using ByRanks = std::map<std::int64_t, BySize>;

  ByRanks& rules_of(const std::string& collective);

  bool has_second_format_ = false;
  std::map<std::int64_t, ByRanks> collectives_;
};

}  // namespace hopmark::tune
