#pragma once

#include <nlohmann/json.hpp>

#include "catalog/case.hpp"

namespace hopmark {

using Json = nlohmann::ordered_json;

inline Json value_to_json(const Value& value) {
  return std::visit([](const auto& held) { return Json(held); }, value);
}

inline Json axes_to_json(const Axes& axes) {
  Json object = Json::object();
  for (const auto& [name, value] : axes) object[name] = value_to_json(value);
  return object;
}

// Libraries' messages need not be UTF-8.
inline std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace hopmark
