#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "catalog/axes.hpp"

namespace hopmark {

using Value = std::variant<std::int64_t, std::string>;
using Axes = std::vector<std::pair<std::string, Value>>;

// One thing to measure: a benchmark, and a value for each of its axes that applies.
struct Case {
  std::string benchmark;
  Axes axes;

  // For an axis whose name comes from a user or a file.
  [[nodiscard]] const Value* find(std::string_view axis) const;
  [[nodiscard]] std::int64_t number(NumberAxis axis) const;
  [[nodiscard]] std::int64_t number_or(NumberAxis axis, std::int64_t absent) const;
  [[nodiscard]] const std::string& choice(ChoiceAxis axis) const;
  [[nodiscard]] bool has(AxisName axis) const { return find(axis.name) != nullptr; }
  // False also where the case lacks the axis.
  [[nodiscard]] bool has(Choice choice) const;

  [[nodiscard]] Case without(AxisName axis) const;

  bool operator==(const Case&) const = default;
};

// The names of all their axes, in the order of their first coming.
std::vector<std::string> axes_of(const std::vector<Case>& cases);

std::string to_string(const Value& value);
// "size=8 mode=standard"
std::string to_string(const Axes& axes);
// "p2p.pingpong size=8 mode=standard"
std::string to_string(const Case& which);

}  // namespace hopmark
