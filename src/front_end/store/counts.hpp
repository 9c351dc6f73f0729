#pragma once

#include <memory>
#include <string>
#include <vector>

#include "results/results.hpp"

// The numbers of ranks and nodes, which only some logs state, across several sides or nights.
namespace hopmark {

// One side or night. It has no marks unless it is imported.
struct LoggedCases {
  std::vector<Case>* cases;
  const std::vector<std::shared_ptr<const Marks>>* marks;
};

// A table that states no rank count gets that of the other logs, if they all have the same. Returns
// one note if there was such a table.
Words assume_rank_counts(const std::vector<LoggedCases>& logs);

// Gives a case the axis `nodes` if its ranks are spread over more nodes in some logs than in
// others.
void name_node_counts(const std::vector<LoggedCases>& logs);

}  // namespace hopmark
