#pragma once

#include "campaign/options.hpp"

namespace hopmark {

struct ScanOptions {
  std::optional<std::size_t> at_once;
  std::optional<std::size_t> sample;
  std::optional<std::int64_t> size;
  std::optional<std::string> memory;
  double threshold = 0.4;  // by which a suspect is slower than comparable hosts or links
};

}  // namespace hopmark
