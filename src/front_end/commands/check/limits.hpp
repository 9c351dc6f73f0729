#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "catalog/case.hpp"
#include "results/results.hpp"

namespace hopmark {

// In seconds, bytes a second, and messages or operations a second.
enum class Quantity { time, rate, bus, ops };

// A user's own bound on some cases, such as "p2p.pingpong size=8 time<2us".
struct Limit {
  std::string text;
  std::string pattern;
  std::map<std::string, std::vector<Value>> axes;  // the values that each may have, ascending
  bool is_upper = true;
  double bound = 0;

  Axes listed{};       // the values that are named one by one, and so must each match
  std::string file{};  // that it was read from
  Quantity quantity = Quantity::time;

  [[nodiscard]] bool matches(const Case& which) const;

  // A barrier has no rate, and only a collective has a bus bandwidth.
  [[nodiscard]] bool has_figure(const Case& which, const Measurements& measurements) const;
  // The quantity of such a case, if it takes so long.
  [[nodiscard]] double figure(const Case& which, const Measurements& measurements,
                              double seconds) const;
  // "bus bandwidth", and "24.2 GB/s".
  [[nodiscard]] std::string quantity_name() const;
  [[nodiscard]] std::string format(double figure) const;
};

// Both throw UserError.
Limit parse_limit(std::string_view text);
// Each argument is a limit, or names a file with one on each line.
std::vector<Limit> read_limits(const Words& arguments);

}  // namespace hopmark
