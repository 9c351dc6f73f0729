#pragma once

#include <deque>

#include "catalog/plan.hpp"
#include "commands/compare/comparison_set.hpp"
#include "commands/history/history.hpp"
#include "commands/scan/network.hpp"
#include "commands/switches/switches.hpp"
#include "results/floor.hpp"
#include "results/provenance.hpp"
#include "store/pooling.hpp"

namespace hopmark {

// The files of one page, side by side.
class Collection {
 public:
  struct Source {
    std::string name;
    Results results;
    Floor floor{results};
    std::optional<Network> network{};
    std::optional<Switches> switches{};
  };
  // One variant of one file: a series in the plots.
  struct Side {
    const Source* source;
    std::size_t variant;
    Provenance provenance;
    std::string label{};
    std::vector<Switch> switches{};         // that any file found for its library
    std::optional<std::size_t> baseline{};  // the side that it is compared with
    std::map<CaseId, const Change*> changes{};
  };

  // Throws UserError.
  Collection(const Words& paths, double threshold, Pooling pooling = Pooling::repeats);
  Collection(const Collection&) = delete;
  Collection& operator=(const Collection&) = delete;

  [[nodiscard]] CaseId id_of(const Case& which) const;

  std::deque<Source> sources;
  std::vector<Side> sides;
  Results merged;  // its variants are the sides
  // Each is what `compare` gives for one file of variants, or for two files without any.
  std::deque<ComparisonSet> comparisons;
  const history::History* history = nullptr;  // where the files are runs over time
  bool has_only_latest = false;               // of those, as its sources

 private:
  void choose_sides();
  void compare_sides(double threshold);
  void adopt(ComparisonSet set, const std::vector<std::size_t>& its_sides);

  std::map<std::string, CaseId> ids_;
};

}  // namespace hopmark
