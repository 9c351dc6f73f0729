#pragma once

#include <functional>
#include <ostream>
#include <string>

#include "core/json.hpp"
#include "report/output.hpp"

namespace hopmark {

// Objects that are made one at a time, so that a long list takes no memory. It may be walked twice.
using Objects = std::function<void(const std::function<void(const Json&)>&)>;

// As JSON: `header`, with the objects as an array under `key`, one on a line. As CSV: a row for
// each object, with a column for each key, and for each key of its "axes".
void print_data(std::ostream& out, Format format, const Json& header, const std::string& key,
                const Objects& objects);

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// Seven digits, which is more than any measurement has.
Json figure_or_null(std::optional<double> value);

}  // namespace hopmark
