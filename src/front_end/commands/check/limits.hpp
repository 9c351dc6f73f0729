#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "catalog/case.hpp"

namespace hopmark {

// A user's own bound on some cases, such as "p2p.pingpong size=8 time<2us".
struct Limit {
  std::string text;
  std::string pattern;
  std::map<std::string, std::vector<Value>> axes;  // the values that each may have, ascending
  bool is_rate = false;                            // in bytes a second; otherwise a time in seconds
  bool is_upper = true;
  double bound = 0;

  Axes listed{};       // the values that are named one by one, and so must each match
  std::string file{};  // that it was read from

  [[nodiscard]] bool matches(const Case& which) const;
};

// Both throw UserError.
Limit parse_limit(std::string_view text);
// Each argument is a limit, or names a file with one on each line.
std::vector<Limit> read_limits(const Words& arguments);

}  // namespace hopmark
