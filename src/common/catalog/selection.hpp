#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "catalog/case.hpp"

namespace hopmark {

// An axis's values as the user wrote them, by axis. Ranges stay short this way.
using Settings = std::map<std::string, std::string>;

// The cases of one table: a benchmark, and the axes that don't take their defaults.
struct Selection {
  std::string benchmark;
  Settings settings;
  std::string title{};
  Axes fixed{};  // beyond what the catalog offers; only the programs with OSU's names have any
};

// What a command line asks to measure.
struct Request {
  Words patterns;
  Words sizes;                          // each --sizes
  Words settings;                       // each --set, as AXIS=VALUES
  std::vector<Selection> selections{};  // in place of all those, where a command has chosen
};

// The request's selections; the default suite if it has no pattern.
std::vector<Selection> select(const Request& request);

}  // namespace hopmark
