#pragma once

#include <functional>
#include <optional>
#include <ostream>
#include <string>

#include "base/text.hpp"
#include "output/terminal.hpp"
#include "protocol/json.hpp"

namespace hopmark {

// Objects that are made one at a time, so that a long list takes no memory. It may be walked twice.
using Objects = std::function<void(const std::function<void(const Json&)>&)>;

struct DataList {
  std::string key;
  Objects objects;
  Words keys{};                 // for the header of a list that may be empty
  std::optional<Words> axes{};  // with these, `keys` are all there are, which saves CSV a walk
};

// As JSON: `header`, with each list as an array under its key, one object on a line. As CSV: a row
// for each object of the first list, with a column for each key, and for each key of its "axes".
void print_data(std::ostream& out, Format format, const std::vector<DataList>& lists,
                const Json& header = Json::object());

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

// Seven digits, which is more than any measurement has.
Json figure_or_null(std::optional<double> value);

}  // namespace hopmark
