#pragma once

#include "entry/osu/flags.hpp"
#include "results/results.hpp"

namespace hopmark::osu {

std::string title_of(const Program& program);

// Prints OSU's table, a row at a time.
class Printer {
 public:
  Printer(const Program& program, const Flags& flags) : program_(program), flags_(flags) {}

  void keep(const record::Visit& visit) { visits_[visit.case_id] = visit; }
  // The rows of the cases before `end` that are not printed yet.
  void print_up_to(const Results& results, std::size_t end);

 private:
  [[nodiscard]] std::string preamble(const Case& which) const;
  [[nodiscard]] std::string header(const Case& which) const;
  [[nodiscard]] std::string row(const Case& which, const Measurements& measurements) const;
  void print_startup(const Case& which, const Measurements& measurements) const;
  void print_by_window(const Results& results) const;

  const Program& program_;
  const Flags& flags_;
  std::map<std::size_t, record::Visit> visits_;  // by case
  std::string preamble_;
  std::string header_;
  std::size_t printed_ = 0;
};

}  // namespace hopmark::osu
