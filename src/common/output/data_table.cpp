#include "output/data_table.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text.hpp"
#include "base/units.hpp"

namespace hopmark {
namespace {

std::string csv_field(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_number() || value.is_boolean()) return dump(value);
  std::string text = printable(value.is_string() ? value.get<std::string>() : dump(value));
  std::replace(text.begin(), text.end(), '\n', ' ');
  // A spreadsheet would run such text as a formula.
  if (trim(text).find_first_of("=+-@") == 0) text.insert(text.begin(), '\'');
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + "\"";
}

void add_new_keys(const Json& object, Words& keys) {
  for (const auto& item : object.items()) {
    if (std::count(keys.begin(), keys.end(), item.key()) == 0) keys.push_back(item.key());
  }
}

void print_csv(std::ostream& out, const DataList& list) {
  const Objects& objects = list.objects;
  Words keys = list.keys;
  Words axes = list.axes.value_or(Words());
  if (!list.axes) {
    objects([&](const Json& object) {
      add_new_keys(object, keys);
      if (object.contains("axes")) add_new_keys(object["axes"], axes);
    });
  }
  const auto print_row = [&](const auto& field_of_key, const auto& field_of_axis) {
    Words fields;
    for (const std::string& key : keys) {
      if (key != "axes") fields.push_back(csv_field(field_of_key(key)));
      if (key != "axes") continue;
      for (const std::string& axis : axes) fields.push_back(csv_field(field_of_axis(axis)));
    }
    out << join(fields, ",") << '\n';
  };
  const auto name = [](const std::string& key) { return Json(key); };
  print_row(name, name);
  objects([&](const Json& object) {
    print_row([&](const std::string& key) { return object.value(key, Json()); },
              [&](const std::string& axis) { return object["axes"].value(axis, Json()); });
  });
}

void print_json(std::ostream& out, const std::vector<DataList>& lists, const Json& header) {
  for (const char* opening = "{"; const DataList& list : lists) {
    out << std::exchange(opening, ",\n ") << dump(list.key) << ": [";
    const char* separator = "\n  ";
    list.objects(
        [&](const Json& object) { out << std::exchange(separator, ",\n  ") << dump(object); });
    out << "\n ]";
  }
  for (const auto& item : header.items()) {
    out << ",\n " << dump(item.key()) << ": " << dump(item.value());
  }
  out << "}\n";
}

}  // namespace

void print_data(std::ostream& out, Format format, const std::vector<DataList>& lists,
                const Json& header) {
  if (format == Format::csv) {
    print_csv(out, lists.front());
  } else {
    print_json(out, lists, header);
  }
}

Json figure_or_null(std::optional<double> value) {
  return value && std::isfinite(*value) ? Json(round_to_digits(*value, 7)) : Json();
}

}  // namespace hopmark
