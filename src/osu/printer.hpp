#pragma once

#include "analysis/results.hpp"
#include "osu/flags.hpp"

namespace hopmark::osu {

// Prints OSU's table, a row at a time.
class Printer {
 public:
  Printer(const Program& program, const Flags& flags) : program_(program), flags_(flags) {}

  // The rows of the cases before `end` that are not printed yet.
  void print_up_to(const Results& results, std::size_t end);

 private:
  [[nodiscard]] std::string heading(const Case& which) const;
  [[nodiscard]] std::string row(const Case& which, const Measurements& measurements) const;

  const Program& program_;
  const Flags& flags_;
  std::string heading_;
  std::size_t printed_ = 0;
};

}  // namespace hopmark::osu
