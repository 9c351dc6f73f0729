#pragma once

#include <cstdint>

#include "catalog/case.hpp"

namespace hopmark {

// The values of the axis `datatype`, and the 64-bit integers of atomics.
enum class ElementType { ints, floats, doubles, chars, longs };

// Ints for a case without the axis.
inline ElementType element_type_of(const Case& which) {
  if (which.has(axis::datatype("char"))) return ElementType::chars;
  if (which.has(axis::datatype("float"))) return ElementType::floats;
  return which.has(axis::datatype("double")) ? ElementType::doubles : ElementType::ints;
}

constexpr std::int64_t bytes_of(ElementType type) {
  if (type == ElementType::chars) return 1;
  return type == ElementType::doubles || type == ElementType::longs ? 8 : 4;
}

}  // namespace hopmark
