#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "engine/kernel.hpp"

namespace hopmark {

// Turns an axis's value into a type, so that a timed loop is compiled for it and holds no branch:
// calls `make.operator()<Option>()` for the option whose `name` is `value`.
template <class... Options, class Make>
std::unique_ptr<Kernel> choose(const std::string& value, const Make& make) {
  std::unique_ptr<Kernel> kernel;
  ((value == Options::name ? void(kernel = make.template operator()<Options>()) : void()), ...);
  if (!kernel) throw std::logic_error("no kernel takes the value " + value);
  return kernel;
}

}  // namespace hopmark
