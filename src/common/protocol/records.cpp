#include "protocol/records.hpp"

#include <fmt/chrono.h>

#include "protocol/json.hpp"
#include "protocol/record_fields.hpp"

namespace hopmark {
namespace {

struct FieldWriter {
  Json& object;

  template <class T>
  void operator()(const char* key, const T& value) const {
    object[key] = value;
  }
  template <class T>
  void operator()(const char* key, const std::optional<T>& value) const {
    if (value) (*this)(key, *value);
  }
  void operator()(const char* key, const Axes& axes) const { object[key] = axes_to_json(axes); }
  void operator()(const char* key, Status status) const { object[key] = to_string(status); }
};

}  // namespace

std::string to_string(Status status) {
  return std::string(record::status_names.at(static_cast<std::size_t>(status)));
}

std::string encode(const Record& record) {
  Json object{{"type", record::type_names.at(record.index())}};
  std::visit([&](const auto& held) { record::for_each_field(held, FieldWriter{object}); }, record);
  return dump(object);
}

std::string timestamp() { return fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))); }

}  // namespace hopmark
