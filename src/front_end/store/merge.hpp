#pragma once

#include <string>
#include <unordered_map>

#include "results/results.hpp"
#include "store/counterparts.hpp"

namespace hopmark {

// Joins the results of several files, matching their cases by benchmark and axes.
class Merger {
 public:
  explicit Merger(Results first);

  // As further launches of the same variants. `more` must have as many.
  void add_launches(Results more) { add(std::move(more), 0); }
  // As further variants. Imported tables that were kept apart meet their counterparts.
  void add_variants(Results more);

  Results take() { return std::move(merged_); }

 private:
  void add(Results more, std::size_t first_variant);
  std::vector<std::size_t> adopt_cases(Results& more);
  void adopt_launches(Results& more, std::size_t first_variant);

  void lend(const Counterparts::Loan& loan, std::size_t first_new_variant);

  Results merged_;
  std::unordered_map<std::string, std::size_t> ids_;
};

// Leaves out the axes at their default, so that a case keeps its key when its benchmark gains one.
std::string key_of(Case which);

}  // namespace hopmark
