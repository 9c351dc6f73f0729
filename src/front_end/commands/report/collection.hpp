#pragma once

#include <map>

#include "commands/compare/comparison.hpp"
#include "results/floor.hpp"

namespace hopmark {

// The files of one page, side by side.
class Collection {
 public:
  struct Source {
    std::string name;
    Results results;
    Floor floor;
    std::size_t first_side;
  };
  // One variant of one file.
  struct Side {
    std::string label;
    std::size_t source;
  };

  // Throws UserError.
  Collection(const Words& paths, double threshold);

  // The first side that has a time for the case.
  [[nodiscard]] std::optional<std::size_t> baseline_of(std::size_t case_id) const;
  // Against the case's baseline; null for that side itself, and for one without a time.
  [[nodiscard]] const Change* change_of(std::size_t side, std::size_t case_id) const;

  std::vector<Source> sources;
  std::vector<Side> sides;
  Results merged;  // its variants are the sides

 private:
  void compare_sides(double threshold);

  std::map<std::pair<std::size_t, std::size_t>, Comparison> comparisons_;
};

}  // namespace hopmark
