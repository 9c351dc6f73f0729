#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/tune/algorithms.hpp"
#include "protocol/json.hpp"
#include "protocol/records.hpp"

namespace hopmark::tune {

// A tree of conditions by which MPICH chooses. It has two: the device's says how to compose a
// collective from parts within and between nodes, and the other gives each part its algorithm.
enum class Tree { algorithms, compositions };

std::string variable_of(Tree tree);

// A file replaces the whole built-in tree, so it starts from that or from the baseline's file.
class SelectionFile {
 public:
  // None if the library's file holds no such tree. `own` may be empty. Throws UserError.
  static std::optional<SelectionFile> read(Tree tree, const std::string& library,
                                           const std::string& own);
  SelectionFile(Tree tree, Json built_in);

  // `rules` are all of this collective, with ranks, and in the order of their sizes. `otherwise`
  // gets all other calls that it is right for, unless it is null. Returns whether the tree changed.
  bool set(const std::string& collective, const std::vector<record::Rule>& rules,
           const Algorithm* otherwise);
  [[nodiscard]] std::string text() const;

 private:
  Tree tree_;
  Json built_in_;
  Json root_;
};

}  // namespace hopmark::tune
