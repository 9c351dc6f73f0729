#include "catalog/case.hpp"

#include <algorithm>
#include <stdexcept>

#include "base/text.hpp"

namespace hopmark {
namespace {

const Value& required(const Case& which, std::string_view axis) {
  if (const Value* value = which.find(axis)) return *value;
  throw std::logic_error(which.benchmark + " has no axis " + std::string(axis));
}

}  // namespace

const Value* Case::find(std::string_view axis) const {
  for (const auto& [name, value] : axes) {
    if (name == axis) return &value;
  }
  return nullptr;
}

std::int64_t Case::number(NumberAxis axis) const {
  return std::get<std::int64_t>(required(*this, axis.name));
}

std::int64_t Case::number_or(NumberAxis axis, std::int64_t absent) const {
  const auto* found = std::get_if<std::int64_t>(find(axis.name));
  return found == nullptr ? absent : *found;
}

const std::string& Case::choice(ChoiceAxis axis) const {
  return std::get<std::string>(required(*this, axis.name));
}

bool Case::has(Choice choice) const {
  const auto* found = std::get_if<std::string>(find(choice.axis));
  return found != nullptr && *found == choice.value;
}

Case Case::without(AxisName axis) const {
  Case rest = *this;
  std::erase_if(rest.axes, [&](const auto& setting) { return setting.first == axis.name; });
  return rest;
}

std::vector<std::string> axes_of(const std::vector<Case>& cases) {
  Words axes;
  for (const Case& which : cases) {
    for (const auto& [axis, value] : which.axes) {
      if (std::ranges::count(axes, axis) == 0) axes.push_back(axis);
    }
  }
  return axes;
}

std::string to_string(const Value& value) {
  const auto* number = std::get_if<std::int64_t>(&value);
  return number == nullptr ? std::get<std::string>(value) : std::to_string(*number);
}

std::string to_string(const Axes& axes) {
  Words settings;
  for (const auto& [name, value] : axes) settings.push_back(name + "=" + to_string(value));
  return join(settings, " ");
}

std::string to_string(const Case& which) {
  return which.axes.empty() ? which.benchmark : which.benchmark + " " + to_string(which.axes);
}

}  // namespace hopmark
