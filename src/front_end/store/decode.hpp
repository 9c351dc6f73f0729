#pragma once

#include <string_view>

#include "protocol/records.hpp"

namespace hopmark {

// The inverse of `encode`. Keys that it doesn't know are ignored. Throws BadRecord.
Record decode(std::string_view line);

}  // namespace hopmark
