#pragma once

#include <map>
#include <string>

#include "analysis/results.hpp"

namespace hopmark {

// How one variant was measured, in words.
struct Provenance {
  std::string library;
  std::string launcher;
  std::string ranks;
  std::string hosts;
  std::string cpu;
  std::string binding;
  std::map<std::string, std::string> environment;
};

Provenance provenance_of(const Results& results, std::size_t variant);

// What keeps two variants' cases from being compared, or from meaning the same: the axes on which
// they share no value, and the working set of a case that both have. Each with its two values.
std::map<std::string, std::pair<std::string, std::string>> settings_apart(const Results& results,
                                                                          std::size_t first,
                                                                          std::size_t second);

}  // namespace hopmark
