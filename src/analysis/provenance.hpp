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

}  // namespace hopmark
