#pragma once

#include "core/assignment.hpp"
#include "osu/programs.hpp"

namespace hopmark::osu {

// What a command line with OSU's flags asks for.
struct Flags {
  Settings settings;
  Counts counts{};
  std::vector<double> percentiles{};
  bool oversubscribe = false;
  bool wants_help = false;
};

// Throws UserError.
Flags parse_flags(const Program& program, Words command);
std::string usage_of(const Program& program);

}  // namespace hopmark::osu
