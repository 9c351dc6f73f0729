#pragma once

#include "entry/osu/programs.hpp"
#include "protocol/job.hpp"

namespace hopmark::osu {

// What a command line with OSU's flags asks for.
struct Flags {
  Settings settings;
  std::int64_t smallest = 1;
  std::int64_t largest = 0;
  std::int64_t memory_limit = 512 * mebi;
  Words datatypes{"char"};
  std::string accelerator{};
  Counts counts{};
  std::vector<double> percentiles{};
  bool prints_extremes = false;
  bool prints_rate = false;
  bool varies_window = false;
  bool oversubscribe = false;
  bool wants_help = false;
  bool wants_version = false;
};

// Throws UserError.
Flags parse_flags(const Program& program, Words command);
std::string usage_of(const Program& program);

}  // namespace hopmark::osu
