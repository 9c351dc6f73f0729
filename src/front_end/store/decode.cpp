#include "store/decode.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <utility>

#include "protocol/record_fields.hpp"

namespace hopmark {
namespace {

using simdjson::dom::element;

template <std::size_t size>
std::size_t index_of(const std::array<std::string_view, size>& names, std::string_view name) {
  const auto* found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw BadRecord(fmt::format("the name '{}' is unknown", name));
  return static_cast<std::size_t>(found - names.begin());
}

template <class T>
T read(element json) {
  T value{};
  if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, double>) {
    value = T(json);
  } else if constexpr (std::is_unsigned_v<T>) {
    value = std::uint64_t(json);
  } else if constexpr (std::is_integral_v<T>) {
    if (!std::in_range<T>(std::int64_t(json))) throw BadRecord("a number is out of range");
    value = static_cast<T>(std::int64_t(json));
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = std::string_view(json);
  } else if constexpr (std::is_same_v<T, Status>) {
    value = static_cast<Status>(index_of(record::status_names, json));
  } else if constexpr (std::is_same_v<T, Value>) {
    value = json.is_string() ? Value(read<std::string>(json)) : Value(read<std::int64_t>(json));
  } else if constexpr (std::is_same_v<T, std::map<double, std::int64_t>>) {
    for (const element pair : simdjson::dom::array(json)) value[pair.at(0)] = pair.at(1);
  } else if constexpr (requires { typename T::value_type::second_type; }) {
    for (const auto [key, member] : simdjson::dom::object(json)) {
      value.insert(value.end(),
                   {std::string(key), read<typename T::value_type::second_type>(member)});
    }
  } else {
    const simdjson::dom::array items(json);
    value.reserve(items.size());
    for (const element item : items) value.push_back(read<typename T::value_type>(item));
  }
  return value;
}

struct FieldReader {
  simdjson::dom::object object;

  template <class T>
  void operator()(std::string_view key, T& value) const {
    try {
      value = read<T>(object[key]);
    } catch (const simdjson::simdjson_error&) {
      throw BadRecord(fmt::format("its '{}' is missing or of the wrong type", key));
    }
  }
  template <class T>
  void operator()(std::string_view key, std::optional<T>& value) const {
    if (element found; object[key].get(found) == simdjson::SUCCESS && !found.is_null()) {
      (*this)(key, value.emplace());
    }
  }
};

template <std::size_t... indices>
Record empty_record(std::size_t index, std::index_sequence<indices...> /*all*/) {
  Record record;
  ((index == indices ? static_cast<void>(record.emplace<indices>()) : void()), ...);
  return record;
}

}  // namespace

Record decode(std::string_view line) {
  thread_local simdjson::dom::parser parser;
  FieldReader reader{};
  if (parser.parse(line.data(), line.size()).get(reader.object) != simdjson::SUCCESS) {
    throw BadRecord("it is not a JSON object, or is nested more than 1024 deep");
  }
  std::string type;
  reader("type", type);
  if (int format = 0;
      type == "run" && (reader("format", format), format > record::format_version)) {
    throw BadRecord(fmt::format("it has format {}, which needs a newer hopmark", format));
  }
  Record record = empty_record(index_of(record::type_names, type),
                               std::make_index_sequence<record::type_names.size()>());
  std::visit([&](auto& held) { record::for_each_field(held, reader); }, record);
  return record;
}

}  // namespace hopmark
