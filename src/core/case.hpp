#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace hopmark {

using Value = std::variant<std::int64_t, std::string>;
using Axes = std::vector<std::pair<std::string, Value>>;

// One thing to measure: a benchmark, and a value for each of its axes that applies.
struct Case {
  std::string benchmark;
  Axes axes;

  [[nodiscard]] const Value* find(std::string_view axis) const;
  [[nodiscard]] std::int64_t number(std::string_view axis) const;
  [[nodiscard]] std::int64_t number_or(std::string_view axis, std::int64_t absent) const;
  [[nodiscard]] const std::string& choice(std::string_view axis) const;
  // False also where the case lacks the axis.
  [[nodiscard]] bool has(std::string_view axis, std::string_view value) const;

  bool operator==(const Case&) const = default;
};

std::string to_string(const Value& value);
// "size=8 mode=standard"
std::string to_string(const Axes& axes);
// "p2p.pingpong size=8 mode=standard"
std::string to_string(const Case& which);

}  // namespace hopmark
